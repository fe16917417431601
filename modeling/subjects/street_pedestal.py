"""A stone pedestal whose origin is nowhere useful, and an urn to stand on it."""

import math

import bmesh
import bpy
from mathutils import Matrix, Vector

from ..painted_parts import painted_object
from ..round_parts import add_revolved
from ..shapes import Point

WIDTH, HEIGHT = 0.8, 1.0
# The middle of the underside, in the mesh's own space.
FOOT = Vector((-0.7, 0.25, -0.6))
# Half widths and heights, as shares of the whole.
_MOULDING = [(0, 0), (1, 0), (1, 0.1), (0.88, 0.12), (0.88, 0.17), (0.7, 0.24), (0.66, 0.78), (0.74, 0.8)]
_MOULDING += [(0.74, 0.83), (0.92, 0.9), (0.92, 0.96), (0.8, 1), (0, 1)]
_URN = [(0, 0), (0.17, 0), (0.17, 0.04), (0.06, 0.09), (0.06, 0.15), (0.2, 0.22), (0.26, 0.33), (0.24, 0.45)]
_URN += [(0.25, 0.54), (0.34, 0.62), (0.3, 0.63), (0.2, 0.52), (0, 0.4)]


def pedestal(name: str) -> bpy.types.Object:
    def build(bm: bmesh.types.BMesh) -> None:
        profile = [(half * WIDTH / math.sqrt(2), share * HEIGHT) for half, share in _MOULDING]
        add_revolved(bm, profile, 4, Matrix.Translation(FOOT) @ Matrix.Rotation(math.pi / 4, 4, "Z"))

    return painted_object(name, build, {"Sandstone": (0.6, 0.52, 0.4)})


def urn(name: str, at: Point) -> bpy.types.Object:
    """Standing on its origin."""
    return painted_object(name, lambda bm: add_revolved(bm, _URN, 24), {"Verdigris": (0.1, 0.36, 0.3)}, at)
