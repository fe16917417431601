from .subjects.landscape import *
