from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.evaluated_mesh import evaluated_mesh
from ...idioms.objects import create_object
from ...measure import topology
from ...measure.mesh_arrays import MeshArrays
from ...modeling.captions import Caption
from ...modeling.studio import Shot
from ...modeling.subjects import small_car


class CarMirrorSymmetry(Witness):
    """A Mirror modifier makes a whole car of a half: 2n - c vertices, of which c lie on the plane.

    The datablock keeps the half. The seam is welded only where merging is on and the centre line lies on the
    plane. That plane runs through each object's own origin, so a wheel's origin belongs on the car's centre
    line: with the origin at its hub, it is mirrored onto itself.
    """

    tags = ("modifiers", "meshes")
    still = "Half a small red car, open along its centre line, beside the whole car that Mirror makes of it."
    width = Param(1.6, min=1.0, max=2.4, help="Width of the car, in metres")
    cuts = Param(5, min=1, max=16, help="Sections in each span of the body")

    half_kept = Gate("The datablock holds the n vertices of the half")
    on_plane = Gate("c of them lie on the plane")
    symmetric = Gate("Each evaluated vertex has its exact mirror image", within=0.0)
    welded = Gate("Evaluated, there are 2n - c vertices")
    watertight = Gate("Every edge has two faces", equals=0)
    parts = Gate("Each wheel and lamp has its twin across the car", within=1e-6)

    apply_modifier = Falsifier("Apply the modifier", trips=half_kept)
    off_plane = Falsifier("Leave the centre line a centimetre off the plane", trips=on_plane)
    axis_off = Falsifier("Turn the X axis off", trips=symmetric)
    merge_off = Falsifier("Turn merging off", trips=welded)
    open_ends = Falsifier("Expect the modifier to close the nose and the tail", trips=watertight)
    origin_at_hub = Falsifier("Give each part its origin at its own middle", trips=parts)

    def stage(self) -> tuple[bpy.types.Object, list[bpy.types.Object]]:
        body = small_car.half_body("Body", self.width, self.cuts, capped=not self.open_ends)
        if self.off_plane:
            body.data.transform(Matrix.Translation((0.01, 0, 0)))
        mirror = body.modifiers.new("Mirror", "MIRROR")
        mirror.use_axis[0], mirror.use_mirror_merge = not self.axis_off, not self.merge_off
        if self.apply_modifier:
            with bpy.context.temp_override(object=body):
                bpy.ops.object.modifier_apply(modifier="Mirror")

        hubs = [(self.width / 2 - 0.09, y, small_car.WHEEL_RADIUS) for y in small_car.AXLES]
        makers = [(small_car.wheel, hub) for hub in hubs] + [(small_car.headlamp, (0.28 * self.width, -1.7, 0.48))]
        for make, place in makers:
            part = make("Part", (0, 0, 0) if self.origin_at_hub else place)
            part.location = place if self.origin_at_hub else (0, 0, 0)
            part.parent = body
            part.modifiers.new("Mirror", "MIRROR")
        return body, list(body.children)

    def measure(self, car: tuple[bpy.types.Object, list[bpy.types.Object]]) -> Readings:
        body, parts = car
        sections = small_car.SPANS * self.cuts + 1
        n, c = sections * small_car.SECTION_POINTS, sections * 2
        yield self.half_kept.of(len(body.data.vertices), expected=n)
        yield self.on_plane.of(sum(vertex.co.x == 0 for vertex in body.data.vertices), expected=c)

        whole = in_world(body)
        yield self.symmetric.of(in_order(whole.positions), expected=in_order(whole.positions * (-1, 1, 1)))
        yield self.welded.of(len(whole.positions), expected=2 * n - c)
        yield self.watertight.of(int((topology.faces_per_edge(whole) != 2).sum()))

        for part in parts:
            x = in_world(part).positions[:, 0]
            yield self.parts.of(np.sort(x), expected=np.sort(-x), label=part.name)

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        body = bpy.data.objects["Body"]
        body.data.shade_smooth()
        body.data.set_sharp_from_angle(angle=0.5)
        left = -1.4 - self.width
        half = [create_object(f"Half {obj.name}", obj.data, (left, 1.4, 0)) for obj in (body, *body.children)]
        captions = [Caption(half, "obj.data", "keeps the half"), Caption(body, "Evaluated", "mirrored and merged")]
        return Shot(azimuth=-28, elevation=20, captions=captions)


def in_world(obj: bpy.types.Object) -> MeshArrays:
    with evaluated_mesh(obj) as mesh:
        return MeshArrays.of(mesh, obj.matrix_world)


def in_order(points: Any) -> Any:
    return points[np.lexsort(points.T)]
