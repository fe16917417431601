"""A row of fluted columns on a stepped floor."""

from collections.abc import Sequence

import bmesh
import bpy
import numpy as np

from ...idioms.objects import create_object
from ...idioms.principled_material import principled_material
from .. import shapes
from ..round_parts import add_revolved

_SPACING = 0.6
_PROFILE = [(0, 0), (0.26, 0), (0.26, 0.02), (0.2, 0.045), (0.16, 0.93), (0.2, 0.94), (0.27, 0.975), (0.27, 1), (0, 1)]


def colonnade(count: int) -> list[bpy.types.Object]:
    """Columns that share a mesh 1 m high, so that the Z scale of each is its height."""

    def build(bm: bmesh.types.BMesh) -> None:
        add_revolved(bm, _PROFILE, 24)
        for vert in [vert for vert in bm.verts if 0.03 < vert.co.z < 0.935][::2]:
            vert.co.xy *= 0.82

    stone = principled_material("Stone", (0.55, 0.52, 0.46), roughness=0.8)
    length = (count - 1) * _SPACING
    for step in (1, 2):
        shapes.box("Step", (length + 0.5 + step / 2, 0.5 + step / 2, 0.15), (length / 2, 0, 0.075 - 0.15 * step), stone)
    first = shapes.mesh_object("Column", build, material=stone)
    return [first, *(create_object("Column", first.data, (index * _SPACING, 0, 0)) for index in range(1, count))]


def tint_by_height(columns: Sequence[bpy.types.Object]) -> None:
    """Blue for the shortest and gold for the tallest."""
    heights = np.array([column.scale.z for column in columns])
    for column, share in zip(columns, np.interp(heights, (heights.min(), heights.max()), (0, 1)), strict=True):
        colour = (1 - share) * np.array((0.06, 0.25, 0.6)) + share * np.array((0.9, 0.55, 0.12))
        slot = column.material_slots[0]
        slot.link = "OBJECT"
        slot.material = principled_material("Tint", colour.tolist(), roughness=0.6)


def lay_flat_in_red(columns: Sequence[bpy.types.Object]) -> None:
    """A column of no height renders as nothing, so a red disc marks where each one lies."""
    red = principled_material("Mark", (0.8, 0.05, 0.03))
    for column in columns:
        shapes.cylinder("Flat", 0.26, 0.02, column.location, red)
