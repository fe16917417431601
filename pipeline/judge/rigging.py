"""Comparing what moves a model: its joints, morph targets and rest weights.

Decimation leaves these nearly as they were, so they can be held far closer than the surface that they move.
"""

from collections.abc import Collection, Sequence

import numpy as np

from ...measure.mesh_arrays import Floats
from .pictures import Worst
from .scene import REST, Moment, Scene

_LEVER = 0.05  # Of the model's size: how far from a joint its turn is measured.


def stray_joint(before: Scene, after: Scene, diagonal: float) -> Worst:
    """Of those that both name, the one that is ever furthest from its place, in percent of the posed model's size.

    A part's pivot may be moved, so only its turn counts. That shows even in a wheel, which keeps its shape.
    """
    names = sorted(before.joints.keys() & after.joints.keys())
    moments = [each for each in before.poses if each.morph < 0 and each in after.poses]
    if not names or not moments:
        return Worst()
    rows = (np.array([scene.joints[name] for name in names])[:, None] + np.arange(3) for scene in (before, after))
    old, new = (
        np.array([side.poses[each][own] for each in moments]) for side, own in zip((before, after), rows, strict=True)
    )
    sizes = np.maximum([np.linalg.norm(np.ptp(before.boxes[each], axis=0)) for each in moments], diagonal)
    shifts = np.linalg.norm((new - old)[:, :, 0], axis=2) / sizes[:, None] * [not each.is_pivot for each in names]
    turns = np.linalg.norm((new - old)[:, :, 1:] - (new - old)[:, :, :1], axis=3).max(axis=2)
    # A joint that is scaled to nothing, to hide a part, points nowhere.
    spans = (np.linalg.norm(each[:, :, 1:] - each[:, :, :1], axis=3).min(axis=2) for each in (old, new))
    gaps = np.nan_to_num(np.maximum(shifts, _LEVER * turns * (np.minimum(*spans) > 0.5)), nan=1)
    moment, joint = np.unravel_index(gaps.argmax(), gaps.shape)
    name, is_pivot = names[joint]
    return Worst(100 * float(gaps.max()), f"The {'pivot of' if is_pivot else 'joint'} {name} at {moments[moment]}")


def changed_morph(before: Scene, after: Scene, moments: Sequence[Moment], least: float, least_lost: float) -> Worst:
    """How far a part's morph targets move it at these moments: the greatest change, as a share of the larger.

    A length of `least` may be gained, and `least_lost` may go, before it counts.
    """
    parts, worst = shared_parts(before, after), Worst()
    given, made = (_reaches(scene, parts, moments) for scene in (before, after))
    for part, old in given.items():
        new = made[part]
        counts = (new - old > least) | (old - new > least_lost)
        changes = counts * np.abs(new - old) / np.maximum(np.maximum(old, new), 1e-30)
        if changes.max() > worst.value:
            moment = moments[int(changes.argmax())]
            worst = Worst(float(changes.max()), part if moment.morph < 0 else f"{part}, {moment}")
    return worst


def shared_parts(before: Scene, after: Scene) -> list[str]:
    first, second = ({each.base for each in scene.primitives} for scene in (before, after))
    return sorted(first & second)


def group_of(part: str, shared: Collection[str]) -> str:
    """Parts that were merged or renamed are judged together."""
    return part if part in shared else "the model"


def _reaches(scene: Scene, parts: list[str], moments: Sequence[Moment]) -> dict[str, Floats]:
    """For each group and moment, how far the vertex has gone from rest that has gone furthest."""
    moves = np.nan_to_num([np.linalg.norm(scene.poses[each] - scene.poses[REST], axis=1) for each in moments])
    found: dict[str, Floats] = {group_of(part, parts): np.zeros(len(moments)) for part in (*parts, "")}
    for each in scene.primitives:
        used = np.zeros(len(scene.points), dtype=bool)
        used[each.faces] = True
        group = group_of(each.base, parts)
        found[group] = np.maximum(found[group], moves[:, used].max(axis=1, initial=0))
    return found
