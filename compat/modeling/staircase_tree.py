from .subjects.staircase_tree import *
