"""A lever valve of clean, closed shells, and the ways to spoil it."""

import math
from collections.abc import Callable

import bmesh
import bpy
from mathutils import Matrix, Vector

from ...idioms.principled_material import principled_material
from ..round_parts import add_revolved, add_rod
from ..shapes import mesh_object

# (radius, distance along the pipe), from the floor of one port to the middle.
_HALF_BODY = ((0, -0.7), (0.26, -0.7), (0.26, -1), (0.6, -1), (0.6, -0.85), (0.34, -0.85), (0.34, -0.5), (0.5, -0.25))


def valve(name: str, segments: int) -> bpy.types.Object:
    def build(bm: bmesh.types.BMesh) -> None:
        body = [*_HALF_BODY, *((radius, -along) for radius, along in reversed(_HALF_BODY))]
        add_revolved(bm, body, segments, Matrix.Rotation(math.pi / 2, 4, "Y"))
        bonnet = [(0, 0.2), (0.22, 0.2), (0.22, 0.7), (0.3, 0.7), (0.3, 0.8), (0.08, 0.8), (0.08, 1.15), (0, 1.15)]
        add_revolved(bm, bonnet, segments)
        lever = bmesh.ops.create_cube(bm, size=1, matrix=Matrix.LocRotScale((0.5, 0, 1.03), None, (1.35, 0.24, 0.08)))
        for face in lever["verts"][0].link_faces[:] + lever["verts"][-1].link_faces[:]:
            face.material_index = 1
        for step in range(6):
            y, z = 0.48 * math.cos(step * math.tau / 6), 0.48 * math.sin(step * math.tau / 6)
            for side in (-1, 1):
                add_rod(bm, (0.79 * side, y, z), (1.05 * side, y, z), 0.06, 6)

    obj = mesh_object(name, build, (0, 0, 0.6), principled_material("Brass", (0.6, 0.42, 0.16), metallic=0.5))
    obj.data.materials.append(principled_material("Lever", (0.04, 0.12, 0.4)))
    return obj


def _quad_near(bm: bmesh.types.BMesh, x: float, z: float) -> bmesh.types.BMFace:
    """On the side that faces -Y."""
    quads = (face for face in bm.faces if len(face.verts) == 4)
    return min(quads, key=lambda face: (face.calc_center_median() - Vector((x, -0.5, z))).length)


def _ngon(bm: bmesh.types.BMesh) -> None:
    bmesh.utils.edge_split(edge := _quad_near(bm, 0, 0.6).edges[0], edge.verts[0], 0.5)


def _fin(bm: bmesh.types.BMesh) -> None:
    edge = _quad_near(bm, 0, -0.25).edges[1]
    bm.faces.new([*edge.verts, bm.verts.new((0, -0.8, -0.45))])


def _sliver(bm: bmesh.types.BMesh) -> None:
    face = _quad_near(bm, 0.6, -0.2)
    corner = face.verts[0].co.copy()
    bmesh.ops.poke(bm, faces=[face])["verts"][0].co = corner


def _ring(bm: bmesh.types.BMesh) -> None:
    section = [(0.12, 0), (0.17, 0), (0.17, 0.04), (0.12, 0.04), (0.12, 0)]
    add_revolved(bm, section, 12, Matrix.Translation((1.28, 0, 1.01)))


DEFECTS: dict[str, Callable[[bmesh.types.BMesh], object]] = {
    "ngon": _ngon,
    "loose-vertex": lambda bm: bm.verts.new((-0.55, -0.3, 0.8)),
    "fin": _fin,
    "hole": lambda bm: bm.faces.remove(_quad_near(bm, 0, 0.15)),
    "sliver": _sliver,
    "flipped-face": lambda bm: _quad_near(bm, -0.65, 0.15).normal_flip(),
    "inside-out": lambda bm: bmesh.ops.reverse_faces(bm, faces=bm.faces),
    "ring": _ring,
    "buried-ball": lambda bm: bmesh.ops.create_icosphere(bm, subdivisions=1, radius=0.15),
}
