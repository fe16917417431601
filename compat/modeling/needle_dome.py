from .subjects.needle_dome import *
