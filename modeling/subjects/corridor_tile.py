"""A length of corridor, cut away on the side that faces -Y: a shell that is open at both ends, and its fittings."""

import bmesh
import bpy

from ..painted_parts import add_block, add_prism, painted_object
from ..round_parts import add_rod
from ..shapes import Point

# (y, z) as shares of the width and the height: floor, wall and the start of the roof.
_SECTION = [(0, 0), (1, 0), (1, 0.8), (0.8, 1), (0.55, 1), (0.55, 0.95), (0.78, 0.95), (0.94, 0.78), (0.94, 0.05)]
_SECTION += [(0.06, 0.05), (0.06, 0.16), (0, 0.16)]
_RIB = [(0.86, 0.04), (0.95, 0.04), (0.95, 0.79), (0.79, 0.96), (0.57, 0.96), (0.57, 0.9), (0.76, 0.9), (0.88, 0.75)]
_PAINTS = {"Frame": (0.06, 0.07, 0.09), "Door": (0.8, 0.28, 0.04), "Pane": (0.6, 0.9, 1.0)}


def corridor_shell(size: Point) -> bpy.types.Object:
    """From the origin to `size`, running along X."""
    length, width, height = size
    outline = [(0, y * width, z * height) for y, z in _SECTION]
    return painted_object(
        "Shell", lambda bm: add_prism(bm, outline, (length, 0, 0), capped=False), {"Plating": (0.5, 0.54, 0.58)}
    )


def corridor_fittings(size: Point) -> bpy.types.Object:
    """Two ribs, a door, a lamp, a runner and a handrail, each a closed shell."""
    length, width, height = size
    middle, wall, floor = length / 2, 0.94 * width, 0.05 * height

    def build(bm: bmesh.types.BMesh) -> None:
        for x in (0.15, length - 0.3):
            add_prism(bm, [(x, y * width, z * height) for y, z in _RIB], (0.15, 0, 0))
            add_rod(bm, (x + 0.075, 0.1, floor), (x + 0.075, 0.1, 1.1), 0.03)
        add_rod(bm, (0.05, 0.1, 1.1), (length - 0.05, 0.1, 1.1), 0.035, slot=1)
        add_block(bm, (1.1, 0.08, 2.0), (middle, wall, floor + 1.0))
        add_block(bm, (0.9, 0.14, 1.85), (middle, wall, floor + 0.95), 1)
        add_block(bm, (0.5, 0.18, 0.35), (middle, wall, floor + 1.45), 2)
        add_block(bm, (0.06, 0.22, 0.25), (middle + 0.33, wall, floor + 0.9))
        add_block(bm, (length - 0.1, 0.4 * width, 0.04), (middle, width / 2, floor))

    return painted_object("Fittings", build, _PAINTS)
