from .subjects.lighthouse import *
