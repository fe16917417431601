"""A two-wheeled wooden cart in one mesh."""

import math

import bmesh
import bpy
from mathutils import Matrix

from ...idioms.principled_material import principled_material
from ..round_parts import add_revolved
from ..shapes import Point, mesh_object

_WHEEL = 0.5


def hand_cart(name: str) -> bpy.types.Object:
    """Its UV map repeats every metre, as suits a wood texture: it overlaps itself and leaves the unit square."""
    return mesh_object(name, _build, material=principled_material("Wood", (0.35, 0.18, 0.07), roughness=0.8))


def _build(bm: bmesh.types.BMesh) -> None:
    def plank(size: Point, at: Point, pitch: float = 0.0) -> None:
        matrix = Matrix.Translation(at) @ Matrix.Rotation(pitch, 4, "Y") @ Matrix.Diagonal((*size, 1))
        bmesh.ops.create_cube(bm, size=1, matrix=matrix)

    plank((1.6, 0.9, 0.06), (0, 0, 0.6))
    plank((0.07, 1.2, 0.07), (0.15, 0, _WHEEL))
    plank((0.05, 0.84, 0.4), (0.77, 0, 0.83))
    for side in (-1, 1):
        plank((1.6, 0.04, 0.16), (0, side * 0.44, 0.73))
        plank((1.6, 0.04, 0.16), (0, side * 0.44, 0.95))
        plank((1.1, 0.06, 0.06), (-1.2, side * 0.36, 0.63), pitch=0.15)
        plank((0.07, 0.06, 1.05), (-0.68, side * 0.48, 0.525))
        hub = (0.15, side * 0.57, _WHEEL)
        felloe = [(0.41, -0.04), (_WHEEL, -0.04), (_WHEEL, 0.04), (0.41, 0.04), (0.41, -0.04)]
        add_revolved(bm, felloe, 18, Matrix.Translation(hub) @ Matrix.Rotation(math.pi / 2, 4, "X"))
        for spoke in range(3):
            plank((0.88, 0.04 + 0.005 * spoke, 0.06), hub, pitch=spoke * math.pi / 3)

    bm.normal_update()
    layer = bm.loops.layers.uv.active
    for face in bm.faces:
        facing = max(range(3), key=[abs(part) for part in face.normal].__getitem__)
        for loop in face.loops:
            loop[layer].uv = [part for axis, part in enumerate(loop.vert.co) if axis != facing]
