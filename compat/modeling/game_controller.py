from .subjects.game_controller import *
