"""The +X half of a small car that faces -Y."""

import math
from itertools import pairwise

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from ...idioms.principled_material import principled_material
from ..round_parts import add_revolved
from ..shapes import Point, mesh_object

SECTION_POINTS = 8
AXLES = (-1.05, 1.05)
WHEEL_RADIUS = 0.32
_ARCH = 0.39
# Along the car: y, and there the share of the full width, and the heights of the waist and of the top.
_OUTLINE = np.array(
    [
        (-1.7, 0.82, 0.62, 0.66),
        (-1.45, 0.97, 0.78, 0.83),
        (-1.05, 1.0, 0.85, 0.9),
        (-0.65, 1.0, 0.88, 0.94),
        (-0.2, 1.0, 0.88, 1.42),
        (0.4, 1.0, 0.88, 1.46),
        (0.5, 1.0, 0.88, 1.46),
        (0.65, 1.0, 0.88, 1.46),
        (1.05, 1.0, 0.88, 1.42),
        (1.45, 0.97, 0.88, 0.95),
        (1.62, 0.88, 0.76, 0.8),
    ]
)
SPANS = len(_OUTLINE) - 1


def half_body(name: str, width: float, cuts: int, capped: bool = True) -> bpy.types.Object:
    """`SPANS * cuts + 1` sections of `SECTION_POINTS`, of which the first and the last lie on x = 0."""
    places = np.interp(np.arange(SPANS * cuts + 1) / cuts, np.arange(SPANS + 1), _OUTLINE[:, 0])

    def build(bm: bmesh.types.BMesh) -> None:
        sections = [[bm.verts.new(point) for point in _section(y, width / 2)] for y in places]
        for index, (front, back) in enumerate(pairwise(sections)):
            for step in range(SECTION_POINTS - 1):
                face = bm.faces.new([front[step], back[step], back[step + 1], front[step + 1]])
                side_window = step == 4 and index // cuts in (3, 4, 6, 7)
                face.material_index = side_window or step == 0 or (step == 6 and index // cuts in (3, 8))
        if capped:
            bm.faces.new(sections[0])
            bm.faces.new(sections[-1][::-1])

    paint = principled_material("Paint", (0.6, 0.04, 0.02), roughness=0.3)
    body = mesh_object(name, build, material=paint)
    body.data.materials.append(principled_material("Glass", (0.015, 0.03, 0.045), roughness=0.15))
    return body


def wheel(name: str, at: Point) -> bpy.types.Object:
    """Its origin is the world's, and its vertices are round `at`."""

    def build(bm: bmesh.types.BMesh) -> None:
        tyre = [(0, -0.1), (0.28, -0.1), (WHEEL_RADIUS, -0.06), (WHEEL_RADIUS, 0.06), (0.28, 0.1), (0.19, 0.1)]
        place = Matrix.Translation(at) @ Matrix.Rotation(math.pi / 2, 4, "Y")
        add_revolved(bm, tyre, 24, place)
        add_revolved(bm, [(0.19, 0.1), (0.16, 0.08), (0.06, 0.12), (0, 0.12)], 24, place, slot=1)

    made = mesh_object(name, build, material=principled_material("Tyre", (0.015, 0.015, 0.015), roughness=0.8))
    made.data.materials.append(principled_material("Hub Cap", (0.7, 0.7, 0.7), metallic=0.5, roughness=0.3))
    return made


def headlamp(name: str, at: Point) -> bpy.types.Object:
    place = Matrix.Translation(at) @ Matrix.Rotation(math.pi / 2, 4, "X")
    lens = [(0, -0.05), (0.11, -0.05), (0.11, 0.02), (0.07, 0.05), (0, 0.06)]
    glow = principled_material("Lamp", (1.0, 0.9, 0.6), emission=0.8)
    return mesh_object(name, lambda bm: add_revolved(bm, lens, 16, place), material=glow)


def _section(y: float, half_width: float) -> list[Point]:
    share, waist, top = (float(np.interp(y, _OUTLINE[:, 0], column)) for column in _OUTLINE.T[1:])
    x, cabin = half_width * share, top - waist
    over_wheel = max(_ARCH**2 - (y - axle) ** 2 for axle in AXLES)
    sill = WHEEL_RADIUS + math.sqrt(over_wheel) if over_wheel > 0 else 0.24
    lean = 0.93 - 0.25 * cabin
    outline = [(0, sill), (0.96 * x, sill), (x, sill + 0.03), (x, waist - 0.08), (0.96 * x, waist)]
    outline += [(lean * x, waist + 0.86 * cabin), ((lean - 0.1) * x, top), (0, top + 0.02)]
    return [(across, y, z) for across, z in outline]
