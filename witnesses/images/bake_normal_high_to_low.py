import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...core import ByVersion, Falsifier, Gate, Param, Readings, Witness
from ...idioms.evaluated_mesh import evaluated_mesh
from ...idioms.exr_bake import bake, float_image, set_bake_target
from ...idioms.image_pixels import read_pixels
from ...idioms.principled_material import principled_material
from ...modeling import shapes
from ...modeling.captions import Caption, right, wrong
from ...modeling.node_graph import NodeGraph
from ...modeling.studio import Shot
from ...modeling.subjects.hatch import hang_as_hatch, ribbed_sheet
from ...render_probe import pictures

SIZE = 64
PAINT = (0.1, 0.3, 0.27)
CAGE = 0.3  # Above the tallest rib that the parameters allow.


@dataclass
class Bench:
    high: bpy.types.Object
    low: bpy.types.Object
    target: bpy.types.Node


def tilt(normals: Any) -> Any:
    """Degrees away from the plate's own normal."""
    return np.degrees(np.arctan2(np.hypot(normals[..., 0], normals[..., 1]), normals[..., 2]))


class BakeNormalHighToLow(Witness):
    """A NORMAL bake from selected to active puts a ribbed source's detail on a decimated plate.

    Rays start on a cage, the plate pushed out by `cage_extrusion`, and go inwards. Each texel stores
    (normal + 1) / 2 in tangent space, with green towards +V. A bake that misses its source still reports
    FINISHED, so measure the map: here against a flat source's, and against the ribs' own gradient.

    The bake writes to the material's active image node. From 5.0 that node must be selected as well.
    """

    tags = ("images", "baking")
    still = (
        "Three hatches: one with modelled ribs, a flat one that shows the same ribs from a normal map, and a bare one."
    )
    ribs = Param(6, min=2, max=12, help="How many ribs cross the hatch")
    steepness = Param(35.0, min=10.0, max=55.0, help="The steepest slope of a rib, in degrees")

    decimated = Gate("The plate is decimated to one face", equals=1)
    finished = Gate("The bake finishes", watches=RuntimeError)
    flat = Gate("A flat source tilts no texel, in degrees", at_most=0.01)
    share = Gate("The ribs tilt most texels by over 2 degrees", at_least=0.7)
    mean_tilt = Gate("Their mean tilt is over half the steepest slope", at_least=...)
    # The source is made of flat quads, 48 to a rib.
    normals = Gate("Each texel holds the rib's normal there", within=0.01)
    unselected = Gate(
        "An unselected image node cancels the bake from 5.0",
        equals=ByVersion({"<5.0": {"FINISHED"}, ">=5.0": {"CANCELLED"}}),
        sentinel=True,
    )

    skip_decimate = Falsifier("Leave the plate undecimated", trips=decimated)
    node_unselected = Falsifier("Leave the image node active but not selected", trips=finished, versions=">=5.0")
    no_image_node = Falsifier("Give the material no image node", trips=finished)
    undecoded = Falsifier("Take a texel's colour for its normal", trips=flat)
    flat_source = Falsifier("Bake from a source without ribs", trips=share)
    selected_to_active_off = Falsifier("Leave selected-to-active off", trips=share)
    shallow_source = Falsifier("Bake from ribs scaled to half their depth", trips=mean_tilt)
    green_down = Falsifier("Bake with green towards -V, as DirectX has it", trips=normals)

    def stage(self) -> Bench:
        slope = 0.0 if self.flat_source else math.tan(math.radians(self.steepness))
        high = ribbed_sheet("High", self.ribs, slope, principled_material("Paint", PAINT, roughness=0.35))
        high.scale.z = 0.5 if self.shallow_source else 1.0
        low = shapes.grid("Low", 1.0, 8, material=principled_material("Baked Paint", PAINT, roughness=0.35))
        if not self.skip_decimate:
            low.modifiers.new("Decimate", "DECIMATE").decimate_type = "DISSOLVE"
        target = set_bake_target(low.active_material, float_image("Normals", SIZE, SIZE))
        target.select = not self.node_unselected
        if self.no_image_node:
            target.id_data.nodes.remove(target)
        return Bench(high, low, target)

    def normals_from(self, source: bpy.types.Object, bench: Bench) -> Any:
        sources, green = [] if self.selected_to_active_off else [source], "NEG_Y" if self.green_down else "POS_Y"
        with self.finished.watching():
            bake(bench.low, "NORMAL", *sources, use_cage=True, cage_extrusion=CAGE, normal_g=green)
        pixels = read_pixels(bench.target.image)
        pictures.keep(f"From {source.name}", pixels)
        return pixels[..., :3] if self.undecoded else 2 * pixels[..., :3] - 1

    def measure(self, bench: Bench) -> Readings:
        with evaluated_mesh(bench.low) as mesh:
            yield self.decimated.of(len(mesh.polygons))
        yield self.flat.of(tilt(self.normals_from(shapes.grid("Flat", 1.1, at=(0, 0, 0.01)), bench)))

        normals = self.normals_from(bench.high, bench)
        yield self.share.of(np.mean(tilt(normals) > 2))
        yield self.mean_tilt.of(tilt(normals).mean(), expected=self.steepness / 2)
        v = (np.indices((SIZE, SIZE))[0] + 0.5) / SIZE
        angle = np.arctan(math.tan(math.radians(self.steepness)) * np.sin(math.tau * self.ribs * v))
        yield self.normals.of(normals, expected=np.dstack([0 * angle, -np.sin(angle), np.cos(angle)]))

        bench.target.select = False
        yield self.unselected.of(bpy.ops.object.bake(type="NORMAL", use_selected_to_active=True, cage_extrusion=CAGE))

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        high, low, bare = (bpy.data.objects[name] for name in ("High", "Low", "Flat"))
        graph = NodeGraph(low.active_material.node_tree)
        nodes = {node.type: node for node in graph.tree.nodes}
        bumps = graph.add("ShaderNodeNormalMap", {"Color": nodes["TEX_IMAGE"]})
        graph.feed(nodes["BSDF_PRINCIPLED"].inputs["Normal"], bumps)
        bpy.data.objects.remove(bare)
        bare = shapes.grid("Bare", 1.0, material=high.active_material)
        for place, sheet in enumerate((high, low, bare)):
            hang_as_hatch(sheet, 1.45 * place)
        captions = [
            Caption(high, "High", f"{len(high.data.polygons)} faces"),
            right(low, "Low, baked", "1 face"),
            wrong(bare, "Low, no bake", "1 face"),
        ]
        return Shot(azimuth=-14, elevation=10, captions=captions)
