from .subjects.cutaway import *
