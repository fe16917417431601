"""Comparing where the parts of two scenes are, as they are drawn and at each moment.

Each part is held against the whole of the other scene, so nothing depends on names surviving.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...measure.corners import triangle_crosses
from ...measure.mesh_arrays import Floats, Indices
from ...measure.surface_distance import Surface, barycentric
from .pictures import Worst
from .scene import Moment, Scene

_SAMPLES, _LEAST_SAMPLES = 1500, 12


class Places:
    """Distances are in percent of the input's diagonal."""

    def __init__(self, before: Scene, after: Scene) -> None:
        self._before, self._after = before, after
        self.diagonal = float(np.linalg.norm(np.ptp(before.corners.reshape(-1, 3), axis=0))) or 1.0
        self._ways = [_Samples.of(before, after), _Samples.of(after, before)]

    def at_rest(self, slack: float) -> Worst:
        """The furthest that a part lies from the other scene. Decimation takes off corners, and so gets `slack`
        times the room for the furthest point that it gets for the typical one."""
        found = []
        for way in self._ways:
            for name, own in way.by_part():
                found.append(Worst(float(max(way.gaps[own].max(), slack * np.median(way.gaps[own]))), name))
        worst = max(found, key=lambda each: each.value)
        return Worst(100 * float(worst.value) / self.diagonal, worst.name)

    def in_motion(self, allowed: float) -> tuple[Worst, Moment | None]:
        """How much further a part strays at any moment than twice what it does at rest. A pose that makes the model
        larger has more room in proportion. Below `allowed`, the value is only an upper bound."""
        worst, when = Worst(), None
        for moment in self._before.poses:
            if moment not in self._after.poses:
                continue
            percent = max(self.diagonal, math.dist(*self._before.boxes[moment])) / 100
            for way in self._ways:
                gaps = way.gaps_at(moment, allowed * percent)
                values = np.nan_to_num((way.furthest_of_most(gaps) - 2 * way.furthest) / percent, nan=100, posinf=100)
                if values.max(initial=0) > worst.value:
                    worst, when = Worst(float(values.max()), way.by_part()[values.argmax()][0]), moment
        return worst, when


@dataclass(frozen=True)
class _Samples:
    """Points on every part of one scene, each with the nearest point of the other."""

    own: Scene
    other: Scene
    names: list[str]
    starts: Indices
    faces: Indices
    weights: Floats
    their_faces: Indices
    their_weights: Floats
    gaps: Floats

    @classmethod
    def of(cls, own: Scene, other: Scene) -> "_Samples":
        names, parts = np.unique([each.part for each in own.primitives], return_inverse=True)
        order = np.argsort(parts[own.owners], kind="stable")
        corners = own.corners[order].astype(np.float64)
        areas = np.linalg.norm(triangle_crosses(corners), axis=1)
        totals = np.bincount(parts[own.owners[order]], areas, len(names))
        counts = np.where(totals > 0, _LEAST_SAMPLES + _SAMPLES * totals / (totals.sum() or 1), 0).astype(np.int64)
        starts, part = np.append(0, np.cumsum(counts)), np.repeat(np.arange(len(names)), counts)
        along = (np.cumsum(totals) - totals)[part] + totals[part] * (
            np.arange(len(part)) - starts[part] + 0.5
        ) / counts[part]
        faces = order[np.searchsorted(np.cumsum(areas), along).clip(max=len(order) - 1)]
        weights = np.random.default_rng(0).dirichlet((1, 1, 1), len(faces))
        points = _points(own, own.points, faces, weights)
        nearest, their_faces = Surface(other.corners).nearest(points)
        their_weights = barycentric(other.corners[their_faces].astype(np.float64), nearest).clip(0)
        their_weights /= their_weights.sum(axis=1, keepdims=True)
        gaps = np.linalg.norm(nearest - points, axis=1)
        return cls(own, other, list(names), starts, faces, weights, their_faces, their_weights, gaps)

    def by_part(self) -> list[tuple[str, slice]]:
        spans = zip(self.names, self.starts, self.starts[1:], strict=False)
        return [(str(name), slice(start, end)) for name, start, end in spans if end > start]

    @cached_property
    def _parts(self) -> Indices:
        """Of each point, its number in `by_part`."""
        counts = [own.stop - own.start for _, own in self.by_part()]
        return np.repeat(np.arange(len(counts)), counts)

    @cached_property
    def furthest(self) -> Floats:
        """The widest gap at rest of each of `by_part`."""
        return np.array([self.gaps[own].max() for _, own in self.by_part()])

    def furthest_of_most(self, gaps: Floats) -> Floats:
        """Of each of `by_part`. A few points in a hundred may stray, where a joint's weights were thinned out."""
        bounds, ordered = np.unique(self.starts), gaps[np.lexsort((gaps, self._parts))]
        most = np.interp(bounds[:-1] + 0.97 * (np.diff(bounds) - 1), np.arange(len(gaps)), ordered)
        return np.where(np.isfinite(ordered[bounds[1:] - 1]), most, np.inf)

    def gaps_at(self, moment: Moment, enough: float) -> Floats:
        """Each point's partner mostly stays beside it. Only if not is the posed surface searched."""
        points = _points(self.own, self.own.poses[moment], self.faces, self.weights)
        theirs = self.other.poses[moment]
        gaps = np.linalg.norm(points - _points(self.other, theirs, self.their_faces, self.their_weights), axis=1)
        room = enough + 2 * self.furthest
        doubtful = gaps > np.where(self.furthest_of_most(gaps) > room, room / 2, np.inf)[self._parts]
        if doubtful.any() and np.isfinite(gaps).all():
            gaps[doubtful] = Surface(theirs[self.other.faces]).distances(points[doubtful])
        return np.asarray(gaps)


def _points(scene: Scene, points: Floats, faces: Indices, weights: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ijk->ik", weights, points.take(scene.faces.take(faces, axis=0), axis=0)))
