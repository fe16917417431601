from .subjects.hatch import *
