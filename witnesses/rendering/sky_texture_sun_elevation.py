import math
from collections.abc import Mapping
from typing import Any

import bpy

from ... import render_probe
from ...core import ByVersion, Falsifier, Gate, Param, Readings, Witness
from ...idioms.principled_material import principled_material
from ...idioms.sky_texture import add_sky
from ...modeling import scenery, shapes
from ...modeling.exhibit import exhibit
from ...modeling.studio import Shot

ZENITH = (0, 0, 100)


class SkyTextureSunElevation(Witness):
    """Raising the Sky Texture's sun brightens the zenith.

    The physical sky is `NISHITA` with `dust_density` on 4.x, and `MULTIPLE_SCATTERING` with
    `aerosol_density` from 5.0; each era's names raise in the other. `sun_elevation` is in radians, and the
    node lights nothing until it is linked. Compare linear pixels: on a display both skies may clip to white.
    """

    tags = ("rendering", "world")
    still = "One obelisk under two skies: a dim, warm one with a low sun, and a bright blue one with a high sun."
    low = Param(8.0, min=2.0, max=15.0, help="The low sun's elevation, in degrees")
    high = Param(55.0, min=35.0, max=80.0, help="The high sun's elevation, in degrees")
    haze = Param(1.0, min=0.0, max=3.0, help="Density of dust, or aerosols")

    model = Gate(
        "The sky model has this era's name",
        equals=ByVersion({"<5.0": "NISHITA", ">=5.0": "MULTIPLE_SCATTERING"}),
        watches=TypeError,
    )
    haze_set = Gate("The haze has this era's name", within=1e-6, watches=AttributeError)
    blue = Gate("The zenith is more blue than red", at_least=1.25)
    rise = Gate("The high sun brightens the zenith", at_least=1.25)

    old_names = Falsifier("Ask for NISHITA", trips=model, versions=">=5.0")
    new_names = Falsifier("Ask for MULTIPLE_SCATTERING", trips=model, versions="<5.0")
    other_haze = Falsifier(
        "Use the other era's name for the haze",
        trips=haze_set,
        sides={"<5.0": "Read `aerosol_density`", ">=5.0": "Read `dust_density`"},
    )
    sky_unlinked = Falsifier("Leave the sky unlinked", trips=blue)
    same_elevation = Falsifier("Leave the elevation unchanged", trips=rise)
    sun_direction = Falsifier("Move the sun with sun_direction", trips=rise)

    def stage(self) -> bpy.types.Node:
        world = scenery.world(0.1)
        world.cycles.sampling_method = "NONE"  # Only seen, the sky needs no costly map of where its light is.
        tree = world.node_tree
        sky = add_sky(tree, math.radians(self.low), self.haze)
        if self.old_names or self.new_names:
            with self.model.watching():
                sky.sky_type = "NISHITA" if self.old_names else "MULTIPLE_SCATTERING"
        if not self.sky_unlinked:
            background = next(node for node in tree.nodes if node.type == "BACKGROUND")
            tree.links.new(sky.outputs["Color"], background.inputs["Color"])
        scenery.camera((0, 0, 0), ZENITH, lens=200)
        return sky

    def measure(self, sky: bpy.types.Node) -> Readings:
        yield self.model.of(sky.sky_type)
        with self.haze_set.watching():
            haze = sky.dust_density if self.on("<5.0") != self.other_haze else sky.aerosol_density
        yield self.haze_set.of(haze, expected=self.haze)

        dawn = render_probe.render((8, 8), samples=1, label="Zenith, low sun")
        red, _, blue, _ = dawn.colour_at(ZENITH)
        yield self.blue.of(blue / red)

        high = math.radians(self.high)
        if self.sun_direction:  # Only the older, analytic models read it.
            sky.sun_direction = (0, math.cos(high), math.sin(high))
        elif not self.same_elevation:
            sky.sun_elevation = high
        noon = render_probe.render((8, 8), samples=1, label="Zenith, high sun")
        yield self.rise.of(noon.luminance_at(ZENITH) / dawn.luminance_at(ZENITH))

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        world, frames = bpy.context.scene.world, {}
        world.cycles.sampling_method = "AUTOMATIC"
        sky = next(node for node in world.node_tree.nodes if node.type == "TEX_SKY")
        sand = principled_material("Sand", (0.13, 0.1, 0.06), specular=0.0)
        props = [shapes.grid("Desert", 4000, material=sand), shapes.box("Obelisk", (0.9, 0.9, 5), (2, 0, 2.5), sand)]
        for vertex in props[1].data.vertices:
            vertex.co.xy *= 0.4 if vertex.co.z > 0 else 1
        scenery.camera((0, -11, 1.6), (0, 0, 4), lens=30)
        sky.sun_rotation = math.radians(-50)
        for degrees in (self.low, self.high):
            sky.sun_elevation = math.radians(degrees)
            frames[f"SUN AT {degrees:.0f}°"] = render_probe.render((280, 280), samples=12).pixels * (0.7, 0.7, 0.7, 1)
        bpy.data.batch_remove(props)
        return exhibit(frames)
