"""Convex pieces that together contain a surface: a box, one hull, or several that follow its hollows."""

import heapq
from itertools import combinations, product

import bmesh
import numpy as np

from ...idioms.convex_collider import Faces, Points, convex_collider
from ...measure.corners import diagonal_of, triangle_crosses

Piece = tuple[Points, Faces]
MAX_PIECES = 8
_CELLS = 20
_WORTH_A_PIECE = 0.02  # Of the single hull's volume.
_BOX_FACES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
_DIRECTIONS = np.array([each for each in product((-2, -1, 0, 1, 2), repeat=3) if 1 in np.abs(each)], dtype=np.float64)


def pieces_around(triangles: Points, kind: str) -> list[Piece]:
    if kind == "box":
        return [_box(triangles.reshape(-1, 3))]
    groups = (
        _merged(_cells(triangles)) if kind == "compound" and not _is_convex(triangles) else [triangles.reshape(-1, 3)]
    )
    return [convex_collider(np.unique(points, axis=0)) for points in groups]


def _box(points: Points) -> Piece:
    low, high = points.min(axis=0), points.max(axis=0)
    lacking = np.maximum(0.005 * diagonal_of(points) - (high - low), 0) / 2
    corners = np.array(list(product(*zip(low - lacking, high + lacking, strict=True))))
    return corners, _BOX_FACES[:, (0, 1, 2, 0, 2, 3)].reshape(-1, 3)


def _is_convex(triangles: Points) -> bool:
    """Whether the surface is a hull already, as most small parts are. Cutting it up would take a second each."""
    triangles = triangles - triangles.mean(axis=(0, 1))
    normals = triangle_crosses(triangles)
    distances = (normals * triangles[:, 0]).sum(axis=1)
    reach = distances + 1e-3 * diagonal_of(triangles) * np.linalg.norm(normals, axis=1)
    is_solid = distances.sum() / 6 >= (1 - _WORTH_A_PIECE) * _volume(triangles) > 0
    return bool(is_solid) and all((normals @ point <= reach).all() for point in _outline(triangles))


def _cells(triangles: Points) -> list[Points]:
    """Cut the bulkiest cell in two, again and again. A cut may gain nothing until the next, as in a ring."""
    queue = [(-_volume(triangles), 0, triangles)]
    for turn in range(1, _CELLS):
        cell = queue[0][2]
        few = cell[:: len(cell) // 3000 + 1]
        cuts = [
            (sum(map(_volume, _halves(few, axis, at))) * bias, axis, at) for axis, at, bias in _candidate_cuts(cell)
        ]
        halves = _halves(cell, *min(cuts)[1:])
        if not all(map(len, halves)):
            break
        heapq.heappop(queue)
        for side, half in enumerate(halves):
            heapq.heappush(queue, (-_volume(half), 2 * turn + side, half))
    return [cell.reshape(-1, 3) for _, _, cell in queue]


def _candidate_cuts(triangles: Points) -> list[tuple[int, float, float]]:
    """Each is an axis, a place on it, and a slight bias for the middle of a long axis, which settles ties."""
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    facing = np.abs(triangle_crosses(triangles))
    cuts = []
    for axis in np.flatnonzero(high > low).tolist():
        extent, along = high[axis] - low[axis], triangles[:, :, axis]
        bias = 1.02 - 0.02 * extent / (high - low).max()
        cuts += [(axis, low[axis] + share * extent, bias + 0.02 * abs(share - 0.5)) for share in (0.25, 0.5, 0.75)]
        # The largest flat step, such as the underside of a table.
        inside = np.abs(along[:, 0] - low[axis] - extent / 2) < 0.49 * extent
        if (flat := inside & (np.ptp(along, axis=1) < 1e-5 * extent)).any():
            places, same = np.unique(along[flat, 0], return_inverse=True)
            cuts.append((axis, places[np.bincount(same, facing[flat, axis]).argmax()], 0.98))
    return cuts


def _halves(triangles: Points, axis: int, at: float) -> tuple[Points, Points]:
    """The surface below and above a plane. Triangles that cross it are cut."""
    heights = triangles[:, :, axis] - at
    heights[np.abs(heights) < 1e-6 * diagonal_of(triangles)] = 0
    above, below = (heights > 0).any(axis=1), (heights < 0).any(axis=1)
    # One that lies in the plane belongs to the side that it faces away from.
    upward = triangle_crosses(triangles)[:, axis] > 0
    crossing, level = above & below, ~above & ~below
    whole_below = (below & ~above) | (level & upward)
    cut, heights = triangles[crossing], heights[crossing]
    tip_above = (heights > 0).sum(axis=1) == 1
    first = np.where(tip_above, heights.argmax(axis=1), heights.argmin(axis=1))
    order = np.arange(len(cut))[:, None], (first[:, None] + np.arange(3)) % 3
    (tip, left, right), (tip_height, *others) = cut[order].transpose(1, 0, 2), heights[order].T[:, :, None]
    near, far = (
        tip + (end - tip) * tip_height / (tip_height - height)
        for end, height in zip((left, right), others, strict=True)
    )
    cuts = np.concatenate(
        [np.stack(each, axis=1) for each in ((tip, near, far), (near, left, right), (near, right, far))]
    )
    cuts_above = np.concatenate([tip_above, ~tip_above, ~tip_above])
    return (
        np.concatenate([triangles[whole_below], cuts[~cuts_above]]),
        np.concatenate([triangles[~whole_below & ~crossing], cuts[cuts_above]]),
    )


def _merged(cells: list[Points]) -> list[Points]:
    """Join the two that waste the least room, until few are left and every further join would fill a hollow."""
    groups, outlines = dict(enumerate(cells)), dict(enumerate(map(_outline, cells)))
    volumes = {key: _volume(outline) for key, outline in outlines.items()}
    worth = _WORTH_A_PIECE * _volume(np.concatenate(list(outlines.values())))
    joined: dict[tuple[int, int], float] = {}
    while len(groups) > 1:
        for pair in combinations(groups, 2):
            if pair not in joined:
                joined[pair] = _volume(np.concatenate([outlines[key] for key in pair]))
        waste, pair = min((joined[a, b] - volumes[a] - volumes[b], (a, b)) for a, b in combinations(groups, 2))
        if len(groups) <= MAX_PIECES and waste > worth:
            break
        new = max(groups) + 1
        groups[new], volumes[new] = np.concatenate([groups.pop(key) for key in pair]), joined[pair]
        outlines[new] = _outline(np.concatenate([outlines[key] for key in pair]))
    return list(groups.values())


def _outline(points: Points) -> Points:
    """The outermost points in some hundred directions: enough to tell a hull's volume."""
    points = points.reshape(-1, 3)
    fitted = points / np.maximum(np.ptp(points, axis=0), 1e-30)
    batches = np.array_split(_DIRECTIONS, min(len(points) // 20_000 + 1, len(_DIRECTIONS)))
    return points[np.unique(np.concatenate([(batch @ fitted.T).argmax(axis=1) for batch in batches]))]


def _volume(points: Points) -> float:
    if points.size < 12:
        return 0.0
    bm = bmesh.new()
    try:
        outline = _outline(points)
        bmesh.ops.convex_hull(bm, input=[bm.verts.new(point) for point in (outline - outline.mean(axis=0)).tolist()])
        return float(bm.calc_volume())
    finally:
        bm.free()
