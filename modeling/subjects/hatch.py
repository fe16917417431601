"""A hatch: a ribbed sheet whose normals have a closed form, and the fittings around it."""

import math

import bmesh
import bpy

from ...idioms.principled_material import principled_material
from .. import shapes
from ..round_parts import add_revolved, add_rod

_STEPS = 48  # Quads across one rib.


def ribbed_sheet(name: str, ribs: int, slope: float, material: bpy.types.Material) -> bpy.types.Object:
    """A square metre that faces up, on z = 0, with a gradient of slope x sin(2 pi x ribs x v) along Y."""

    def build(bm: bmesh.types.BMesh) -> None:
        # One quad beyond each end, so that the vertices at the ends have normals from both sides.
        quads = ribs * _STEPS
        bmesh.ops.create_grid(bm, x_segments=1, y_segments=quads + 2, size=0.5)
        for vertex in bm.verts:
            vertex.co.y *= (quads + 2) / quads
            vertex.co.z = slope / (math.pi * ribs) * math.sin(math.pi * ribs * (vertex.co.y + 0.5)) ** 2

    sheet = shapes.mesh_object(name, build, material=material)
    sheet.data.shade_smooth()
    return sheet


def hang_as_hatch(sheet: bpy.types.Object, x: float) -> None:
    """Stand a square metre upright, facing -Y, in a riveted frame with hinges and a handle."""
    iron = principled_material("Hatch Frame", (0.07, 0.08, 0.09), metallic=0.4, roughness=0.45)
    brass = principled_material("Hatch Fittings", (0.8, 0.55, 0.2), metallic=0.6, roughness=0.35)

    def fittings(bm: bmesh.types.BMesh) -> None:
        for along in (-0.56, -0.28, 0, 0.28, 0.56):
            for y in (-0.56, 0.56):
                rivet = add_revolved(bm, [(0.026, 0), (0.018, 0.016), (0, 0.022)], 10)
                bmesh.ops.translate(bm, verts=list({v for face in rivet for v in face.verts}), vec=(along, y, 0))
        for y in (-0.3, 0.3):
            add_rod(bm, (-0.55, y - 0.11, 0.03), (-0.55, y + 0.11, 0.03), 0.04, 12)
            add_rod(bm, (0.56, y / 2, 0), (0.56, y / 2, 0.1), 0.018)
        add_rod(bm, (0.56, -0.2, 0.1), (0.56, 0.2, 0.1), 0.025, 12)

    frame = shapes.box("Hatch Frame", (1.28, 1.28, 0.12), (0, 0, -0.062), iron)
    frame.modifiers.new("Rounding", "BEVEL").width = 0.03
    for part in (frame, shapes.mesh_object("Hatch Fittings", fittings, material=brass)):
        part.parent = sheet
    sheet.location, sheet.rotation_euler.x = (x, 0, 0), math.pi / 2
