"""A ribbed hose with a flange and a nozzle, to be bent by bones."""

import colorsys
from typing import Any

import bmesh
import bpy
import numpy as np
from numpy.typing import NDArray

from ...idioms.principled_material import principled_material
from .. import shapes
from ..attribute_paint import paint_vertices
from ..round_parts import add_revolved


def ribbed_hose(name: str, length: float) -> bpy.types.Object:
    """Upright, from Z = 0 to `length`."""
    heights = np.linspace(0.16, length - 0.2, 49).tolist()
    ribs = [(0.27 if index % 2 else 0.21, height) for index, height in enumerate(heights)]
    flange = [(0, 0), (0.48, 0), (0.48, 0.09), (0.3, 0.11)]
    nozzle = [(0.31, length - 0.18), (0.31, length), (0.2, length), (0.2, length - 0.15), (0, length - 0.15)]

    def build(bm: bmesh.types.BMesh) -> None:
        add_revolved(bm, [*flange, *ribs, *nozzle], 20)

    return shapes.mesh_object(name, build, material=principled_material("Rubber", (0.05, 0.3, 0.35)))


def paint_weights(obj: bpy.types.Object, weights: NDArray[Any]) -> None:
    """A hue for each bone, mixed as the weights are, which have the shape (vertices, bones)."""
    hues = np.linspace(0.6, 0.02, weights.shape[1])
    paint_vertices(obj, weights @ np.array([colorsys.hsv_to_rgb(hue, 0.92, 0.7) for hue in hues]))
