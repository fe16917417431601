"""Fitting a decimated mesh's UVs and normals to its source again.

Decimate puts a vertex where the shape is best kept, but takes its UV and its normal from somewhere along the edge
that collapsed. So textures slide, and a bevel's normal ends up tilting a whole panel.
"""

import math

import bpy
import numpy as np
from numpy.typing import NDArray

from ...measure import geometry
from ...measure.clusters import lowest_nearby
from ...measure.corners import diagonal_of
from ...measure.mesh_arrays import Floats, Indices, MeshArrays
from ...measure.surface_distance import Surface, barycentric
from ...measure.uv import UVTriangles, corner_uvs
from .. import attributes
from .parts import triangles_of

_Mask = NDArray[np.bool_]
_ISLAND = f"{attributes.PREFIX}island"
_INSET = np.full((3, 3), 1 / 6) + np.eye(3) / 2  # For each corner, a point some way into its triangle.


class Refitter:
    """Make it before decimating `source`: it marks each face with its UV island, which decimation hands on."""

    def __init__(self, source: bpy.types.Mesh) -> None:
        self._triangles = triangles_of(source)
        self._uvs = corner_uvs(source, 0).reshape(-1, 3, 2) if source.uv_layers else None
        self._normals = attributes.carried_normals(source).reshape(-1, 3, 3)
        islands = UVTriangles.of(source, 0).islands if source.uv_layers else np.zeros(len(self._triangles), dtype=int)
        stored = source.attributes.get(_ISLAND) or source.attributes.new(_ISLAND, "INT", "FACE")
        stored.data.foreach_set("value", islands.astype(np.int32))
        # Each island is moved to a place of its own, so that the nearest point is never across a seam.
        side = math.ceil((islands.max() + 1) ** (1 / 3)) + 1
        self._places = np.indices((side,) * 3).reshape(3, -1).T[:, None] * 2 * diagonal_of(self._triangles)
        self._surface = Surface(self._triangles + self._places[islands])

    def refit(self, level: bpy.types.Mesh) -> None:
        arrays, triangles = MeshArrays.of(level), triangles_of(level)
        islands = np.empty(len(triangles), dtype=np.int32)
        level.attributes[_ISLAND].data.foreach_get("value", islands)
        centres = np.concatenate([self._triangles.mean(axis=1), triangles.mean(axis=1)])
        is_new = lowest_nearby(centres)[len(self._triangles) :] >= len(self._triangles)
        if is_new.any():
            apart = triangles + self._places[islands]
            self._refit_normals(level, arrays, apart, is_new)
            if self._uvs is not None:
                self._refit_uvs(level, arrays, apart, is_new)

    def _refit_uvs(self, level: bpy.types.Mesh, arrays: MeshArrays, triangles: Floats, is_new: _Mask) -> None:
        assert self._uvs is not None
        old = corner_uvs(level, 0)
        wedges = _wedges(arrays.corner_verts, old, 1e-6)
        moved = np.unique(wedges[np.repeat(is_new, 3)])
        found = self._sample(self._uvs, triangles.reshape(-1, 3)[moved])
        # An island can meet itself, as round a pipe. A UV from its far side is no correction.
        reach = np.zeros(len(old))
        np.maximum.at(reach, wedges, np.repeat(np.ptp(old.reshape(-1, 3, 2), axis=1).max(axis=1), 3))
        near = np.linalg.norm(found - old[moved], axis=1) < 0.5 * reach[moved]
        new = old.copy()
        new[moved[near]] = found[near]
        while (folded := (_uv_areas(new[wedges]) * _uv_areas(old[wedges]) < 0.1 * _uv_areas(old[wedges]) ** 2)).any():
            back = wedges[np.repeat(folded, 3)]
            new[back] = old[back]
        level.uv_layers[0].uv.foreach_set("vector", new[wedges].ravel())

    def _refit_normals(self, level: bpy.types.Mesh, arrays: MeshArrays, triangles: Floats, is_new: _Mask) -> None:
        """Each becomes the mean of the source's over the triangles that share it, so hard edges stay hard."""
        normals = attributes.carried_normals(level)
        wedges = _wedges(arrays.corner_verts, normals, 1e-3)
        corners = np.flatnonzero(np.isin(wedges, wedges[np.repeat(is_new, 3)]))
        found = self._sample(self._normals, (_INSET @ triangles).reshape(-1, 3)[corners])
        faces = geometry.area_vectors(arrays)[corners // 3]
        # What faces away is the other side of a thin wall.
        weights = np.maximum((found * faces).sum(axis=1), 0)
        sums = np.zeros_like(normals, dtype=np.float64)
        np.add.at(sums, wedges[corners], found * weights[:, None])
        attributes.carry_normals(level, np.where(sums[wedges].any(axis=1, keepdims=True), sums[wedges], normals))

    def _sample(self, values: Floats, points: Floats) -> Floats:
        places, owners = self._surface.nearest(points)
        weights = barycentric(self._surface.triangles[owners], places).clip(min=0)
        return np.asarray(np.einsum("ij,ijk->ik", weights / weights.sum(axis=1, keepdims=True), values[owners]))


def _wedges(vertices: Indices, values: Floats, step: float) -> Indices:
    """For each corner, the first that has the same vertex and the same value."""
    rows = np.column_stack([vertices, np.round(np.nan_to_num(values) / step)]).astype(np.int64)
    order = np.lexsort(rows.T)
    starts = np.append(True, np.diff(rows[order], axis=0).any(axis=1))
    wedges = np.empty(len(rows), dtype=np.int64)
    wedges[order] = order[starts][np.cumsum(starts) - 1]
    return wedges


def _uv_areas(uvs: Floats) -> Floats:
    first, second, third = uvs.reshape(-1, 3, 2).transpose(1, 2, 0).astype(np.float64)
    return np.asarray((second - first)[0] * (third - first)[1] - (second - first)[1] * (third - first)[0])
