"""Needles spread evenly over a dome, round a glowing core."""

import math

import bmesh
import bpy

from ...idioms.objects import create_object
from ...idioms.principled_material import principled_material
from .. import shapes
from ..round_parts import add_revolved

_RADIUS = 2.0
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def needle_dome(count: int) -> tuple[bpy.types.Object, list[bpy.types.Object]]:
    """The core, and needles that all point up: their points are at +Z."""

    def build_needle(bm: bmesh.types.BMesh) -> None:
        add_revolved(bm, [(0, -0.4), (0.055, -0.37), (0.055, -0.32), (0.022, -0.29), (0.022, 0.25)], 10)
        add_revolved(bm, [(0, 0.25), (0.065, 0.25), (0, 0.65)], 10, slot=1)

    def build_stand(bm: bmesh.types.BMesh) -> None:
        add_revolved(bm, [(0, -0.7), (0.7, -0.7), (0.7, -0.62), (0.14, -0.54), (0.2, -0.36), (0, -0.36)], 24)

    steel = principled_material("Steel", (0.75, 0.77, 0.8), metallic=0.5, roughness=0.3)
    shapes.mesh_object("Stand", build_stand, material=steel)
    core = shapes.sphere("Core", 0.42, material=principled_material("Core", (1.0, 0.35, 0.04), emission=1.0))
    first = shapes.mesh_object("Needle", build_needle, material=steel)
    first.data.materials.append(principled_material("Point", (0.75, 0.04, 0.03), roughness=0.35))
    needles = [first, *(create_object("Needle", first.data) for _ in range(count - 1))]
    for index, needle in enumerate(needles):
        height, around = 1 - 1.15 * (index + 0.5) / count, (index + 0.5) * _GOLDEN_ANGLE
        reach = _RADIUS * math.sqrt(1 - height**2)
        needle.location = (reach * math.cos(around), reach * math.sin(around), _RADIUS * height)
    return core, needles
