"""Proving that two scenes look the same from every side, which takes far less time than drawing them."""

from collections.abc import Hashable

import numpy as np

from ...measure.mesh_arrays import Floats
from ...measure.winding_numbers import ranges
from .scene import Input, Material, Primitive, Scene

# What single precision and Blender's way of storing them may change. A place is in parts of the diagonal.
_PLACE, _NORMAL, _UV, _COLOUR = 2e-5, 0.02, 1e-5, 0.005
_ASKEW = np.array([0.5377, 0.3188, 0.1435])  # No row of a model's triangles lies across it. Its sum is 1.
_MOST_PAIRS = 50  # For each triangle. Beyond it, drawing is faster.


def look_the_same(before: Scene, after: Scene, diagonal: float) -> bool:
    """Whether each triangle of either has a twin in the other, with the same corners, winding and material."""
    first, second = (_by_material(scene, diagonal) for scene in (before, after))
    return first.keys() == second.keys() and all(_are_twins(first[key], second[key]) for key in first)


def _by_material(scene: Scene, diagonal: float) -> dict[Hashable, Floats]:
    """For each corner of each triangle its place, and all else that shades it, each in units of its tolerance."""
    groups: dict[Hashable, list[Floats]] = {}
    blended: set[Hashable] = set()
    for primitive in scene.primitives:
        corners = scene.points[primitive.faces].astype(np.float64) / (_PLACE * diagonal)
        sides = corners[:, (1, 2, 0)] - corners
        has_area = np.cross(sides[:, 0], sides[:, 1]).any(axis=1)
        key = _look(primitive.material), tuple(sorted(_uv_maps(primitive)))
        groups.setdefault(key, []).append(np.concatenate([corners, *_shading(primitive)], axis=2)[has_area])
        if "Alpha" in primitive.material.inputs:
            blended.add(key)
    # What is see-through is more solid where it is there twice.
    joined = {key: np.concatenate(each) for key, each in groups.items()}
    return {(key, len(each) * (key in blended)): each for key, each in joined.items()}


def _uv_maps(primitive: Primitive) -> set[str]:
    return {each.texture.uv_map for each in primitive.material.inputs.values() if each.texture} & primitive.uvs.keys()


def _shading(primitive: Primitive) -> list[Floats]:
    layers = sorted({layer for each in primitive.material.inputs.values() for layer, _ in each.paint})
    white = np.ones((len(primitive.faces), 3, 4))
    return [
        primitive.normals / _NORMAL,
        *(primitive.uvs[name] / _UV for name in sorted(_uv_maps(primitive))),
        *(primitive.colours.get(name, white) / _COLOUR for name in layers),
    ]


def _look(material: Material) -> Hashable:
    def fed(given: Input) -> Hashable:
        texture = given.texture
        mapped = texture and (
            texture.pixels,
            texture.is_srgb,
            texture.uv_map,
            _rounded(texture.transform),
            texture.wrap,
        )
        return _rounded(given.factor), mapped, given.channels, given.paint

    inputs = frozenset((name, fed(each)) for name, each in material.inputs.items())
    return inputs, material.double_sided, material.cutoff and _rounded(material.cutoff)


def _rounded(values: Floats | float) -> tuple[float, ...]:
    return tuple(np.round(values, 5).ravel().tolist())


def _are_twins(first: Floats, second: Floats) -> bool:
    """Twins have their middles at one height along any direction, so only neighbours in that order are compared."""
    heights, others = (each[:, :, :3].mean(axis=1) @ _ASKEW for each in (first, second))
    order = np.argsort(others)
    starts, stops = np.searchsorted(others[order], [heights - 1, heights + 1])
    if (stops - starts).sum() > _MOST_PAIRS * len(first):
        return False
    found, their_found = np.zeros(len(first), dtype=bool), np.zeros(len(second), dtype=bool)
    for own, places in ranges(starts, stops):
        theirs = order[places]
        for turn in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
            near = np.flatnonzero((np.abs(first[own, 0, :3] - second[theirs, turn[0], :3]) <= 1).all(axis=1))
            near = near[(np.abs(first[own[near]] - second[theirs[near][:, None], turn]) <= 1).all(axis=(1, 2))]
            found[own[near]] = their_found[theirs[near]] = True
    return bool(found.all() and their_found.all())
