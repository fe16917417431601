import math
from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np

from ... import render_probe
from ...core import ByVersion, Falsifier, Gate, Param, Readings, Witness
from ...idioms.eevee_id import engine_id
from ...idioms.principled_material import principled_material
from ...measure.srgb import to_srgb
from ...modeling import scenery, shapes
from ...modeling.probe_cards import card
from ...modeling.studio import Shot

COLOURS = np.array([(0.9, 0.55, 0.12), (0.7, 0.08, 0.05), (0.08, 0.5, 0.15), (0.06, 0.2, 0.8)])
ROWS = ("Glow", "Matte", "Metal")
WORLD, SUN = 0.5, 2.0
# What a matte white card shows: all of the world, and a sun that stands 45 degrees off its normal.
DIFFUSE = WORLD + SUN * math.cos(math.pi / 4) / math.pi


class SwatchGrid(Witness):
    """Principled metal, dielectric and emission materials render as they were authored.

    Flat swatches face the camera under an even world and one sun. A polished metal mirrors the world in its
    own colour and misses the sun, a matte one scatters both, and emission adds colour x strength. A black
    gloss mirrors 8% x "Specular IOR Level", the socket that was "Specular" before 4.0.

    EEVEE's id is `BLENDER_EEVEE_NEXT` on 4.2 to 4.5 and `BLENDER_EEVEE` from 5.0. The pixels are Cycles's.
    """

    tags = ("rendering", "materials")
    still = "Shelves of spheres in four colours, in rows marked METAL, MATTE and GLOW."
    strength = Param(0.8, min=0.1, max=50.0, help="Emission strength of the glowing row")
    specular = Param(0.75, min=0.0, max=1.0, help="Specular IOR Level of the black gloss swatch")

    engine_id = Gate(
        "EEVEE is chosen by this era's id",
        equals=ByVersion({"<5.0": "BLENDER_EEVEE_NEXT", ">=5.0": "BLENDER_EEVEE"}),
        watches=TypeError,
    )
    # Cycles reads a microfacet surface's albedo from a table, which is good to about a percent.
    gloss = Gate("Gloss mirrors 8% x the specular level", within=1e-3, watches=KeyError)
    metal = Gate("Metal mirrors the world in its colour", relative=0.01)
    matte = Gate("A matte dielectric follows Lambert's law", relative=0.01)
    glow = Gate("Emission adds colour x strength", relative=0.01)

    other_engine_id = Falsifier(
        "Use the other era's id for EEVEE",
        trips=engine_id,
        sides={"<5.0": "Set the engine to `BLENDER_EEVEE`", ">=5.0": "Set the engine to `BLENDER_EEVEE_NEXT`"},
    )
    old_socket_name = Falsifier('Ask for the "Specular" socket of 3.x', trips=gloss)
    not_metallic = Falsifier("Leave Metallic at 0", trips=metal)
    srgb_colours = Falsifier("Give Base Color sRGB numbers", trips=matte)
    no_strength = Falsifier("Set only the emission's colour", trips=glow)

    def stage(self) -> None:
        for column, colour in enumerate(COLOURS):
            looks: dict[str, dict[str, Any]] = {
                "Glow": {"colour": colour, "specular": 0.0, "emission": 0.0 if self.no_strength else self.strength},
                "Matte": {"colour": to_srgb(colour) if self.srgb_colours else colour, "specular": 0.0},
                "Metal": {"colour": colour, "roughness": 0.0, "metallic": 0.0 if self.not_metallic else 1.0},
            }
            for height, row in enumerate(ROWS):
                name = f"{row} {column}"
                card(name, 0.9, 0.9, (column, 0, height), principled_material(name, **looks[row]))

        lacquer = principled_material("Gloss", (0, 0, 0), roughness=0.0, specular=self.specular)
        card("Gloss", 0.9, 0.9, (4, 0, 1), lacquer)
        if self.old_socket_name:
            with self.gloss.watching():
                lacquer.node_tree.nodes["Principled BSDF"].inputs["Specular"].default_value = self.specular
        scenery.world(WORLD)
        scenery.light("Sun", "SUN", SUN, (0, -5, 5)).data.angle = 0.0
        scenery.camera((2, -6, 1), (2, 0, 1), width=5.0)

    def measure(self, _: None) -> Readings:
        render, objects = bpy.context.scene.render, bpy.data.objects
        other = "BLENDER_EEVEE_NEXT" if self.on(">=5.0") else "BLENDER_EEVEE"
        render.engine = "CYCLES"
        with self.engine_id.watching():
            render.engine = other if self.other_engine_id else engine_id(other)
        yield self.engine_id.of(render.engine)

        bpy.context.scene.cycles.use_light_tree = False
        for material in bpy.data.materials:
            material.cycles.emission_sampling = "NONE"  # With the sun as the only lamp to sample, there is no noise.
        frame = render_probe.render((50, 30), samples=8, label="Swatches")
        seen = {row: np.array([frame.colour_at(objects[f"{row} {n}"], 2)[:3] for n in range(4)]) for row in ROWS}
        yield self.gloss.of(frame.luminance_at(objects["Gloss"], 2) / WORLD, expected=0.08 * self.specular)
        yield self.metal.of(seen["Metal"], expected=COLOURS * WORLD)
        yield self.matte.of(seen["Matte"], expected=COLOURS * DIFFUSE)
        yield self.glow.of(seen["Glow"], expected=COLOURS * (DIFFUSE + self.strength))

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        bpy.data.batch_remove([obj for obj in bpy.data.objects if obj.type == "MESH"])
        wood = principled_material("Shelf", (0.12, 0.1, 0.09))
        shapes.box("Back", (5.7, 0.1, 3.1), (0.75, 0.55, 1.05), wood)
        for height, row in enumerate(ROWS):
            shapes.box(f"{row} Shelf", (5.7, 1.0, 0.1), (0.75, 0, height - 0.45), wood)
            scenery.placard(row.upper(), (-1.2, -0.3, height - 0.1), 0.33)
            for column in range(len(COLOURS)):
                shapes.sphere(f"{row} {column}", 0.4, (column, -0.15, height), bpy.data.materials[f"{row} {column}"])
        return Shot(azimuth=8, elevation=8)
