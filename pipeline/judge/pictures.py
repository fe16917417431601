"""Comparing two pictures, for each material of each part."""

import base64
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...measure.mesh_arrays import Floats, Indices
from .. import raster
from .drawing import EYES, PIXELS, SIZE, Picture
from .scene import Scene

_WEIGHTS = np.array([1, 1, 1, 1, 0.3, 0.3], dtype=np.float32)  # Metal and gloss change a look less than colour does.
_BLOCK = 4  # Within this many pixels a pattern may slide, as it does under a texture's filter.
_MOST_SLIDE = SIZE // 8
_PATCH = 16
_PATCH_SHARE = 0.35  # A patch counts for this much of a whole part.
_LEAST_PIXELS = 12
_HOLE_DEPTH = 1.5  # In pixels.
# In radians. Less is lost in a normal map's bytes; with more, two pixels show different sides of an edge.
_LEAST_TILT, _MOST_TILT = 0.02, 0.7
_Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Worst:
    value: float = 0.0
    name: str = ""


class Comparison:
    """`slide` is how many pixels decimation may have moved outlines by. With any, only what both cover is compared."""

    def __init__(self, scene: Scene, before: Picture, after: Picture, slide: int, back_faces: bool) -> None:
        self._before, self._after, self._slide = before, after, min(slide, _MOST_SLIDE)
        labels = [f"{each.part} ({each.material.name})" for each in scene.primitives]
        self._names, numbers = np.unique([*labels, "the space around the model"], return_inverse=True)
        self._groups = numbers[before.owners]
        self._covered = before.owners >= 0
        # Where the input shows a back that the format cannot. That is a note, and nothing can be compared there.
        self._backs = before.is_back & (not back_faces)
        self._moved = ~_as_deep(before.depths, after.depths)
        self._lost = self._covered & ~self._backs & (after.depths > before.depths + _HOLE_DEPTH)
        self._lost &= _as_deep(after.culled_depths, before.depths)
        # Rounding alone moves an outline into the pixel beside it, so the space counts from the one after.
        self._compared = (self._covered | ((after.owners >= 0) & _inner(self._groups))) & ~self._backs
        if slide:
            inner = _inner(self._groups) & _inner(after.owners) & self._covered
            self._compared &= inner & ~self._moved
            self._lost &= _inner(self._groups)
        self._at = np.flatnonzero(self._compared)
        # A row for each channel, and a column for each pixel that is compared.
        self._values = [
            np.ascontiguousarray((each.values.take(self._at, axis=0) * _WEIGHTS).T) for each in (before, after)
        ]
        self._gaps = self._values[0] - self._values[1]

    def colour(self) -> Worst:
        """The mean gap in sRGB of the part that differs most, or a share of that of the worst patch of one."""
        _, first, blocks = np.unique(self._cells(self._at, _BLOCK), return_index=True, return_inverse=True)
        at, counts, gaps = self._at[first], np.bincount(blocks), _widest_sums(blocks, self._gaps)
        whole = self._worst(self._groups[at], at, gaps, counts, _LEAST_PIXELS)
        if self._slide:
            gaps = _widest_sums(blocks, self._gaps_after_sliding())
        patch = self._worst(self._cells(at, _PATCH), at, _PATCH_SHARE * gaps, counts, _PATCH**2 // 3)
        return max(whole, patch, key=lambda each: each.value)

    def holes(self) -> Worst:
        """Of the part that has the most, the share that is seen through because its faces now face away."""
        if not self._lost.any():
            return Worst()
        at = np.flatnonzero(self._covered)
        lost = self._lost[at].astype(np.float64)
        whole = self._worst(self._groups[at], at, lost, np.ones(len(at)), 4 * _LEAST_PIXELS)
        patch = self._worst(self._cells(at, _PATCH), at, _PATCH_SHARE * lost, np.ones(len(at)), _PATCH**2 // 3)
        return max(whole, patch, key=lambda each: each.value)

    def unseen_backs(self) -> Worst:
        """The share of the model that only double-sided drawing shows, and the part that has the most of it."""
        gone = self._backs & self._moved
        most = np.bincount(self._groups[gone], minlength=1).argmax()
        return Worst(float(gone.sum() / max(self._covered.sum(), 1)), str(self._names[most]))

    def detail_kept(self) -> float | None:
        """How much of the tilt that the mesh's normals lost, the output's normal map gives back: 0 none, 1 all.

        It is the median along the lost tilt, so bumps that the material had anyway count for nothing.
        None if no loss can be seen.
        """
        at = self._compared & self._covered & ~self._moved
        lost = self._before.normals[at] - self._after.normals[at]
        given = self._after.mapped[at] - self._after.normals[at]
        sizes = np.linalg.norm(lost, axis=1)
        seen = (sizes > _LEAST_TILT) & (sizes < _MOST_TILT)
        if seen.sum() < _LEAST_PIXELS:
            return None
        return round(float(np.median((lost * given)[seen].sum(axis=1) / sizes[seen] ** 2)), 3)

    def sheets(self) -> dict[str, str]:
        """Before, after and their difference, each a PNG in base64 with a tile for each view."""
        widest = np.bincount(self._at, np.abs(self._gaps).max(axis=0), PIXELS)
        heat = np.maximum(widest * 4, self._lost).clip(0, 1)[:, None]
        grey = 0.1 + 0.25 * self._before.values[:, :3].mean(axis=1, keepdims=True) * self._covered[:, None]
        difference = grey * (1 - heat) + heat * (1, 0.25, 0.1)
        shown = {"before": self._before.values[:, :3], "after": self._after.values[:, :3], "difference": difference}
        return {name: base64.b64encode(raster.png(tiled(each))).decode() for name, each in shown.items()}

    def _gaps_after_sliding(self) -> Floats:
        """Decimation moves the border between two colours. What is left is what neither picture has near by."""
        left = np.zeros_like(self._gaps)
        for channel in np.flatnonzero(self._gaps.any(axis=1)):
            before, after = (each[channel] for each in self._values)
            lost = before - before.clip(*_range_near(after, self._at, self._slide))
            new = after.clip(*_range_near(before, self._at, self._slide)) - after
            left[channel] = np.where(np.abs(lost) > np.abs(new), lost, new)
        return left

    def _cells(self, at: Indices, side: int) -> Indices:
        """A number for each square of pixels, and in it for each group."""
        return np.asarray((at // SIZE // side * SIZE + at % SIZE // side) * len(self._names) + self._groups[at])

    def _worst(self, cells: Indices, at: Indices, sums: Floats, counts: Floats | Indices, least: int) -> Worst:
        """A cell with fewer pixels than `least` is taken to have that many, so that a stray one says little."""
        if not len(cells):
            return Worst()
        _, first, inverse = np.unique(cells, return_index=True, return_inverse=True)
        means = np.bincount(inverse, sums) / np.maximum(np.bincount(inverse, counts), least)
        return Worst(float(means.max()), str(self._names[self._groups[at[first[means.argmax()]]]]))


def _inner(groups: Indices) -> _Mask:
    """The pixels whose four neighbours are of the same group."""
    return np.logical_and.reduce([groups == np.roll(groups, step) for step in (1, -1, SIZE, -SIZE)])


def _as_deep(depths: Floats, others: Floats) -> _Mask:
    return (depths <= others + _HOLE_DEPTH) & (others <= depths + _HOLE_DEPTH)


def _widest_sums(blocks: Indices, gaps: Floats) -> Floats:
    """Of each block, the sum of its gaps in the channel that differs most."""
    return np.asarray(np.abs([np.bincount(blocks, channel) for channel in gaps]).max(axis=0))


def _range_near(values: Floats, at: Indices, reach: int) -> tuple[Floats, Floats]:
    """The lowest and the highest of these pixels' values within `reach` of each."""
    lowest = np.full((2, PIXELS), np.inf, dtype=np.float32)
    lowest[:, at] = values, -values
    while reach:
        stride, reach = reach - reach // 2, reach // 2
        for step in (stride, -stride, stride * SIZE, -stride * SIZE):
            np.minimum(lowest, np.roll(lowest, step, axis=1), out=lowest)
    return lowest[0, at], -lowest[1, at]


def tiled(colours: Floats) -> NDArray[np.uint8]:
    assert len(colours) == PIXELS
    tiles = (colours * 255).round().astype(np.uint8).reshape(2, len(EYES) // 2, SIZE, SIZE, 3)
    return tiles.swapaxes(1, 2).reshape(2 * SIZE, -1, 3)
