from .subjects.valve import *
