"""A mesh as numpy arrays: the form that every topological and geometric measure takes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.errors import UsageError

Indices = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]


@dataclass(frozen=True, eq=False)
class MeshArrays:
    """Blender's own layout, so that an index found here selects the same element there.

    A face is the run of corners from its start to the next face's. A corner's edge leads to the face's next corner.
    """

    positions: Floats  # (vertices, 3)
    edges: Indices  # (edges, 2)
    corner_verts: Indices
    corner_edges: Indices
    face_starts: Indices

    @classmethod
    def of(cls, mesh: Any, matrix: ArrayLike | None = None) -> "MeshArrays":
        """A copy of a `bpy.types.Mesh`, moved by a 4 x 4 matrix such as `obj.matrix_world`.

        In Edit Mode a mesh holds what it had on entering, until `obj.update_from_editmode()`.
        """
        if len(mesh.loops) == 3 * len(mesh.polygons):  # `loop_start` takes longer to read than all the rest.
            starts = np.arange(0, len(mesh.loops), 3, dtype=np.int32)
        else:
            starts = np.empty(len(mesh.polygons), dtype=np.int32)
            mesh.polygons.foreach_get("loop_start", starts)
        arrays = cls(
            _read(mesh, "position", mesh.vertices, "co", np.float32, 3).reshape(-1, 3),
            _read(mesh, ".edge_verts", mesh.edges, "vertices", np.int32, 2).reshape(-1, 2),
            _read(mesh, ".corner_vert", mesh.loops, "vertex_index", np.int32, 1),
            _read(mesh, ".corner_edge", mesh.loops, "edge_index", np.int32, 1),
            starts,
        )
        return arrays if matrix is None else arrays.transformed(matrix)

    @classmethod
    def from_triangles(cls, positions: ArrayLike, triangles: ArrayLike | None = None) -> "MeshArrays":
        """From a file's vertices and index triples. Without indices, every three positions are a triangle."""
        points = np.asarray(positions).reshape(-1, 3)
        corners = np.arange(len(points)) if triangles is None else np.asarray(triangles).ravel()
        if len(corners) % 3:
            raise UsageError(f"{len(corners)} corners do not make whole triangles")
        return cls.from_faces(points, corners, np.full(len(corners) // 3, 3))

    @classmethod
    def from_faces(cls, positions: ArrayLike, corner_verts: ArrayLike, face_sizes: ArrayLike) -> "MeshArrays":
        """From the vertex indices of all faces in one flat list, and the number of corners of each."""
        points = np.asarray(positions).reshape(-1, 3)
        corners, sizes = np.asarray(corner_verts, dtype=np.int64), np.asarray(face_sizes, dtype=np.int64)
        if (sizes < 3).any() or sizes.sum() != len(corners):
            raise UsageError(f"the sizes of the faces must each be 3 or more, and total the {len(corners)} corners")
        if len(wrong := corners[(corners < 0) | (corners >= len(points))]):
            raise UsageError(f"a face uses vertex {wrong[0]}, but there are {len(points)} vertices")
        starts = np.cumsum(sizes) - sizes
        ahead = corners[_next_corners(starts, len(corners))]
        keys = np.minimum(corners, ahead) * len(points) + np.maximum(corners, ahead)
        edge_keys, corner_edges = np.unique(keys, return_inverse=True)
        edges = np.stack(np.divmod(edge_keys, max(len(points), 1)), axis=1)
        points = points if points.dtype.kind == "f" else points.astype(np.float64)
        return cls(points, *(indices.astype(np.int32) for indices in (edges, corners, corner_edges, starts)))

    def transformed(self, matrix: ArrayLike) -> "MeshArrays":
        """Under a mirroring matrix the faces are wound back, as renderers do, so that outward stays outward."""
        rows = np.array(matrix, dtype=np.float64)
        with np.errstate(invalid="ignore"):
            moved = replace(self, positions=self.positions @ rows[:3, :3].T + rows[:3, 3])
            if not np.linalg.det(rows[:3, :3]) < 0:
                return moved
        backwards = (2 * self.face_starts + self.face_sizes - 1)[self.corner_faces] - np.arange(self.corner_count)
        verts = self.corner_verts[self.next_corners[backwards]]
        return replace(moved, corner_verts=verts, corner_edges=self.corner_edges[backwards])

    @property
    def counts(self) -> tuple[int, int, int]:
        """Vertices, edges and faces."""
        return len(self.positions), len(self.edges), len(self.face_starts)

    @property
    def corner_count(self) -> int:
        return len(self.corner_verts)

    @property
    def triangle_count(self) -> int:
        """How many triangles the faces come to."""
        return self.corner_count - 2 * len(self.face_starts)

    @cached_property
    def face_sizes(self) -> Indices:
        return np.diff(self.face_starts, append=np.int32(self.corner_count))

    @cached_property
    def corner_faces(self) -> Indices:
        return np.repeat(np.arange(len(self.face_starts), dtype=np.int32), self.face_sizes)

    @cached_property
    def next_corners(self) -> Indices:
        """For each corner, the next one round its face."""
        return _next_corners(self.face_starts, self.corner_count)

    @cached_property
    def faces_per_edge(self) -> Indices:
        return np.bincount(self.corner_edges, minlength=len(self.edges))

    @cached_property
    def fan_triangles(self) -> Indices:
        """Vertex triples that fan out from each face's first corner, face after face.

        Right for signed sums such as area and volume. On a concave face they reach outside it: not for drawing.
        """
        if self.triangle_count == len(self.face_starts):
            return self.corner_verts.reshape(-1, 3)
        second = np.arange(self.triangle_count) + 2 * self.fan_faces + 1
        return self.corner_verts[np.stack([self.face_starts[self.fan_faces], second, second + 1], axis=1)]

    @cached_property
    def fan_faces(self) -> Indices:
        """The face of each of `fan_triangles`."""
        return np.repeat(np.arange(len(self.face_starts), dtype=np.int32), self.face_sizes - 2)


def _next_corners(starts: Indices, count: int) -> Indices:
    following = np.arange(1, count + 1, dtype=np.int32)
    if count:
        following[np.roll(starts, -1) - 1] = starts  # The first face starts at 0, so the last ends at -1.
    return following


def _read(mesh: Any, attribute: str, elements: Any, field: str, kind: type, width: int) -> NDArray[Any]:
    values: NDArray[Any] = np.empty(len(elements) * width, dtype=kind)
    # An attribute is copied as one block, up to 300 times faster. It is missing or hollow if empty or in Edit Mode.
    stored = mesh.attributes.get(attribute)
    if stored is not None and len(stored.data) == len(elements):
        stored.data.foreach_get("vector" if width == 3 else "value", values)
    else:
        elements.foreach_get(field, values)
    return values
