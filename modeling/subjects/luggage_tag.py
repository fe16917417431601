"""A luggage tag on a loop of string, and the writing on it."""

import math
from collections.abc import Sequence
from itertools import pairwise

import bmesh
import bpy
from mathutils import Matrix

from .. import scenery
from ..painted_parts import add_prism, painted_object
from ..round_parts import add_revolved, add_rod

_CARD = ((-0.6, 0), (-0.6, 1.35), (-0.3, 1.7), (0.3, 1.7), (0.6, 1.35), (0.6, 0))
_EYELET = [(0.06, -0.03), (0.12, -0.03), (0.12, 0.03), (0.06, 0.03), (0.06, -0.03)]
_PAINTS = {"Card": (0.75, 0.55, 0.27), "Eyelet": (0.35, 0.08, 0.03), "String": (0.85, 0.82, 0.75)}


def luggage_tag(name: str, x: float) -> bpy.types.Object:
    """Upright, facing -Y."""

    def build(bm: bmesh.types.BMesh) -> None:
        add_prism(bm, [(across, -0.01, up) for across, up in _CARD], (0, 0.02, 0))
        add_revolved(bm, _EYELET, 16, Matrix.Translation((0, 0, 1.5)) @ Matrix.Rotation(math.pi / 2, 4, "X"), 1)
        turns = [math.pi * step / 16 for step in range(17)]
        loop = [(0.2 * math.sin(2 * t) * math.sin(t), -0.04 * math.cos(t), 1.5 + 0.7 * math.sin(t)) for t in turns]
        for start, end in pairwise(loop):
            add_rod(bm, start, end, 0.016, 6, 2)

    return painted_object(name, build, _PAINTS, (x, 0, 0))


def write_on(tag: bpy.types.Object, lines: Sequence[str]) -> None:
    for row, line in enumerate(lines):
        scenery.placard(line, (tag.location.x, -0.015, 1.1 - 0.27 * row), 0.22, (0.01, 0.01, 0.02))
