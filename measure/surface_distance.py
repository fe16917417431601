"""How far two triangle surfaces lie from each other."""

import numpy as np
from mathutils.bvhtree import BVHTree

from .corners import triangle_crosses
from .mesh_arrays import Floats, Indices


class Surface:
    """Triangles of shape (triangles, 3, 3), ready to be sampled and searched."""

    def __init__(self, triangles: Floats) -> None:
        self.triangles = np.asarray(triangles, dtype=np.float64)
        points = self.triangles.reshape(-1, 3)
        self.diagonal = float(np.linalg.norm(np.ptp(points, axis=0)))
        first, second, third = self.triangles.transpose(1, 0, 2)
        self._areas_so_far = np.cumsum(np.linalg.norm(np.cross(second - first, third - first), axis=1)) / 2
        self.area = float(self._areas_so_far[-1])
        # The tree works in single precision and has fixed tolerances, so it holds the surface at a known size.
        self._centre, self._scale = points.mean(axis=0), 100 / (self.diagonal or 1.0)
        corners = np.arange(len(points)).reshape(-1, 3)
        self._tree = BVHTree.FromPolygons(self._fitted(points), corners.tolist(), all_triangles=True)

    def samples(self, count: int) -> tuple[Floats, Indices, Floats]:
        """Points spread evenly by area, the same each time, with their triangles and barycentric weights."""
        owners = np.searchsorted(self._areas_so_far, (np.arange(count) + 0.5) / count * self.area)
        weights = np.random.default_rng(0).dirichlet((1, 1, 1), count)
        return np.einsum("ij,ijk->ik", weights, self.triangles[owners]), owners, weights

    def nearest(self, points: Floats) -> tuple[Floats, Indices]:
        """For each point, the nearest place on the surface and its triangle."""
        found = list(map(self._tree.find_nearest, self._fitted(points)))
        places = np.array([each[0][:] for each in found]) / self._scale + self._centre
        return places, np.array([each[2] for each in found])

    def distances(self, points: Floats) -> Floats:
        return np.array([self._tree.find_nearest(point)[3] for point in self._fitted(points)]) / self._scale

    def is_hit(self, start: Floats, direction: Floats) -> bool:
        """Whether a ray meets the surface, from either side."""
        return self._tree.ray_cast(self._fitted(start), direction.tolist())[0] is not None

    def _fitted(self, points: Floats) -> list[list[float]]:
        return list(((points - self._centre) * self._scale).tolist())


def barycentric(triangles: Floats, points: Floats) -> Floats:
    """The weights of each triangle's corners at the foot of its point. Outside the triangle, some are negative."""
    spokes = triangles - points[:, None]
    normals = triangle_crosses(triangles)
    weights = np.einsum("ijk,ik->ij", np.cross(spokes[:, (1, 2, 0)], spokes[:, (2, 0, 1)]), normals)
    weights[~(weights.sum(axis=1) > 0)] = 1  # A triangle of no area.
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def surface_error(first: Surface, second: Surface, samples: int) -> tuple[float, float]:
    """The greatest (Hausdorff) and the mean distance, from this many samples each way."""
    distances = np.append(second.distances(first.samples(samples)[0]), first.distances(second.samples(samples)[0]))
    return float(distances.max()), float(distances.mean())
