from .subjects.street_pedestal import *
