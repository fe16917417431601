from .subjects.ribbed_hose import *
