from .subjects.edit_suite import *
