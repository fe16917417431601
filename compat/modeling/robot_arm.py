from .subjects.robot_arm import *
