"""A supply crate with a live Bevel modifier and two materials."""

from itertools import pairwise

import bmesh
import bpy
from mathutils import Matrix

from ...idioms.principled_material import principled_material
from .. import scenery
from ..round_parts import rods_on
from ..shapes import mesh_object


def supply_crate(bevel_segments: int) -> bpy.types.Object:
    """Three different sides and an origin at one corner, so that no swap or flip of axes maps it onto itself."""
    width, depth, height = 1.2, 0.8, 0.6

    def build(bm: bmesh.types.BMesh) -> None:
        placed = Matrix.Diagonal((width, depth, height, 1)) @ Matrix.Translation((0.5, 0.5, 0.5))
        bmesh.ops.create_cube(bm, size=1, matrix=placed, calc_uvs=True)
        panels = list(bm.faces)
        bm.normal_update()
        bmesh.ops.inset_individual(bm, faces=panels, thickness=0.09, use_even_offset=True, use_interpolate=True)
        bmesh.ops.inset_individual(bm, faces=panels, thickness=0.02, depth=-0.04, use_interpolate=True)
        for panel in panels:
            panel.material_index = 1

    crate = mesh_object("Crate", build, material=principled_material("Frame", (0.2, 0.2, 0.22), metallic=0.8))
    crate.data.materials.append(principled_material("Panel", (0.16, 0.24, 0.08), roughness=0.7))
    bevel = crate.modifiers.new("Bevel", "BEVEL")
    bevel.width, bevel.segments = 0.012, bevel_segments
    return crate


def fit_out(crate: bpy.types.Object) -> None:
    """A stencil on the front, and a handle on the end."""
    scenery.placard("SUPPLY 07", (0.6, 0.035, 0.3), 0.19, (0.5, 0.42, 0.2)).parent = crate
    grip = [(1.16, 0.26, 0.38), (1.24, 0.26, 0.27), (1.24, 0.54, 0.27), (1.16, 0.54, 0.38)]
    rods_on(crate, pairwise(grip), 0.016, principled_material("Handle", (0.6, 0.6, 0.62), metallic=0.6))
