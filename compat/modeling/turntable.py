from .subjects.turntable import *
