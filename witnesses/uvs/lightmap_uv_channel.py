import math
from collections.abc import Mapping
from typing import Any

import bpy

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...measure import uv, uv_packing
from ...modeling.studio import Shot
from ...modeling.subjects.hand_cart import hand_cart
from ...modeling.uv_board import paint_islands, uv_board


class LightmapUvChannel(Witness):
    """A lightmap is a second UV layer: inside the unit square, free of overlaps, with a margin between islands.

    `uv_layers.new()` copies the active layer and does not make the copy active, so an unwrap straight after it
    destroys the texture's UVs. `active` is the layer that operators edit and bakes fill; `active_render` is the
    one that textures read, and must stay the first. With `margin_method="FRACTION"` the margin is in UV units,
    and it is kept round each island, so two islands are twice that apart.
    """

    tags = ("uvs", "baking", "game")
    still = "A hand cart with each UV island in its own colour, beside the square atlas that those islands fill."
    resolution = Param(512, min=256, max=4096, help="Texels along a side of the lightmap")
    padding = Param(2, min=1, max=4, help="Texels to keep free round each island")
    angle_limit = Param(66.0, min=30.0, max=80.0, help="Degrees between faces that may share a projection")

    first_untouched = Gate("The first layer is as it was", within=0.0)
    inside = Gate("No lightmap triangle leaves the unit square", equals=0)
    overlaps = Gate("No lightmap triangle overlaps another, or has no area", equals=0)
    margin = Gate("Islands are two paddings apart, in texels", at_least=...)
    flags = Gate("The lightmap is active, and the first layer renders", equals=("Lightmap", "UVMap"))

    unwrap_first = Falsifier("Unwrap without making the new layer active", trips=first_untouched)
    keep_copy = Falsifier("Keep the copy of the first layer as the lightmap", trips=inside)
    stacked_islands = Falsifier("Reset the UVs, so that each face fills the square", trips=overlaps)
    no_margin = Falsifier("Leave the margin at its default of 0", trips=margin)
    render_lightmap = Falsifier("Set active_render as well as active", trips=flags)

    def stage(self) -> tuple[bpy.types.Object, Any]:
        cart = hand_cart("Cart")
        before = uv.corner_uvs(cart.data, "UVMap")
        layers = cart.data.uv_layers
        layers.new(name="Lightmap")
        if not self.unwrap_first:
            layers.active = layers["Lightmap"]
        if self.render_lightmap:
            layers["Lightmap"].active_render = True

        bpy.context.view_layer.objects.active = cart
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.select_all(action="SELECT")
        if self.stacked_islands:
            bpy.ops.uv.reset()
        elif not self.keep_copy:
            margin = 0.0 if self.no_margin else self.padding / self.resolution
            angle = math.radians(self.angle_limit)
            bpy.ops.uv.smart_project(angle_limit=angle, margin_method="FRACTION", island_margin=margin)
        bpy.ops.object.mode_set(mode="OBJECT")
        return cart, before

    def measure(self, staged: tuple[bpy.types.Object, Any]) -> Readings:
        cart, before = staged
        yield self.first_untouched.of(uv.corner_uvs(cart.data, "UVMap"), expected=before)

        lightmap = uv.UVTriangles.of(cart.data, "Lightmap")
        yield self.inside.of(len(uv.outside_triangles(lightmap)))
        yield self.overlaps.of(len(uv_packing.overlapping_triangles(lightmap)), label="overlapping")
        yield self.overlaps.of(len(uv.degenerate_triangles(lightmap)), label="with no area")
        # A hundredth of a texel allows for UVs being stored to seven digits.
        yield self.margin.of(uv_packing.least_margin(lightmap) * self.resolution, expected=2 * self.padding - 0.01)

        layers = cart.data.uv_layers
        yield self.flags.of((layers.active.name, next(layer.name for layer in layers if layer.active_render)))

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        cart = bpy.data.objects["Cart"]
        lightmap = uv.UVTriangles.of(cart.data, "Lightmap")
        paint_islands(cart.data, lightmap)
        cart.rotation_euler.z = 0.6
        uv_board("LIGHTMAP", lightmap, 2.3, 0.3)
        return Shot(azimuth=0, elevation=18)
