"""A mesh cut open, to show what is inside it."""

import bmesh
import bpy

from ...idioms.principled_material import principled_material
from ..round_parts import rods_on
from ..shapes import Point, mesh_object


def cutaway(name: str, mesh: bpy.types.Mesh, at: Point) -> bpy.types.Object:
    """A copy without its front right quarter, with its edges drawn in blue and the cut in orange."""
    edges: list[list[Point]] = []
    cut: list[list[Point]] = []

    def build(bm: bmesh.types.BMesh) -> None:
        bm.from_mesh(mesh)
        for normal in ((1, 0, 0), (0, 1, 0)):
            bmesh.ops.bisect_plane(bm, geom=[*bm.verts, *bm.edges, *bm.faces], dist=1e-5, plane_no=normal)
        quarter = [face for face in bm.faces if (centre := face.calc_center_median()).x > 0 and centre.y < 0]
        bmesh.ops.delete(bm, geom=quarter, context="FACES")
        for edge in bm.edges:
            (cut if edge.is_boundary else edges).append([vert.co.copy() for vert in edge.verts])

    obj = mesh_object(name, build, at, principled_material(name, (0.75, 0.8, 0.85)))
    rods_on(obj, edges, 0.004, principled_material("Wire", (0.02, 0.08, 0.25)))
    rods_on(obj, cut, 0.02, principled_material("Cut", (0.9, 0.2, 0.02), emission=0.5))
    return obj
