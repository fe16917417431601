from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ... import render_probe
from ...core import ByVersion, Falsifier, Gate, Param, Readings, Witness
from ...idioms.compositor_tree import new_compositor_tree
from ...idioms.glare_node import add_glare
from ...modeling import scenery, trinkets
from ...modeling.exhibit import exhibit
from ...modeling.probe_cards import emitter
from ...modeling.studio import Shot

SIZE, VIEW = 64, 4.0  # The frame's width, in pixels and in metres.
RADIUS, TUBE = 0.8, 0.1


def halo(frame: render_probe.Frame) -> NDArray[np.float64]:
    """The mean luminance in five bands, each two pixels wide, from just outside the ring's silhouette."""
    y, x = np.indices((SIZE, SIZE)) + 0.5 - SIZE / 2
    bands = (np.hypot(x, y) - (RADIUS + TUBE) * SIZE / VIEW) // 2
    return np.array([frame.luminance[bands == band].mean() for band in range(1, 6)])


class CompositorGlare(Witness):
    """Bloom is a Glare node in the compositor: it spreads a halo that fades with distance.

    The tree is `scene.node_tree` on 4.x, `scene.compositing_node_group` from 5.0, and one of
    `scene.compositor_effects` from 5.3. Glare's numbers are sockets from 4.4 and its menus from 5.0. Between
    the two, `glare.threshold = x` raises nothing and does nothing. EEVEE's `use_bloom` is gone after 4.2.

    From 5.2 the compositor defaults to the GPU, and without one Blender crashes: set `compositor_device`.
    """

    tags = ("rendering", "compositor", "nodes")
    still = "A ring rendered twice: hard-edged with compositing off, and glowing through a Glare node."
    kind = Param("BLOOM", choices=("BLOOM", "FOG_GLOW"), help="The type of glare")
    strength = Param(8.0, min=3.0, max=100.0, help="Emission strength of the ring")

    no_bloom = Gate(
        "EEVEE has no use_bloom after 4.2", raises=ByVersion({"<4.3": None, ">=4.3": AttributeError}), sentinel=True
    )
    tree_found = Gate("The tree is where this version keeps it", equals=True, watches=AttributeError)
    glows = Gate("There is a halo outside the silhouette", above=1e-4)
    fades = Gate("Each band is dimmer than the one inside it", below=1.0)
    threshold = Gate("A threshold above the ring leaves no halo", at_most=1e-6, watches=AttributeError)
    off = Gate("With compositing off there is no halo", at_most=1e-6)
    device = Gate("A new scene composites on", equals=ByVersion({"<5.2": "CPU", ">=5.2": "GPU"}), sentinel=True)

    other_home = Falsifier(
        "Look for the tree where the other era keeps it",
        trips=tree_found,
        sides={"<5.0": "Look in `scene.compositing_node_group`", ">=5.0": "Look in `scene.node_tree`"},
    )
    compositing_off = Falsifier("Leave use_compositing off", trips=glows)
    glare_unlinked = Falsifier("Link the render past the Glare node", trips=glows)
    lit_world = Falsifier("Take a lit world, with Glare muted, for a halo", trips=fades)
    threshold_property = Falsifier("Write glare.threshold", trips=threshold, versions=">=4.4")
    use_nodes_off = Falsifier("Turn it off with scene.use_nodes", trips=off, versions=">=5.0")

    def composite(self, threshold: float = 1.0) -> bpy.types.Node:
        tree, result = new_compositor_tree(bpy.context.scene)
        image = tree.nodes.new("CompositorNodeRLayers").outputs["Image"]
        # At its default size, a fog glow on 5.x hardly leaves the ring in so small a frame.
        glare = add_glare(tree, self.kind, threshold, size=1.0 if self.kind == "FOG_GLOW" else 0.5)
        glare.mute = self.lit_world
        tree.links.new(image, glare.inputs["Image"])
        tree.links.new(image if self.glare_unlinked else glare.outputs["Image"], result)
        return glare

    def stage(self) -> bpy.types.Node:
        trinkets.ring("Ring", RADIUS, TUBE, emitter("Neon", (1.0, 0.3, 0.06), self.strength))
        scenery.world(0.25 if self.lit_world else 0.0)
        scenery.camera((0, -5, 0), width=VIEW)
        render = bpy.context.scene.render
        render.compositor_device, render.use_compositing = "CPU", not self.compositing_off
        return self.composite()

    def measure(self, glare: bpy.types.Node) -> Readings:
        scene = bpy.context.scene
        with self.no_bloom.watching():
            _ = scene.eevee.use_bloom
        with self.tree_found.watching():
            if self.on("<5.0") != self.other_home:
                tree = scene.node_tree
            else:
                tree = scene.compositor_effects[0].node_group if self.on(">=5.3") else scene.compositing_node_group
        yield self.tree_found.of(tree == glare.id_data)

        bands = halo(render_probe.render((SIZE, SIZE), samples=2, label="Glare"))
        yield self.glows.of(bands)
        yield self.fades.of(bands[1:] / bands[:-1])

        if self.threshold_property:
            with self.threshold.watching():
                glare.threshold = 2 * self.strength
        else:
            self.composite(threshold=2 * self.strength)
        yield self.threshold.of(halo(render_probe.render((SIZE, SIZE), samples=2, label="High threshold")))

        self.composite()
        if self.use_nodes_off:
            scene.use_nodes = False  # witness: ignore[use-nodes-off]
        else:
            scene.render.use_compositing = False
        yield self.off.of(halo(render_probe.render((SIZE, SIZE), samples=2, label="Compositing off")))

        fresh = bpy.data.scenes.new("Fresh")
        yield self.device.of(fresh.render.compositor_device)
        bpy.data.scenes.remove(fresh)

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        render, frames = bpy.context.scene.render, {}
        for label, on in (("GLARE", True), ("COMPOSITING OFF", False)):
            render.use_compositing = on
            frames[label] = render_probe.render((320, 320), samples=4).pixels
        bpy.data.objects["Ring"].hide_render = True
        return exhibit(frames)
