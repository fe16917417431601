from .subjects.orrery import *
