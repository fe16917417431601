from .subjects.gauge_tree import *
