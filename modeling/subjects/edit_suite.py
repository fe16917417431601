"""What the sequencer's witnesses film, and the monitors and timeline that show it."""

from collections.abc import Sequence
from typing import Any

import bpy
from numpy.typing import NDArray

from ...idioms.principled_material import principled_material
from .. import scenery, shapes


def sunset_scene(sky: Sequence[float], size: tuple[int, int]) -> bpy.types.Scene:
    """A second scene, of glowing shapes that Cycles renders in one sample. Its top left corner is bare sky."""
    scene = bpy.data.scenes.new("Sunset")
    scene.render.engine, scene.render.compositor_device = "CYCLES", "CPU"
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 1, 0, False
    scene.view_settings.view_transform = "Standard"
    with bpy.context.temp_override(scene=scene):
        scenery.world(1.0, sky)
        scenery.camera((0, -10, 0), width=4.0)
        sun = principled_material("Sun", (1.0, 0.7, 0.1), specular=0.0, emission=1.0)
        shapes.sphere("Sun", 0.6, (0.4, 2, 0), sun)
        hill = principled_material("Hill", (0.01, 0.03, 0.05), specular=0.0, emission=1.0)
        shapes.sphere("Hill", 2.0, (-1.2, -1, -2.1), hill)
        shapes.sphere("Hill", 2.0, (1.5, -1, -2.35), hill)
    return scene


def monitor(label: str, pixels: NDArray[Any], x: float, z: float, width: float) -> None:
    """A screen in a bezel, centred on x and z, with its label above."""
    height = width * pixels.shape[0] / pixels.shape[1]
    bezel = principled_material("Bezel", (0.01, 0.01, 0.012))
    shapes.box("Bezel", (width + 0.12, 0.1, height + 0.12), (x, 0.055, z), bezel)
    shapes.box("Neck", (0.2, 0.08, 0.4), (x, 0.07, z - height / 2 - 0.2), bezel)
    scenery.picture_panel(label, pixels, (x, 0, z), width)
    scenery.placard(label, (x, 0, z + height / 2 + 0.25), 0.24)


def timeline(bars: Sequence[tuple[str, int, int, int, Any]], width: float, top: float) -> None:
    """A console from z = 0 to `top`, with a bar for each name, channel, start, end and colour."""
    shapes.box("Console", (width + 0.3, 0.7, top), (0, 0.15, top / 2), principled_material("Console", (0.03,) * 3))
    first, last = min(bar[2] for bar in bars), max(bar[3] for bar in bars)
    per_frame, per_channel = width / (last - first), top / (max(bar[1] for bar in bars) + 1)
    for name, channel, start, end, colour in bars:
        x, z = ((start + end) / 2 - first) * per_frame - width / 2, channel * per_channel
        size = ((end - start) * per_frame, 0.04, 0.85 * per_channel)
        shapes.box(name, size, (x, -0.22, z), principled_material(name, colour, specular=0.0))
        scenery.placard(name, (x, -0.245, z), 0.62 * per_channel)
