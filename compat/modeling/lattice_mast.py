from .subjects.lattice_mast import *
