from .subjects.chess_pieces import *
