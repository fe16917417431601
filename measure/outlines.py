"""Telling a toon outline, a shell that faces inward on purpose, from one that is inside out by mistake."""

import numpy as np

from .corners import diagonal_of, triangle_crosses
from .mesh_arrays import Floats, Indices
from .surface_distance import Surface

_SAMPLES = 48  # Of each shell.
_REACH, _LEAST_REACH = 0.1, 0.02  # Of the shell's diagonal, and of that of all.
_OPPOSED = -0.5  # The cosine between two normals.
_MOST = 0.6


def outline_shells(inward: Floats, shells: Indices, others: Floats) -> Indices:
    """The shells that for the most part lie just outside the `others`, and face them.

    Both are triangles of shape (n, 3, 3). `shells` has the number of each `inward` one.
    """
    finite = np.isfinite(inward).all(axis=(1, 2))
    inward, shells, others = inward[finite], shells[finite], others[np.isfinite(others).all(axis=(1, 2))]
    if not len(inward) or not len(others):
        return np.empty(0, dtype=np.int64)
    least = _LEAST_REACH * diagonal_of(np.concatenate([inward, others]))
    low, high = inward.min(axis=(0, 1)) - least, inward.max(axis=(0, 1)) + least
    others = others[((others.max(axis=1) >= low) & (others.min(axis=1) <= high)).all(axis=1)]
    if not len(others):
        return np.empty(0, dtype=np.int64)
    surface, order, found = Surface(others), np.argsort(shells, kind="stable"), []
    numbers, starts = np.unique(shells[order], return_index=True)
    for number, shell in zip(numbers, np.split(inward[order], starts[1:]), strict=True):
        areas = np.cumsum(np.linalg.norm(triangle_crosses(shell), axis=1))
        faces = shell[np.searchsorted(areas, (np.arange(_SAMPLES) + 0.5) / _SAMPLES * areas[-1])]
        nearest, owners = surface.nearest(faces.mean(axis=1))
        own, theirs, gaps = _normals(faces), _normals(others[owners]), faces.mean(axis=1) - nearest
        is_near = np.linalg.norm(gaps, axis=1) < max(_REACH * diagonal_of(shell), least)
        beside = is_near & ((own * theirs).sum(axis=1) < _OPPOSED)
        # A lining or a cavity lies behind the surface beside it. A coarse outline may dip in here and there.
        if beside.mean() > _MOST and np.median((gaps * theirs).sum(axis=1)[beside]) > 1e-3 * least:
            found.append(number)
    return np.array(found, dtype=np.int64)


def _normals(triangles: Floats) -> Floats:
    vectors = triangle_crosses(triangles.astype(np.float64))
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-300))
