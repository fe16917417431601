from .subjects.drone import *
