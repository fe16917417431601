"""Triangles given by their corners alone, in the shape (triangles, 3, 3). It needs no Blender."""

import numpy as np

from .mesh_arrays import Floats


def triangle_crosses(triangles: Floats) -> Floats:
    """Each one's normal, as long as twice its area."""
    return np.asarray(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]))


def diagonal_of(points: Floats) -> float:
    return float(np.linalg.norm(np.ptp(points.reshape(-1, 3), axis=0))) if points.size else 0.0
