import math
from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Quaternion
from numpy.typing import NDArray

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.edit_bones import editing_bones
from ...idioms.foreach import read_positions
from ...idioms.objects import create_object
from ...measure.skinning import SkinWeights, linear_blend
from ...modeling import rigging
from ...modeling.captions import Caption
from ...modeling.studio import Shot
from ...modeling.subjects.ribbed_hose import paint_weights, ribbed_hose

LENGTH = 3.0


class ArmatureBend(Witness):
    """An Armature modifier puts each vertex at the weighted mean of where its bones would carry it.

    That is linear blend skinning. Bones are made in `edit_bones`, which is empty outside Edit Mode. A vertex
    group binds to the bone of exactly its name, in any order; a misspelt one is ignored without a word. A pose
    bone turns by its quaternion, and ignores `rotation_euler` until `rotation_mode` says otherwise.
    """

    tags = ("animation", "armatures", "skinning")
    still = "A ribbed hose in three poses, from upright to fully bent, coloured by the bones that hold each part."
    bones = Param(4, min=3, max=8, help="Bones in the chain")
    bend = Param(100.0, min=10.0, max=170.0, help="The bend of all joints together, in degrees")

    no_edit_bones = Gate("Outside Edit Mode, edit_bones is empty", equals=0, sentinel=True)
    bone_count = Gate("The armature has its bones all the same")
    root = Gate("The root stays", within=1e-6)
    tip = Gate("The tip moves to the end of the bent chain", within=1e-5)
    skinned = Gate("Every vertex is where linear blend skinning puts it", within=1e-5)

    count_edit_bones = Falsifier("Look for the bones in edit_bones", trips=bone_count)
    bend_root = Falsifier("Turn every bone, the root too", trips=root)
    no_pose = Falsifier("Set rotation_euler on bones in quaternion mode, which poses nothing", trips=tip)
    misnamed_group = Falsifier("Spell one group's name in small letters", trips=skinned)
    preserve_volume = Falsifier("Turn on Preserve Volume, which blends dual quaternions", trips=skinned)

    @property
    def names(self) -> list[str]:
        return [f"Bone {index}" for index in range(self.bones)]

    def weights_at(self, rest: NDArray[Any]) -> NDArray[Any]:
        """Full at the middle of a bone, and fading to nothing at the middles of its neighbours."""
        place = np.clip(rest[:, 2:] / LENGTH * self.bones - 0.5, 0, self.bones - 1)
        return np.asarray(np.maximum(1 - abs(place - np.arange(self.bones)), 0))

    def pose(self, rig: bpy.types.Object, degrees: float) -> None:
        angle = math.radians(degrees) / (self.bones - 1)
        for name in self.names[0 if self.bend_root else 1 :]:
            if self.no_pose:
                rig.pose.bones[name].rotation_euler.x = angle
            else:
                rig.pose.bones[name].rotation_quaternion = Quaternion((1, 0, 0), angle)

    def stage(self) -> bpy.types.Object:
        rig, link = create_object("Rig", bpy.data.armatures.new("Rig")), LENGTH / self.bones
        with editing_bones(rig) as edit_bones:
            for index, name in enumerate(self.names):
                bone = edit_bones.new(name)
                bone.head, bone.tail = (0, 0, link * index), (0, 0, link * (index + 1))
                bone.parent = edit_bones[self.names[index - 1]] if index else None
        hose = ribbed_hose("Hose", LENGTH)
        # Last bone first, so that no binding by index could pass.
        rigging.bind(hose, rig, self.names[::-1], self.weights_at(read_positions(hose.data))[:, ::-1])
        if self.misnamed_group:
            hose.vertex_groups["Bone 1"].name = "bone 1"
        hose.modifiers["Armature"].use_deform_preserve_volume = self.preserve_volume
        self.pose(rig, self.bend)
        return hose

    def measure(self, hose: bpy.types.Object) -> Readings:
        armature = hose.parent.data
        yield self.no_edit_bones.of(len(armature.edit_bones))
        yield self.bone_count.of(len(armature.edit_bones if self.count_edit_bones else armature.bones), self.bones)

        rest, posed = read_positions(hose.data), rigging.posed_positions(hose)
        foot, top = rest[:, 2] == 0, rest[:, 2] == LENGTH
        yield self.root.of(posed[foot], expected=rest[foot])

        link = LENGTH / self.bones
        leans = np.linspace(0, math.radians(self.bend), self.bones)
        joints = np.cumsum([(0, 0, 0), *((0, -link * math.sin(a), link * math.cos(a)) for a in leans)], axis=0)
        yield self.tip.of(posed[top].mean(axis=0), expected=joints[-1])

        moves = {
            name: Matrix.Translation(joint) @ Matrix.Rotation(lean, 4, "X") @ Matrix.Translation((0, 0, -link * index))
            for index, (name, joint, lean) in enumerate(zip(self.names, joints[:-1], leans, strict=True))
        }
        table = self.weights_at(rest)
        weights = SkinWeights.from_slots(self.names, np.broadcast_to(range(self.bones), table.shape), table)
        yield self.skinned.of(posed, expected=linear_blend(rest, weights, moves))

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        hose = bpy.data.objects["Hose"]
        paint_weights(hose, SkinWeights.of(hose).table(self.names))
        captions = []
        for step in range(3):
            self.pose(hose.parent, self.bend * step / 2)
            posed = rigging.snapshot(hose, (1.7 * step, 0, 0))
            posed.rotation_euler.z = math.pi / 2
            captions.append(Caption(posed, f"Bent {self.bend * step / 2:.0f}°" if step else "At rest"))
        hose.hide_render = True
        return Shot(azimuth=0, elevation=14, captions=captions)
