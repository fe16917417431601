"""A jerry can: broad flat panels, rounded edges and hard creases in one mesh."""

import bmesh
import bpy
from mathutils import Matrix, Vector

from ...idioms.principled_material import principled_material
from ..round_parts import add_revolved, add_rod
from ..shapes import mesh_object

_OUTLINE = ((-0.7, 0.0), (0.7, 0.0), (0.7, 1.6), (-0.3, 1.6), (-0.7, 1.3))


def jerry_can(name: str) -> bpy.types.Object:
    return mesh_object(name, _build, material=principled_material(name, (0.5, 0.04, 0.03), metallic=0.3, roughness=0.4))


def _build(bm: bmesh.types.BMesh) -> None:
    front = bm.faces.new([bm.verts.new((x, -0.3, z)) for x, z in _OUTLINE])
    back = bmesh.ops.extrude_face_region(bm, geom=[front])["geom"]
    bmesh.ops.translate(bm, verts=[part for part in back if isinstance(part, bmesh.types.BMVert)], vec=(0, 0.6, 0))
    bmesh.ops.recalc_face_normals(bm, faces=bm.faces)
    across = [edge for edge in bm.edges if edge.verts[0].co.y != edge.verts[1].co.y]
    bmesh.ops.bevel(bm, geom=across, offset=0.16, segments=5, profile=0.5, affect="EDGES")
    rims = [edge for edge in bm.edges if any(len(face.verts) > 4 for face in edge.link_faces)]
    bmesh.ops.bevel(bm, geom=rims, offset=0.05, segments=1, affect="EDGES")
    for y in (-0.29, 0.29):
        for x in (-0.42, 0.42):
            add_rod(bm, (x, y, 0.25), (-x, y, 1.15), 0.05, 16)
    for y in (-0.17, 0.0, 0.17):
        add_rod(bm, (-0.2, y, 1.8), (0.58, y, 1.8), 0.04, 16)
    for x in (-0.2, 0.58):
        bmesh.ops.create_cube(bm, size=1, matrix=Matrix.LocRotScale((x, 0, 1.71), None, (0.08, 0.46, 0.28)))
    spout = Matrix.LocRotScale((-0.48, 0, 1.43), Vector((-0.6, 0, 0.8)).to_track_quat("Z", "Y"), None)
    add_revolved(bm, [(0, 0), (0.12, 0), (0.12, 0.16), (0.16, 0.16), (0.16, 0.27), (0, 0.27)], 20, spout)
