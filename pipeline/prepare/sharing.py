"""Keeping one mesh for the objects that shared one. Each has its own on the way, as it may need UVs of its own."""

import hashlib
from collections.abc import Sequence

import bpy

from ...measure.mesh_arrays import MeshArrays
from ...measure.uv import corner_uvs
from .parts import Part
from .report import PrepareReport


def mesh_sharers(objects: Sequence[bpy.types.Object]) -> dict[str, str]:
    """The name of each object that shows its mesh unchanged and is not the only one, with that of the mesh."""
    users: dict[bpy.types.Mesh, list[str]] = {}
    for obj in objects:
        if obj.type == "MESH" and not (obj.modifiers or obj.vertex_groups or obj.data.shape_keys):
            users.setdefault(obj.data, []).append(obj.name)
    return {name: mesh.name for mesh, names in users.items() if len(names) > 1 for name in names}


def share_again(parts: Sequence[Part], sharers: dict[str, str], report: PrepareReport) -> None:
    """Of the meshes that were one, those that still are alike become one again."""
    known: dict[tuple[object, ...], bpy.types.Mesh] = {}
    parts = [part for part in parts if part.name in sharers]
    for part in parts:
        part.levels = [
            known.setdefault((sharers[part.name], level, _digest(mesh), *mesh.materials), mesh)
            for level, mesh in enumerate(part.levels)
        ]
        part.node.data = part.levels[0]
    before, after = len({sharers[part.name] for part in parts}), len({part.levels[0] for part in parts})
    if after > before:
        report.note(
            f"{len(parts)} objects shared meshes. Placed, unwrapped and reduced, they need {after}, not {before}."
        )


def alike_meshes(meshes: Sequence[bpy.types.Mesh]) -> list[list[bpy.types.Mesh]]:
    """In groups of the same shape and UVs."""
    groups: dict[bytes, list[bpy.types.Mesh]] = {}
    for mesh in meshes:
        groups.setdefault(_digest(mesh), []).append(mesh)
    return list(groups.values())


def _digest(mesh: bpy.types.Mesh) -> bytes:
    arrays = MeshArrays.of(mesh)
    uvs = [corner_uvs(mesh, index) for index in range(len(mesh.uv_layers))]
    return hashlib.sha256(b"".join(each.tobytes() for each in (arrays.positions, arrays.corner_verts, *uvs))).digest()
