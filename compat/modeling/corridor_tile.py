from .subjects.corridor_tile import *
