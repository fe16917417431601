from .subjects.hydrant import *
