from .subjects.lizard import *
