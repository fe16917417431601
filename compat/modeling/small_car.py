from .subjects.small_car import *
