from .subjects.rocket import *
