import math
from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...modeling.captions import right, wrong
from ...modeling.studio import Shot
from ...modeling.subjects.needle_dome import needle_dome
from ...modeling.wrong_twin import wrong_twin

UP = Vector((0, 0, 1))


class DampedTrackAim(Witness):
    """A Damped Track constraint swings an axis onto its target by the shortest arc, and follows the target.

    `obj.constraints.new` needs no selection and no context, but adds one more each time a script runs. The
    axis that tracks is +Y until you say otherwise. Track To aims just as well, and also rolls the object to
    keep another axis up. A constraint shows in `matrix_world` only: `rotation_euler` stays as it was.
    """

    tags = ("animation", "constraints")
    still = "Two domes of needles round glowing cores: in one every red point aims at the core, and in the other away."
    needles = Param(40, min=3, max=200, help="Needles round the core")
    shift = Param(0.6, min=0.1, max=1.2, help="How far the core moves for the second reading, in metres")

    aim = Gate("Each needle's +Z points at the core: the dot product", at_least=0.998)
    no_roll = Gate("Each has turned by the angle from straight up to the core, and no more", within=1e-4)
    live = Gate("Each has one live Damped Track constraint", equals=1)
    own_rotation = Gate("Their rotation_euler is untouched", equals=0)

    flipped_axis = Falsifier("Track with -Z, as a camera would", trips=aim)
    muted = Falsifier("Leave one needle's constraint muted", trips=aim)
    track_to = Falsifier("Use Track To", trips=no_roll)
    run_twice = Falsifier("Add the constraints a second time", trips=live)
    write_back = Falsifier("Move a needle through matrix_world, which writes its aim back", trips=own_rotation)

    def stage(self) -> tuple[bpy.types.Object, list[bpy.types.Object]]:
        core, needles = needle_dome(self.needles)
        for needle in needles * (2 if self.run_twice else 1):
            constraint = needle.constraints.new("TRACK_TO" if self.track_to else "DAMPED_TRACK")
            constraint.target = core
            constraint.track_axis = "TRACK_NEGATIVE_Z" if self.flipped_axis else "TRACK_Z"
        needles[-1].constraints[0].mute = self.muted
        return core, needles

    def measure(self, scene: tuple[bpy.types.Object, list[bpy.types.Object]]) -> Readings:
        core, needles = scene
        for label, x in (("core moved", self.shift), ("core at home", 0.0)):
            core.location.x = x
            depsgraph = bpy.context.evaluated_depsgraph_get()
            turns = [needle.evaluated_get(depsgraph).matrix_world.to_quaternion() for needle in needles]
            bearings = [(core.location - needle.location).normalized() for needle in needles]
            dots = [(turn @ UP).dot(bearing) for turn, bearing in zip(turns, bearings, strict=True)]
            yield self.aim.of(dots, label=label)
            # Any roll about the needle's own axis makes the whole rotation larger than the swing.
            whole = [2 * math.acos(min(abs(turn.w), 1)) for turn in turns]
            yield self.no_roll.of(whole, expected=[UP.angle(bearing) for bearing in bearings], label=label)

        yield self.live.of(np.array([sum(map(is_live_track, needle.constraints)) for needle in needles]))
        if self.write_back:
            needles[-1].matrix_world.translation.z += 0.1
        yield self.own_rotation.of(np.array([needle.rotation_euler[:] for needle in needles]))

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        aimed = list(bpy.data.objects)
        flipped = wrong_twin(self, "flipped_axis", (5.5, 0, 0))
        captions = [right(aimed, "TRACK_Z"), wrong(flipped, "TRACK_NEGATIVE_Z")]
        return Shot(azimuth=0, elevation=16, captions=captions)


def is_live_track(constraint: bpy.types.Constraint) -> bool:
    return bool(constraint.type == "DAMPED_TRACK" and constraint.is_valid and not constraint.mute)
