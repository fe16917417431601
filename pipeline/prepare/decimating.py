"""Bringing the parts of an asset, together, to a number of triangles."""

import math
from collections.abc import Sequence
from itertools import compress

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from ...idioms.bmesh_edit import edited
from ...idioms.lod_chain import lod_chain
from ...measure import geometry, topology
from ...measure.corners import diagonal_of
from ...measure.mesh_arrays import Indices, MeshArrays
from .. import attributes
from .cleaning import mark_inside_out, remove_slivers, reverse_inside_out
from .refitting import Refitter
from .sharing import alike_meshes
from .workbench import empty_scene

_OWNER = f"{attributes.PREFIX}part"


@empty_scene()  # Or each part would have all the others evaluated again.
def decimated(meshes: Sequence[bpy.types.Mesh], targets: Sequence[int]) -> list[list[bpy.types.Mesh]]:
    """For each mesh, a new one for each target, which counts the triangles of all the meshes."""
    # Decimate has fixed tolerances, so it is shown every asset at about one size. A power of two loses no digits.
    size = max(diagonal_of(MeshArrays.of(mesh).positions) for mesh in meshes)
    grow = Matrix.Scale(2.0 ** -round(math.log2(size)), 4)
    is_reduced = min(targets) < sum(len(mesh.polygons) for mesh in meshes)
    refitters = [Refitter(mesh) if is_reduced else None for mesh in meshes]
    grown = [mesh.copy() for mesh in meshes]
    for mesh in grown:
        mesh.transform(grow)
        mark_inside_out(mesh)
    chains = _chains(grown, targets)
    bpy.data.batch_remove(grown)
    for mesh, chain, refitter in zip(meshes, chains, refitters, strict=True):
        for level in chain:
            level.transform(grow.inverted())
            reverse_inside_out(level)
            if refitter and len(level.polygons) < len(mesh.polygons):
                refitter.refit(level)
    return chains


def _chains(meshes: Sequence[bpy.types.Mesh], targets: Sequence[int]) -> list[list[bpy.types.Mesh]]:
    """All are first decimated as one, to see what each is left with: a box is not cut as hard as a dense ball."""
    if len(meshes) == 1 or min(targets) >= sum(len(mesh.polygons) for mesh in meshes):
        return [[_level(mesh, count) or _remnant(mesh, count) for count in targets] for mesh in meshes]
    largest = max(meshes, key=lambda mesh: len(mesh.polygons))
    others = [mesh for mesh in meshes if mesh != largest]
    whole = _joined(largest, others)
    levels = lod_chain(whole, targets)
    bpy.data.meshes.remove(whole)
    shares = np.transpose([np.bincount(_owners(level), minlength=len(meshes)) for level in levels])
    counts = dict(zip((largest, *others), shares.clip(min=4), strict=True))  # The least that is closed.
    chains = {}
    for alike in alike_meshes(meshes):  # They get one count, so that they can go on sharing a mesh.
        wanted = np.mean([counts[mesh] for mesh in alike], axis=0).round().astype(int).tolist()
        for mesh in alike:
            # Decimation takes most of the time, so the largest does not go through it twice.
            made = map(_largest_part, levels) if alike == [largest] else (_level(mesh, count) for count in wanted)
            chains[mesh] = [level or _remnant(mesh, count) for level, count in zip(made, wanted, strict=True)]
    bpy.data.batch_remove(levels)
    return [chains[mesh] for mesh in meshes]


def _joined(largest: bpy.types.Mesh, others: Sequence[bpy.types.Mesh]) -> bpy.types.Mesh:
    """The largest with all that it carries, and the bare faces of the others, which are numbered from 1."""
    arrays = [MeshArrays.of(mesh) for mesh in others]
    starts = np.cumsum([0, *(len(each.positions) for each in arrays)])
    corners = np.concatenate([each.corner_verts + start for each, start in zip(arrays, starts, strict=False)])
    bare, whole = bpy.data.meshes.new("Others"), largest.copy()
    points, faces = np.concatenate([each.positions for each in arrays]).tolist(), corners.reshape(-1, 3).tolist()
    bare.from_pydata(points, [], faces, shade_flat=False)
    with edited(whole) as bm:
        bm.from_mesh(bare)
    bpy.data.meshes.remove(bare)
    owners = np.repeat(np.arange(len(others) + 1, dtype=np.int32), [len(each.polygons) for each in (largest, *others)])
    whole.attributes.new(_OWNER, "INT", "FACE").data.foreach_set("value", owners)
    return whole


def _owners(level: bpy.types.Mesh) -> Indices:
    owners = np.empty(len(level.polygons), dtype=np.int32)
    level.attributes[_OWNER].data.foreach_get("value", owners)
    return owners


def _largest_part(level: bpy.types.Mesh) -> bpy.types.Mesh | None:
    part = level.copy()
    part.attributes.remove(part.attributes[_OWNER])
    with edited(part) as bm:
        bmesh.ops.delete(bm, geom=list(compress(bm.faces, _owners(level))), context="FACES")
    return _tidied(part)


def _level(mesh: bpy.types.Mesh, count: int) -> bpy.types.Mesh | None:
    (level,) = lod_chain(mesh, [count]) if count < len(mesh.polygons) else [mesh.copy()]
    return _tidied(level)


def _tidied(level: bpy.types.Mesh) -> bpy.types.Mesh | None:
    """None if nothing of it is left."""
    if level.polygons:
        remove_slivers(level)
    if level.polygons:
        return level
    bpy.data.meshes.remove(level)
    return None


def _remnant(mesh: bpy.types.Mesh, count: int) -> bpy.types.Mesh:
    """For a part whose every piece collapsed: as many of the largest as fit whole, or the least of the very largest."""
    arrays = MeshArrays.of(mesh)
    shells = topology.face_shells(arrays)
    order = np.argsort(-np.bincount(shells, geometry.face_areas(arrays)), kind="stable")
    fitting = int((np.cumsum(np.bincount(shells)[order]) <= count).sum())
    largest = mesh.copy()
    with edited(largest) as bm:
        dropped = np.isin(shells, order[max(fitting, 1) :])
        bmesh.ops.delete(bm, geom=list(compress(bm.faces, dropped)), context="FACES")
    while count < len(largest.polygons):
        if level := _level(largest, count):
            bpy.data.meshes.remove(largest)
            return level
        count += max(count // 2, 2)
    return largest
