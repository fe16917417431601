from .subjects.supply_crate import *
