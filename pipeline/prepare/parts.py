"""The meshes of an asset as they pass through the pipeline."""

from dataclasses import dataclass, field

import bpy
import numpy as np
from mathutils import Matrix

from ...measure.mesh_arrays import Floats, MeshArrays
from ..attributes import Morphs


@dataclass(eq=False)
class Part:
    """`source` is the cleaned mesh with all its detail, and `levels` are its LODs. All are in the space of `node`."""

    name: str
    node: bpy.types.Object
    source: bpy.types.Mesh
    morphs: Morphs
    levels: list[bpy.types.Mesh] = field(default_factory=list)


def triangles_of(mesh: bpy.types.Mesh, matrix: Matrix | None = None) -> Floats:
    """The triangles that a mesh is drawn with, of shape (triangles, 3, 3). A face that is not all finite has none."""
    arrays = MeshArrays.of(mesh, matrix)
    corners = arrays.corner_verts
    if arrays.triangle_count != len(arrays.face_starts):
        corners = np.empty(3 * len(mesh.loop_triangles), dtype=np.int32)
        mesh.loop_triangles.foreach_get("vertices", corners)
    triangles = arrays.positions[corners].reshape(-1, 3, 3).astype(np.float64)
    faces = np.repeat(np.arange(len(arrays.face_starts)), arrays.face_sizes - 2)
    return triangles[~np.isin(faces, faces[~np.isfinite(triangles).all(axis=(1, 2))])]
