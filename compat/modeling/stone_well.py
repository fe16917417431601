from .subjects.stone_well import *
