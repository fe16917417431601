"""Finding the parts that draw nothing. No comparison shows them if the input was read with the same mistake."""

import numpy as np

from ...measure.mesh_arrays import Floats
from .drawing import EYES
from .scene import Primitive, Scene
from .shading import CHANNELS, shade

_SAMPLES = (64, 100_000)  # The first settles nearly all. The second finds a few specks in a cut-out.
_LEAST_ALPHA = 0.5 / 255


def undrawn_parts(scene: Scene) -> list[str]:
    """Those whose alpha is 0 everywhere. A part that others hide is drawn all the same."""
    parts = {each.part for each in scene.primitives if len(each.faces)}
    for count in _SAMPLES:
        for each in scene.primitives:
            if each.part in parts and len(each.faces) and _shows(each, scene.points, count):
                parts.remove(each.part)
    return sorted(parts)


def _shows(primitive: Primitive, points: Floats, count: int) -> bool:
    if "Alpha" not in primitive.material.inputs:
        return True
    faces = np.arange(count) * len(primitive.faces) // count
    weights = np.random.default_rng(0).dirichlet((1, 1, 1), count)
    values, _, _ = shade(primitive, points, faces, weights, np.zeros(count, dtype=bool), EYES[[0] * count])
    return bool(values[:, CHANNELS.index("alpha")].max() > _LEAST_ALPHA)
