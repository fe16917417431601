from ..lint.addon_lint import *
