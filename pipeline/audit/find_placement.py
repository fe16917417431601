"""The finders for scale, origin, and what lies inside what."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...measure.mesh_arrays import Floats, Indices
from ...measure.winding_numbers import winding_numbers
from .asset import Asset
from .burial import enclosed
from .subject import Hit, Hits, Subject, moved


def unapplied_scale(asset: Asset) -> Hits:
    """An inherited scale is reported once, where it is set.

    Copies of one mesh are let be: scale is how they differ, and it cannot be applied.
    """
    scaled = {}
    for obj, subject in asset.subject_of.items():
        scale = _world_scale(obj)
        if len(subject.matrices) == 1 and not any(_is_near(scale, unit) for unit in (1.0, asset.source.unit)):
            while obj.parent in asset.roles and _is_near(np.sort(_world_scale(obj.parent)), np.sort(scale)):
                obj = obj.parent
            scaled[obj] = Hit(1, detail=" x ".join(f"{each:.4g}" for each in _world_scale(obj)))
    yield from scaled.items()


def _world_scale(obj: Any) -> Floats:
    return np.asarray(np.linalg.norm(np.array(obj.matrix_world)[:3, :3], axis=0))


def _is_near(scale: Floats, other: Floats | float) -> bool:
    return bool(np.allclose(scale, other, rtol=1e-4, atol=0))


def negative_scale(asset: Asset) -> Hits:
    for obj in asset.subject_of:
        if obj.matrix_world.is_negative:
            yield obj, Hit(1)


def implausible_scale(asset: Asset) -> Hits:
    limits, longest = asset.profile.limits, float(asset.size.max())
    if asset.placed[0] and not limits.min_size <= longest <= limits.max_size:
        yield None, Hit(1, detail=f"{longest:.4g} m long, not {limits.min_size:g} to {limits.max_size:g} m")


def wanted_origin(box: Floats, rule: str) -> Floats:
    middle: Floats = box.mean(axis=0)
    return middle if rule == "centre" else np.array([middle[0], middle[1], box[0, 2]])


def origin(asset: Asset) -> Hits:
    rule = asset.profile.limits.origin
    boxes = {None: asset.box} if asset.source.own_pivot and asset.placed[0] else asset.root_boxes
    for root, box in boxes.items():
        pivot = np.zeros(3) if root is None else np.array(root.matrix_world.translation)
        wanted = pivot.clip(*box) if rule == "near" else wanted_origin(box, rule)
        distance = float(np.linalg.norm(pivot - wanted))
        if distance > (0.1 if rule == "near" else 0.01) * np.linalg.norm(box[1] - box[0]):
            place = "outside the model" if rule == "near" else f"from the model's {rule}"
            yield root, Hit(1, detail=f"{distance:.3g} m {place}")


def buried_shells(asset: Asset) -> Hits:
    for subject in asset.subjects:
        if subject.role.kind == "render" and len(subject.mesh.polygons):
            buried = np.full(len(subject.closed_shells), _is_inside_another(asset, subject))
            if not buried.any() and subject.buried_shells.any():
                buried[enclosed(*_shells(subject, subject.buried_shells), *_shells(subject, subject.hiding_shells))] = (
                    True
                )
            yield subject, subject.shell_hit(buried)


def _shells(subject: Subject, chosen: NDArray[np.bool_], matrix: Floats | None = None) -> tuple[Floats, Indices]:
    """The triangles of these shells, and the shell of each."""
    mesh = subject.welded
    owners = subject.shells[mesh.fan_faces]
    positions = mesh.positions if matrix is None else moved(mesh.positions, matrix)
    return positions[mesh.fan_triangles[chosen[owners]]], owners[chosen[owners]]


def _is_inside_another(asset: Asset, subject: Subject) -> bool:
    copies, boxes = asset.placed
    if len(copies) < 2 or len(subject.matrices) > 1 or subject not in asset.drawn:
        return False
    low, high = subject.world_boxes[0]
    for around in np.flatnonzero(((boxes[:, 0] < low) & (boxes[:, 1] > high)).all(axis=1)):
        outer, index = copies[around]
        if outer.hiding_shells.any() and np.isfinite(outer.welded.positions).all():
            surface, owners = _shells(outer, outer.hiding_shells, outer.matrices[index])
            points = moved(subject.finite_positions, subject.matrices[0])
            # A few points settle nearly every case.
            if all(winding_numbers(surface, some).all() for some in (points[:: len(points) // 8 + 1], points)):
                every = np.ones_like(subject.closed_shells)
                if len(enclosed(*_shells(subject, every, subject.matrices[0]), surface, owners)) == len(every):
                    return True
    return False
