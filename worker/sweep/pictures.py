"""A mesh before and after a change, side by side, as wires. Those that only one side has are orange."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...api_record.silent_changes import SilentChange
from ..compare.meshes import Geometry
from .differences import Result, geometries

_SIDE = 320
_VIEW = np.array([[0.87, -0.17], [0.5, 0.3], [0.0, 0.94]])  # From the front right, and a little above.
_SHARED, _OWN = (0.55, 0.57, 0.6, 1), (0.92, 0.42, 0.05, 1)


def draw(change: SilentChange, results: Sequence[Result], path: Path) -> None:
    uv_map = re.match(r'UV map "[^"]*"', change.path)
    meshes = geometries(change.path[change.path.rindex('mesh "') :], *results)
    wires = [_wires(each, uv_map[0] if uv_map else "") for each in meshes if each]
    points = np.vstack([*(each.reshape(-1, 2) for each in wires), np.zeros((1, 2))])
    low, high = points.min(axis=0), points.max(axis=0)
    scale = 0.94 * _SIDE / max(float((high - low).max()), 1e-6)
    drawn = [(each - (low + high) / 2) * scale + _SIDE / 2 for each in wires]
    keys = [[frozenset(map(tuple, wire)) for wire in np.round(each * 8).tolist()] for each in drawn]
    canvas, shared = np.zeros((_SIDE, 2 * _SIDE, 4), np.float32), set(keys[0]) & set(keys[1])
    along = np.linspace(0, 1, _SIDE)[:, None, None]
    for side, (ends, own_keys) in enumerate(zip(drawn, keys, strict=True)):
        is_shared = np.array([key in shared for key in own_keys], bool)
        for chosen, colour in ((ends[is_shared], _SHARED), (ends[~is_shared], _OWN)):
            x, y = (chosen[:, 0] * (1 - along) + chosen[:, 1] * along).reshape(-1, 2).astype(int).T
            canvas[y, x + side * _SIDE] = colour
    image = bpy.data.images.new("Change", 2 * _SIDE, _SIDE, alpha=True)
    image.pixels.foreach_set(canvas.ravel())
    image.save(filepath=str(path), quality=100)


def _wires(mesh: Geometry, uv_map: str) -> NDArray[Any]:
    """The two ends of each, on the page."""
    arrays = {name: each.array for name, each in mesh.arrays.items()}
    if uv_map in arrays:
        corners, starts = np.nan_to_num(arrays[uv_map]), arrays["first corner"][:, 0]
        following = np.arange(1, len(corners) + 1)
        following[np.roll(starts, -1) - 1] = starts
        return np.stack([corners, corners[following]], axis=1)
    if uv_map or "ends" not in arrays:
        return np.zeros((0, 2, 2))
    return np.asarray((np.nan_to_num(arrays["position"]) @ _VIEW)[arrays["ends"]])
