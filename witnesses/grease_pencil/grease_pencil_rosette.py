from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np

from ...core import ByVersion, Falsifier, Gate, Needs, Param, Readings, Witness
from ...idioms.grease_pencil_data import new_grease_pencil, read_strokes
from ...idioms.objects import create_object, delete_object
from ...idioms.principled_material import principled_material
from ...modeling import scenery, shapes
from ...modeling.stroke_tubes import stroke_tubes
from ...modeling.studio import Shot

# The reach of each rose, and its colour.
ROSES = ((1.5, (1.0, 0.05, 0.4)), (1.05, (0.05, 0.6, 1.0)), (0.6, (1.0, 0.6, 0.05)))
RADIUS = 0.02


class GreasePencilRosette(Witness):
    """Grease Pencil strokes belong to a frame's drawing, and their points are attributes made on demand.

    Version 3 is `bpy.data.grease_pencils_v3` from 4.3 to 4.5, where `grease_pencils` is the legacy kind, and
    `grease_pencils` from 5.0. `drawing.add_strokes` takes a size for each stroke and appends; it returns nothing.
    A new stroke has only positions, and the first write to `point.radius` or `point.opacity` adds that attribute.
    Before 5.2 such a write leaves every other point with an opacity of 0, so set them all.
    """

    tags = ("grease-pencil", "data")
    needs = Needs(">=4.3", "Grease Pencil version 3 does not exist before")
    still = "Three nested rose curves in pink, blue and amber, glowing like neon on a dark board."
    lobes = Param(4, min=2, max=12, help="k in r = cos(k t): the rose has k petals if odd, and 2k if even")
    points = Param(160, min=8, max=1000, help="Points in each stroke")

    address = Gate("The data's frames have a drawing", watches=AttributeError)
    sizes = Gate("The drawing has the strokes that were added", equals=..., watches=AttributeError)
    bare = Gate("New strokes have no radius or opacity attribute", equals=[], sentinel=True)
    others = Gate(
        "One point's opacity leaves the others at this version's default",
        equals=ByVersion({"<5.2": 0.0, ">=5.2": 1.0}),
        sentinel=True,
    )
    on_demand = Gate("Writing to points makes the attributes", equals=["opacity", "radius"], watches=KeyError)
    positions = Gate("Evaluated, each point lies on its rose", within=1e-6)
    radii = Gate("Each point has its radius", equals=RADIUS, within=1e-7)

    legacy_address = Falsifier(
        "Use grease_pencils on 4.x, or grease_pencils_v3 on 5.x",
        trips=address,
        sides={"4.3-4.5": "Use `bpy.data.grease_pencils`", ">=5.0": "Use `bpy.data.grease_pencils_v3`"},
    )
    frame_strokes = Falsifier("Add strokes to the frame, as on 4.2", trips=sizes)
    attribute_first = Falsifier("Fill the radius attribute before anything has made it", trips=on_demand)
    first_stroke = Falsifier("Write each new rose into strokes[0]", trips=positions)
    one_radius = Falsifier("Set the radius on a stroke's first point only", trips=radii)

    def rose(self, reach: float) -> Any:
        """Upright, in the XZ plane. With an odd k the curve closes after half a turn."""
        turn = np.linspace(0, np.pi * (2 - self.lobes % 2), self.points, endpoint=False)
        return reach * np.cos(self.lobes * turn)[:, None] * np.stack([np.sin(turn), 0 * turn, np.cos(turn)], axis=1)

    def stage(self) -> bpy.types.Object:
        with self.address.watching():
            if self.legacy_address:
                data = (bpy.data.grease_pencils_v3 if self.on(">=5.0") else bpy.data.grease_pencils).new("Rosette")
            else:
                data = new_grease_pencil("Rosette")
            frame = data.layers.new("Roses").frames.new(1)
            drawing = frame.drawing

        for index, (reach, colour) in enumerate(ROSES):
            with self.sizes.watching():
                if self.frame_strokes:
                    frame.strokes.new()
                drawing.add_strokes([self.points])
            if self.attribute_first:
                with self.on_demand.watching():
                    drawing.attributes["radius"].data.foreach_set("value", [RADIUS] * self.points)
            stroke = drawing.strokes[0 if self.first_stroke else index]
            stroke.cyclic, stroke.material_index = True, index
            for number, (point, position) in enumerate(zip(stroke.points, self.rose(reach), strict=True)):
                point.position, point.opacity = position, 1.0
                if number == 0 or not self.one_radius:
                    point.radius = RADIUS
            ink = bpy.data.materials.new("Ink")
            bpy.data.materials.create_gpencil_data(ink)
            ink.grease_pencil.color = (*colour, 1.0)
            data.materials.append(ink)
        return create_object("Rosette", data)

    def measure(self, rosette: bpy.types.Object) -> Readings:
        drawing = rosette.data.layers[0].frames[0].drawing
        yield self.sizes.of([len(stroke.points) for stroke in drawing.strokes], expected=[self.points] * len(ROSES))

        fresh = new_grease_pencil("Fresh").layers.new("Fresh").frames.new(1).drawing
        fresh.add_strokes([2])
        yield self.bare.of(optional_attributes(fresh))
        fresh.strokes[0].points[0].opacity = 0.5
        yield self.others.of(fresh.strokes[0].points[1].opacity)
        yield self.on_demand.of(optional_attributes(drawing))

        strokes = np.array(read_strokes(rosette))
        yield self.positions.of(strokes[..., :3], expected=[self.rose(reach) for reach, _ in ROSES])
        yield self.radii.of(strokes[..., 3])

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        rosette = bpy.data.objects["Rosette"]
        for index, (stroke, (_, colour)) in enumerate(zip(read_strokes(rosette), ROSES, strict=True)):
            neon = principled_material("Neon", colour, emission=3.0)
            stroke_tubes("Rose", [stroke], neon, cyclic=True).location.y = -0.045 * index
        delete_object(rosette)
        shapes.box("Board", (4.6, 0.1, 3.4), (0, 0.16, 0), principled_material("Board", (0.16, 0.16, 0.2), roughness=1))
        scenery.world(0.08)
        return Shot(azimuth=14, elevation=10, own_light=True)


def optional_attributes(drawing: Any) -> list[str]:
    return [name for name in ("opacity", "radius") if name in drawing.attributes]
