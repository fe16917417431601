import bpy

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.bone_selection import bone_state
from ...idioms.edit_bones import editing_bones
from ...idioms.objects import create_object


class BoneSelection(Witness):
    """From 5.0 it is the pose bone that is selected or hidden in Pose Mode; before that it is the bone.

    `Bone.select` is gone, and raises. `Bone.hide` is still there but is only about Edit Mode, so setting it raises
    nothing and leaves the bone in view.
    """

    tags = ("animation", "armatures")
    bones = Param(4, min=3, max=16, help="Bones in the rig")

    reachable = Gate("A bone can be selected", watches=AttributeError)
    selected = Gate("Pose Mode has the first two bones selected, and no others", equals=0)
    visible = Gate("Pose Mode shows all the bones but the last")

    bone_select = Falsifier("Write Bone.select", trips=reachable, versions=">=5.0")
    select_all = Falsifier("Select every bone", trips=selected)
    bone_hide = Falsifier("Write Bone.hide", trips=visible, versions=">=5.0")
    hide_none = Falsifier("Hide no bone", trips=visible)

    def measure(self) -> Readings:
        rig = create_object("Rig", bpy.data.armatures.new("Rig"))
        with editing_bones(rig) as bones:
            for index in range(self.bones):
                bone = bones.new(f"Bone{index:02}")
                bone.head, bone.tail = (index, 0, 0), (index, 0, 1)
        bpy.context.view_layer.objects.active = rig
        bpy.ops.object.mode_set(mode="POSE")
        with self.reachable.watching():
            for index, bone in enumerate(rig.data.bones):
                (bone if self.bone_select else bone_state(bone)).select = self.select_all or index < 2
        chosen = {each.name for each in bpy.context.selected_pose_bones}
        yield self.selected.of(len(chosen ^ {"Bone00", "Bone01"}))

        last = rig.pose.bones[-1]
        (last.bone if self.bone_hide else bone_state(last)).hide = not self.hide_none
        yield self.visible.of(len(bpy.context.visible_pose_bones), expected=self.bones - 1)
