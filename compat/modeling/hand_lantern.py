from .subjects.hand_lantern import *
