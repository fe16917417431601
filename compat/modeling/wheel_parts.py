from .subjects.wheel_parts import *
