from ..addons.lint_step import *
