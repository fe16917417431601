from .subjects.jerry_can import *
