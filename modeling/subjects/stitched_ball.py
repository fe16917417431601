"""A polyhedron as a ball of sewn panels."""

import bmesh
import bpy

from ...idioms.bmesh_edit import edited


def inflate(ball: bpy.types.Object, radius: float) -> None:
    """Round the panels, and sink the seams between them."""
    with edited(ball.data) as bm:
        bm.normal_update()
        depth = bm.verts.layers.float.new("Depth")
        for vert in bm.verts:
            vert[depth] = 0.02
        inner, seams = list(bm.faces), set(bm.verts)
        bmesh.ops.inset_individual(bm, faces=inner, thickness=0.02 * radius)
        bmesh.ops.poke(bm, faces=inner)
        for vert in set(bm.verts) - seams:
            vert[depth] = 0.0
        bmesh.ops.subdivide_edges(bm, edges=bm.edges, cuts=3, use_grid_fill=True)
        for vert in bm.verts:
            vert.co = vert.co.normalized() * radius * (1 - vert[depth])
    ball.data.shade_smooth()
