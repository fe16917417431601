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
from ...measure.mesh_arrays import MeshArrays
from .cleaning import remove_slivers, reverse_inside_out
from .parts import diagonal_of
from .refitting import Refitter
from .workbench import empty_scene


@empty_scene()  # Or each part would have all the others evaluated again.
def decimated(meshes: Sequence[bpy.types.Mesh], targets: Sequence[int]) -> list[list[bpy.types.Mesh]]:
    """For each mesh, a new one for each target, which counts the triangles of all the meshes."""
    # Decimate has fixed tolerances, so it is shown every asset at about one size. A power of two loses no digits.
    size = max(diagonal_of(MeshArrays.of(mesh).positions) for mesh in meshes)
    grow = Matrix.Scale(2.0 ** -round(math.log2(size)), 4)
    chains = []
    for mesh, counts in zip(meshes, _shares(meshes, targets, grow), strict=True):
        refitter = Refitter(mesh) if min(counts) < len(mesh.polygons) else None
        grown = mesh.copy()
        grown.transform(grow)
        chains.append([_level(grown, count) or _remnant(grown, count) for count in counts])
        bpy.data.meshes.remove(grown)
        for level in chains[-1]:
            level.transform(grow.inverted())
            reverse_inside_out(level)
            if refitter:
                refitter.refit(level)
    return chains


def _level(mesh: bpy.types.Mesh, count: int) -> bpy.types.Mesh | None:
    """None if nothing of it is left."""
    (level,) = lod_chain(mesh, [count]) if count < len(mesh.polygons) else [mesh.copy()]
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


def _shares(meshes: Sequence[bpy.types.Mesh], targets: Sequence[int], grow: Matrix) -> list[list[int]]:
    """Decimate all as one mesh and count what is left of each, so that a box is not cut as hard as a dense ball."""
    counts = [len(mesh.polygons) for mesh in meshes]
    if len(meshes) == 1 or min(targets) >= sum(counts):
        return [list(targets)] * len(meshes)
    arrays = [MeshArrays.of(mesh) for mesh in meshes]
    starts = np.cumsum([0, *(len(each.positions) for each in arrays)])
    corners = np.concatenate([each.corner_verts + start for each, start in zip(arrays, starts, strict=False)])
    whole = bpy.data.meshes.new("Whole")
    whole.from_pydata(np.concatenate([each.positions for each in arrays]).tolist(), [], corners.reshape(-1, 3).tolist())
    whole.transform(grow)
    owners = np.repeat(np.arange(len(meshes), dtype=np.int32), counts)
    whole.attributes.new("part", "INT", "FACE").data.foreach_set("value", owners)
    levels, shares = lod_chain(whole, targets), []
    for level in levels:
        owners = np.empty(len(level.polygons), dtype=np.int32)
        level.attributes["part"].data.foreach_get("value", owners)
        shares.append(np.bincount(owners, minlength=len(meshes)).clip(min=4))  # The least that is closed.
    bpy.data.batch_remove([whole, *levels])
    return list(np.transpose(shares).tolist())
