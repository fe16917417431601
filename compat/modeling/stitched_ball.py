from .subjects.stitched_ball import *
