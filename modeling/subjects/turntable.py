"""A display turntable with a monkey's head on it."""

import math
from collections.abc import Iterable

import bmesh
import bpy
from mathutils import Matrix, Vector

from ...idioms.principled_material import principled_material
from .. import shapes
from ..round_parts import add_revolved, rods_on


def turntable(name: str, x: float) -> bpy.types.Object:
    """The platter, which turns on a fixed base. Unturned, its pointer and the head face -Y."""

    def build_base(bm: bmesh.types.BMesh) -> None:
        add_revolved(bm, [(0, 0), (1.3, 0), (1.3, 0.2), (1.25, 0.25), (0, 0.25)], 48)

    def build_platter(bm: bmesh.types.BMesh) -> None:
        add_revolved(bm, [(0, 0), (0.92, 0), (0.92, 0.1), (0.25, 0.1), (0.1, 0.2), (0.1, 0.8), (0, 0.8)], 48)
        forwards = Matrix.Translation((0, -0.4, 0.12)) @ Matrix.Rotation(math.pi / 2, 4, "X")
        add_revolved(bm, [(0, 0), (0.09, 0), (0, 0.55)], 8, forwards, slot=1)
        head = bmesh.ops.create_monkey(bm, matrix=Matrix.Translation((0, 0, 1.15)) @ Matrix.Scale(0.65, 4))
        for face in {face for vert in head["verts"] for face in vert.link_faces}:
            face.material_index = 1

    base = shapes.mesh_object(f"{name} Base", build_base, (x, 0, 0), principled_material("Base", (0.02, 0.022, 0.03)))
    steel = principled_material("Platter", (0.6, 0.62, 0.66), metallic=0.6, roughness=0.35)
    platter = shapes.mesh_object(name, build_platter, (0, 0, 0.26), steel)
    platter.data.materials.append(principled_material("Clay", (0.8, 0.3, 0.06)))
    platter.parent = base
    return platter


def mark_angles(platter: bpy.types.Object, angles: Iterable[float]) -> None:
    """A tick on the base for each angle that the pointer has had."""
    headings = [Vector((math.sin(angle), -math.cos(angle), 0)) for angle in angles]
    lift = Vector((0, 0, 0.26))
    ink = principled_material("Tick", (1.0, 0.7, 0.15), emission=0.6)
    rods_on(platter.parent, [(heading + lift, heading * 1.22 + lift) for heading in headings], 0.025, ink)
