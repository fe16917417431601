import math
from collections.abc import Mapping
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.evaluated_mesh import evaluated_mesh
from ...idioms.foreach import read_positions
from ...idioms.objects import create_object
from ...idioms.principled_material import principled_material
from ...modeling import shapes
from ...modeling.captions import right, wrong
from ...modeling.round_parts import add_rod
from ...modeling.studio import Shot
from ...modeling.subjects import wheel_parts
from ...modeling.subjects.wheel_parts import FLANGE_OFFSET, FLANGE_RADIUS
from ...modeling.wrong_twin import wrong_twin


class BicycleWheel(Witness):
    """An Array with an object offset applies that object's whole transform again for each copy.

    An Empty at the hub, turned by 1/n of a circle, spaces n copies exactly. But its scale compounds too, and so
    does any distance from the array's own origin, and the relative offset, which is on by default, is added.
    The array here repeats a pair of spokes, one from each flange of the hub, that leave it at a slant.
    """

    tags = ("modifiers", "objects")
    still = (
        "Two bicycle wheels: the spokes of one end on its rim, and those of the other grow until they pierce the tyre."
    )
    pairs = Param(16, min=3, max=48, help="Pairs of spokes")
    radius = Param(0.3, min=0.1, max=0.7, help="Inner radius of the rim, in metres")
    lacing = Param(60.0, min=0.0, max=90.0, help="Degrees round the hub from a spoke's end on the rim to its start")

    lengths = Gate("Every spoke is as long as the first, by the law of cosines", within=1e-5)
    spacing = Gate("Each copy is turned 360 / n degrees from the last", within=1e-3)
    concentric = Gate("The spokes' starts centre on the hub, and their ends on the rim", within=1e-5)
    on_rim = Gate("Every spoke ends on the rim's inner face", within=1e-5)

    scaled_offset = Falsifier("Leave the Empty scaled by 1.02", trips=lengths)
    degrees = Falsifier("Give the Empty's turn in degrees", trips=spacing)
    relative_offset = Falsifier("Leave the relative offset on", trips=concentric)
    diameter = Falsifier("Give the rim the wheel's diameter for its radius", trips=on_rim)

    def stage(self) -> tuple[bpy.types.Object, ...]:
        steel = principled_material("Spoke", (0.8, 0.8, 0.82), metallic=0.4, roughness=0.3)
        spokes = shapes.mesh_object("Spokes", self.add_pair, material=steel)
        turn = create_object("Turn")
        turn.rotation_euler.z = (360 if self.degrees else math.tau) / self.pairs
        if self.scaled_offset:
            turn.scale = (1.02, 1.02, 1.02)
        array = spokes.modifiers.new("Array", "ARRAY")
        array.count, array.use_relative_offset = self.pairs, self.relative_offset
        array.use_object_offset, array.offset_object = True, turn
        return spokes, wheel_parts.hub(), wheel_parts.rim(self.radius * (2 if self.diameter else 1))

    def add_pair(self, bm: bmesh.types.BMesh) -> None:
        for side, angle in ((1, 0.0), (-1, math.pi / self.pairs)):
            laced = angle + side * math.radians(self.lacing)
            start = (FLANGE_RADIUS * math.cos(laced), FLANGE_RADIUS * math.sin(laced), side * FLANGE_OFFSET)
            add_rod(bm, start, (self.radius * math.cos(angle), self.radius * math.sin(angle), 0), 0.0016)

    def measure(self, parts: tuple[bpy.types.Object, ...]) -> Readings:
        spokes, hub, rim = parts
        with evaluated_mesh(spokes) as mesh:
            # Copies follow one another, and a rod's first and last vertices are the middles of its ends.
            rods = read_positions(mesh).astype(float).reshape(self.pairs, 2, -1, 3)
        starts, ends = rods[:, :, 0], rods[:, :, -1]
        along = ends - starts

        slant = 2 * self.radius * FLANGE_RADIUS * math.cos(math.radians(self.lacing))
        length = math.sqrt(self.radius**2 + FLANGE_RADIUS**2 - slant + FLANGE_OFFSET**2)
        yield self.lengths.of(np.linalg.norm(along, axis=2), expected=length)

        headings = np.degrees(np.arctan2(along[..., 1], along[..., 0]))
        yield self.spacing.of((np.roll(headings, -1, axis=0) - headings) % 360, expected=360 / self.pairs)

        hub_points, rim_points = (read_positions(part.data).astype(float) for part in (hub, rim))
        yield self.concentric.of(starts.mean(axis=(0, 1)), expected=hub_points.mean(axis=0), label="hub")
        yield self.concentric.of(ends.mean(axis=(0, 1)), expected=rim_points.mean(axis=0), label="rim")
        yield self.on_rim.of(np.linalg.norm(ends, axis=2), expected=np.hypot(*rim_points.T[:2]).min())

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        true = [*bpy.data.objects, wheel_parts.tyre(self.radius)]
        scaled = [*wrong_twin(self, "scaled_offset", (0, 0, 0)), wheel_parts.tyre(self.radius)]
        for wheel, x in ((true, 0), (scaled, 2.4 * self.radius + 0.15)):
            pose = Matrix.Translation((x, 0, 0)) @ Matrix.Rotation(-0.3, 4, "Z") @ Matrix.Rotation(-math.pi / 2, 4, "X")
            for obj in wheel:
                obj.matrix_world = pose @ obj.matrix_basis
        captions = [right(true, "Empty at scale 1"), wrong(scaled, "Empty at scale 1.02", "each copy grows")]
        return Shot(azimuth=0, elevation=10, captions=captions)
