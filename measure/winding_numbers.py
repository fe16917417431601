"""Which points a closed surface encloses."""

import math
from collections.abc import Iterator

import numpy as np

from .mesh_arrays import Floats, Indices

# A shear, so that rays along Z graze no edge of a model that is built along the axes. It keeps the handedness.
_SKEW = np.array([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [math.sqrt(2) / 37, math.pi / 59, 1.0]])
_BATCH = 1 << 18


def winding_numbers(triangles: Floats, points: Floats) -> Indices:
    """1 for a point inside closed triangles of shape (n, 3, 3), 0 outside, and -1 inside if they face inward.

    A ray goes up from each point. The points are sorted into a grid, so a triangle meets only those near it.
    """
    numbers = np.zeros(len(points), dtype=np.int64)
    if not len(points):
        return numbers
    triangles, points = (triangles.reshape(-1, 3) @ _SKEW).reshape(-1, 3, 3), points @ _SKEW
    start, end = points[:, :2].min(axis=0), points[:, :2].max(axis=0)
    flat = triangles[:, :, :2].transpose(1, 0, 2)
    low, high = np.minimum(np.minimum(flat[0], flat[1]), flat[2]), np.maximum(np.maximum(flat[0], flat[1]), flat[2])
    near = np.flatnonzero(((high >= start) & (low <= end)).all(axis=1))
    side = math.isqrt(len(points))

    def cells_of(places: Floats) -> Indices:
        scaled: Floats = (places - start) / np.where(end > start, end - start, 1.0) * side
        return np.clip(scaled, 0, side - 1).astype(np.int64)

    keys = cells_of(points[:, :2]) @ (side, 1)
    order = np.argsort(keys)
    cell_starts = np.searchsorted(keys[order], np.arange(side * side + 1))
    first, last = cells_of(low[near]), cells_of(high[near])
    for owners, rows in ranges(first[:, 0], last[:, 0] + 1):
        spans = cell_starts[rows * side + first[owners, 1]], cell_starts[rows * side + last[owners, 1] + 1]
        for span, places in ranges(*spans):
            tested = order[places]
            crossings = _crossings(triangles[near[owners[span]]] - points[tested, None])
            np.add.at(numbers, tested[crossings != 0], crossings[crossings != 0])
    return numbers


def _crossings(triangles: Floats) -> Indices:
    """1 where the ray up from the origin leaves through a triangle, -1 where it enters, and else 0."""
    x, y, z = triangles.transpose(2, 1, 0)
    ahead, behind = [1, 2, 0], [2, 0, 1]
    weights = x[ahead] * y[behind] - y[ahead] * x[behind]
    # A ray exactly through an edge belongs to the triangle on one side of it only.
    ties = np.where(y[ahead] != y[behind], y[ahead] - y[behind], x[behind] - x[ahead])
    sides = np.sign(np.where(weights != 0, weights, ties)).sum(axis=0).astype(np.int64)
    return np.where((np.abs(sides) == 3) & ((weights * z).sum(axis=0) * sides > 0), sides // 3, 0)


def ranges(starts: Indices, stops: Indices) -> Iterator[tuple[Indices, Indices]]:
    """Every number of every range, beside the index of its range, in batches that bound the memory."""
    ends = np.cumsum(stops - starts)
    total = int(ends[-1]) if len(ends) else 0
    for begin in range(0, total, _BATCH):
        end = min(begin + _BATCH, total)
        first, last = np.searchsorted(ends, [begin, end - 1], side="right")
        own = slice(first, last + 1)
        counts = np.diff(np.minimum(ends[own], end), prepend=begin)
        numbers = np.repeat(stops[own] - ends[own], counts) + np.arange(begin, end)
        yield np.repeat(np.arange(first, last + 1), counts), numbers.astype(np.intp, copy=False)
