from .subjects.colonnade import *
