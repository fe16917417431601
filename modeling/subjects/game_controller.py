"""A game controller: a coarse cage for Subdivision, and the controls that sit on it."""

import bmesh
import bpy

from ...idioms.principled_material import principled_material
from .. import shapes

# The cage's cells seen from above, grips towards -Y.
_PLAN = ("######", "######", "######", "##..##", "#....#")
_CELL = 0.5
_TOP = 0.5


def controller_cage(name: str) -> bpy.types.Object:
    shell = principled_material("Shell", (0.55, 0.57, 0.62), roughness=0.4)
    return shapes.mesh_object(name, _build, material=shell)


def add_controls(body: bpy.types.Object) -> None:
    """Two sticks, a cross and four buttons, as children of the body."""
    rubber = principled_material("Rubber", (0.02, 0.02, 0.025), roughness=0.6)
    parts = [
        shapes.box("Cross", size, (-0.85, 0.12, _TOP), rubber) for size in ((0.46, 0.15, 0.14), (0.15, 0.46, 0.141))
    ]
    for x in (-0.4, 0.4):
        parts.append(shapes.cylinder("Stem", 0.07, 0.3, (x, -0.33, _TOP), rubber))
        parts.append(shapes.cylinder("Stick", 0.18, 0.07, (x, -0.33, _TOP + 0.17), rubber))
    colours = (0.7, 0.03, 0.02), (0.8, 0.55, 0.02), (0.03, 0.15, 0.7), (0.03, 0.45, 0.08)
    for (x, y), colour in zip(((0.19, 0), (0, 0.19), (-0.19, 0), (0, -0.19)), colours, strict=True):
        paint = principled_material("Button", colour, roughness=0.3)
        parts.append(shapes.cylinder("Button", 0.085, 0.16, (0.85 + x, 0.12 + y, _TOP - 0.02), paint))
    for part in parts:
        part.parent = body


def _build(bm: bmesh.types.BMesh) -> None:
    for row, cells in enumerate(_PLAN):
        for column in (column for column, cell in enumerate(cells) if cell == "#"):
            corners = (column, row), (column + 1, row), (column + 1, row + 1), (column, row + 1)
            bm.faces.new([bm.verts.new((*_place(*corner), 0)) for corner in corners])
    bmesh.ops.remove_doubles(bm, verts=bm.verts[:], dist=1e-4)
    raised = bmesh.ops.extrude_face_region(bm, geom=bm.faces[:])["geom"]
    bmesh.ops.translate(bm, verts=[part for part in raised if isinstance(part, bmesh.types.BMVert)], vec=(0, 0, _TOP))
    bmesh.ops.recalc_face_normals(bm, faces=bm.faces[:])


def _place(column: int, row: int) -> tuple[float, float]:
    """The grips are wider than the other cells, and splay outward."""
    across = (-1.35, -0.72, -0.4, 0.0, 0.4, 0.72, 1.35)[column]
    return across * (1 + 0.012 * row**2), 0.75 - _CELL * row + 0.01 * row**2
