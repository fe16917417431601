from .subjects.hand_cart import *
