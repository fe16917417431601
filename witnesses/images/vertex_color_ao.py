from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np

from ...core import ByVersion, Falsifier, Gate, Param, Readings, Witness
from ...idioms.evaluated_mesh import evaluated_mesh
from ...idioms.exr_bake import bake
from ...idioms.objects import create_object
from ...measure.srgb import to_srgb
from ...modeling import scenery, shapes
from ...modeling.captions import Caption
from ...modeling.studio import Shot
from ...modeling.subjects.stone_well import stone_well, wells_compared

DISTANCES = np.array([0.25, 0.5, 1.0, 1.5, 2.5])  # From the wall, of each pair of the floor's vertices.
LENGTH = 2000.0  # Of the wall: as good as endless.


def greys(mesh: bpy.types.Mesh, name: str) -> Any:
    return np.array([point.color[0] for point in mesh.color_attributes[name].data])


class VertexColorAo(Witness):
    """Ambient occlusion baked to a colour attribute is the cosine-weighted share of the sky that is open.

    Beside a long wall, with k = height / distance, that is (1 + 1 / sqrt(1 + k²)) / 2. Only what lies within
    the world's `light_settings.distance` occludes, and the bake goes to the active colour attribute. Turn adaptive
    sampling off, or Cycles stops while the values are still a percent or more out.

    FLOAT_COLOR keeps a value exactly. BYTE_COLOR keeps the nearest of 256 sRGB levels, though `color` reads
    and writes linear values. Find attributes by name: before 5.1 they are not listed in the order made.
    """

    tags = ("images", "baking", "attributes")
    still = "Two stone wells with no lamp on them: one in flat colours, and one shaded by its baked occlusion."
    height = Param(2.0, min=0.5, max=5.0, help="Height of the wall, in metres")
    samples = Param(1024, min=512, max=8192, help="Rays for each corner of the floor")

    order = Gate(
        "Attributes are listed by type before 5.1, and then as made",
        equals=ByVersion({"<5.1": ["Byte", "AO"], ">=5.1": ["AO", "Byte"]}),
        sentinel=True,
    )
    found = Gate("The attribute found is the float one", equals="FLOAT_COLOR")
    grows = Gate("The value grows with distance from the wall", above=0.0)
    integral = Gate("It is the cosine-weighted integral", within=0.01)
    float_exact = Gate("FLOAT_COLOR keeps a value as a float32", within=1e-7)
    byte_levels = Gate("BYTE_COLOR lands on whole sRGB levels", within=0.01)
    # Half a level, and the error of Blender's fast sRGB curve.
    byte_nearest = Gate("It is the nearest level", within=0.55)
    evaluated = Gate("Both survive evaluation", equals=..., watches=KeyError)
    open_plate = Gate("With no wall the value is 1", equals=1.0, within=1e-4)

    by_index = Falsifier(
        "Find the attribute by the other era's index",
        trips=found,
        sides={"<5.1": "Find the attribute at index 0", ">=5.1": "Find the attribute at index 1"},
    )
    wrong_active = Falsifier("Leave another attribute active for the bake", trips=grows)
    uniform_sampling = Falsifier("Weigh all directions alike", trips=integral)
    short_reach = Falsifier("Let the occlusion reach only 3 m", trips=integral)
    byte_for_float = Falsifier("Expect exact values of BYTE_COLOR", trips=float_exact)
    byte_as_linear = Falsifier("Take BYTE_COLOR's levels for linear", trips=byte_levels)
    linear_into_srgb = Falsifier("Write linear values to color_srgb", trips=byte_nearest)
    remesh = Falsifier("Evaluate through a Remesh modifier", trips=evaluated)
    viewport_hidden = Falsifier("Hide the wall in the viewport only", trips=open_plate)

    def stage(self) -> bpy.types.Object:
        mesh = bpy.data.meshes.new("Floor")
        quads = [(at, at + 2, at + 3, at + 1) for at in range(0, 2 * len(DISTANCES) - 2, 2)]
        mesh.from_pydata([(x, y, 0) for x in DISTANCES for y in (-0.5, 0.5)], [], quads)
        mesh.uv_layers.new()  # 4.4 refuses to bake without one, even to an attribute.
        mesh.color_attributes.new("AO", "FLOAT_COLOR", "POINT")
        mesh.color_attributes.new("Byte", "BYTE_COLOR", "POINT")
        mesh.color_attributes.active_color_name = "Byte" if self.wrong_active else "AO"
        shapes.box("Wall", (0.2, LENGTH, self.height), (-0.1, 0, self.height / 2))
        scenery.world(1.0).light_settings.distance = 3.0 if self.short_reach else LENGTH
        return create_object("Floor", mesh)

    def measure(self, floor: bpy.types.Object) -> Readings:
        mesh = floor.data
        yield self.order.of(mesh.color_attributes.keys())
        yield self.found.of(mesh.color_attributes[int(self.on(">=5.1")) if self.by_index else "AO"].data_type)

        bake(floor, "AO", samples=self.samples, target="VERTEX_COLORS")
        baked, k = greys(mesh, "AO"), self.height / np.repeat(DISTANCES, 2)
        yield self.grows.of(baked[2:] - baked[:-2])
        open_sky = 1 - np.arctan(k) / np.pi if self.uniform_sampling else (1 + 1 / np.sqrt(1 + k**2)) / 2
        yield self.integral.of(baked, expected=open_sky)

        for name in ("AO", "Byte"):
            through = "color_srgb" if self.linear_into_srgb and name == "Byte" else "color"
            mesh.color_attributes[name].data.foreach_set(through, np.repeat(open_sky, 4).astype(np.float32))
        yield self.float_exact.of(greys(mesh, "Byte" if self.byte_for_float else "AO"), expected=open_sky)
        levels = 255 * (greys(mesh, "Byte") if self.byte_as_linear else to_srgb(greys(mesh, "Byte")))
        yield self.byte_levels.of(levels, expected=levels.round())
        yield self.byte_nearest.of(levels, expected=255 * to_srgb(open_sky))

        modifier = floor.modifiers.new("Modifier", "REMESH" if self.remesh else "TRIANGULATE")
        if self.remesh:
            modifier.mode = "BLOCKS"
        with evaluated_mesh(floor) as shown, self.evaluated.watching():
            kept = [greys(shown, name) for name in ("AO", "Byte")]
        yield self.evaluated.of(np.array(kept), expected=np.array([greys(mesh, name) for name in ("AO", "Byte")]))
        floor.modifiers.clear()

        setattr(bpy.data.objects["Wall"], "hide_viewport" if self.viewport_hidden else "hide_render", True)
        bake(floor, "AO", samples=16, target="VERTEX_COLORS")
        yield self.open_plate.of(greys(mesh, "AO"))

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        bpy.data.objects["Floor"].hide_render = True
        well = stone_well("Well")
        well.data.color_attributes.active_color = well.data.color_attributes.new("AO", "FLOAT_COLOR", "CORNER")
        bake(well, "AO", samples=48, target="VERTEX_COLORS")
        flat = wells_compared(well, "AO")
        return Shot(azimuth=0, elevation=18, captions=[Caption(well, "Baked occlusion"), Caption(flat, "No bake")])
