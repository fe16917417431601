"""A lattice radio mast with a dish and an aerial, lopsided so that no swap or flip of axes keeps its bounds."""

import math
from itertools import pairwise

import bmesh
import bpy
from mathutils import Matrix, Vector

from ..painted_parts import add_block, painted_object
from ..round_parts import add_revolved, add_rod

_PAINTS = {"Red": (0.75, 0.06, 0.03), "White": (0.85, 0.85, 0.82), "Concrete": (0.35, 0.35, 0.33)}
_DISH = [(0, 0.04), (0.05, 0.05), (0.11, 0.09), (0.05, 0.058), (0, 0.05)]
_BAYS = 5


def lattice_mast(height: float) -> bpy.types.Object:
    """Standing on its origin."""

    def level(share: float) -> list[Vector]:
        reach, angles = 0.13 - 0.1 * share, [leg * math.tau / 3 for leg in range(3)]
        return [Vector((reach * math.cos(a), reach * math.sin(a), 0.02 + 0.85 * share)) for a in angles]

    def build(bm: bmesh.types.BMesh) -> None:
        add_block(bm, (0.3, 0.28, 0.025), (0.02, 0, 0.0125), 2)
        for bay, (low, high) in enumerate(pairwise(level(step / _BAYS) for step in range(_BAYS + 1))):
            for leg in range(3):
                add_rod(bm, low[leg], high[leg], 0.008, 3, bay % 2)
                add_rod(bm, low[leg], high[leg - 1], 0.005, 3, bay % 2)
                add_rod(bm, high[leg], high[leg - 1], 0.005, 3, bay % 2)
        add_rod(bm, (0, 0, 0.8), (0, 0, 1), 0.007, 4, 1)
        add_rod(bm, (-0.05, 0, 0.92), (0.26, 0, 0.92), 0.005, 3, 1)
        for x in (0.1, 0.17, 0.24):
            add_rod(bm, (x, 0, 0.87), (x, 0, 0.97), 0.004, 3, 1)
        add_revolved(bm, _DISH, 12, Matrix.Translation((0, -0.02, 0.66)) @ Matrix.Rotation(math.pi / 2, 4, "X"), 1)
        add_rod(bm, (0, 0, 0.66), (0, -0.2, 0.66), 0.006, 3)
        bm.transform(Matrix.Scale(height, 4))

    return painted_object("Mast", build, _PAINTS)
