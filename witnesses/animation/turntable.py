import math
from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from bpy_extras import anim_utils
from numpy.typing import NDArray

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.channelbag import ensure_fcurves, share_action
from ...modeling.captions import right, wrong
from ...modeling.studio import Shot
from ...modeling.subjects.turntable import mark_angles, turntable


class Turntable(Witness):
    """Keys written through one portable path turn a platter by the same angle on every frame.

    Before 4.4 an action holds its F-curves. Since then it has a slot for each thing that it animates, and a
    strip holds a channelbag of F-curves for each slot. `action.fcurves` lingers on 4.4 and 4.5 and is gone in
    5.0. The quiet trap is sharing: given only the action, a second object has no slot and stands still.
    New keys ease in and out, so a turntable needs them linear.
    """

    tags = ("animation", "actions")
    still = "Two turntables share an action. The one with a slot has turned its monkey head; the other has not moved."
    frames = Param(24, min=8, max=240, help="Frames from the first key to the last")
    degrees = Param(360.0, min=15.0, max=720.0, help="The turn between the two keys")

    reachable = Gate("The F-curves can be reached", watches=AttributeError)
    helper_agrees = Gate("Blender's ensure helper finds the same channelbag", equals=1, versions=">=5.0", sentinel=True)
    angle = Gate("On every frame the platter has its share of the turn, in degrees", within=1e-3)
    shared = Gate("A second platter with the same action keeps step, in degrees", within=1e-3)

    action_fcurves = Falsifier("Reach for action.fcurves", trips=reachable, versions=">=5.0")
    eased_keys = Falsifier("Leave the keys' interpolation at Bezier", trips=angle)
    skip_slot = Falsifier("Share the action and assign no slot", trips=shared, versions=">=4.4")

    def stage(self) -> tuple[bpy.types.Object, bpy.types.Object]:
        platter, twin = turntable("Platter", -1.6), turntable("Twin", 1.6)
        fcurves = ensure_fcurves(platter)
        with self.reachable.watching():
            if self.action_fcurves:
                fcurves = platter.animation_data.action.fcurves
            curve = fcurves.new("rotation_euler", index=2)
        for frame, angle in ((1, 0.0), (1 + self.frames, math.radians(self.degrees))):
            key = curve.keyframe_points.insert(frame, angle)
            key.interpolation = "BEZIER" if self.eased_keys else "LINEAR"
        # The last key's frame is left out, or a looping full turn would show the same picture twice.
        bpy.context.scene.frame_end = self.frames

        if self.skip_slot:
            twin.animation_data_create().action = platter.animation_data.action
        else:
            share_action(platter, twin)
        return platter, twin

    def measure(self, platters: tuple[bpy.types.Object, bpy.types.Object]) -> Readings:
        platter, twin = platters
        if self.helper_agrees.applies:
            animation = platter.animation_data
            bag = anim_utils.action_ensure_channelbag_for_slot(animation.action, animation.action_slot)
            yield self.helper_agrees.of(list(bag.fcurves).count(ensure_fcurves(platter)[0]))

        steady = self.degrees * np.arange(self.frames + 1) / self.frames
        yield self.angle.of(np.degrees(play(platter, self.frames + 1)), expected=steady)
        yield self.shared.of(np.degrees(play(twin, self.frames + 1)), expected=steady)

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        platter, twin = bpy.data.objects["Platter"], bpy.data.objects["Twin"]
        bpy.context.scene.frame_set(1)
        captions = []
        if self.on(">=4.4"):
            twin.animation_data.action_slot = None
            captions = [right(platter, "Action and slot", "it turns"), wrong(twin, "Action alone", "nothing moves")]
        for each in (platter, twin):
            mark_angles(each, play(each, 1 + self.frames // 5))
        return Shot(azimuth=0, elevation=24, captions=captions)


def play(platter: bpy.types.Object, last_frame: int) -> NDArray[np.float64]:
    """The angle that the platter really has on each frame, counted on past a half turn."""
    angles = []
    for frame in range(1, last_frame + 1):
        bpy.context.scene.frame_set(frame)
        angles.append(platter.matrix_world.to_euler().z)
    return np.unwrap(angles)
