from .subjects.luggage_tag import *
