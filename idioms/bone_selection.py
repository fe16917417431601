"""Selecting and hiding a bone outside Edit Mode."""

from typing import Any

import bpy


def bone_state(bone: Any) -> Any:
    """What holds `select` and `hide` for a bone or a pose bone: from 5.0 the pose bone, and before that the bone."""
    is_pose_bone = isinstance(bone, bpy.types.PoseBone)
    if bpy.app.version < (5, 0):
        return bone.bone if is_pose_bone else bone
    if not isinstance(bone, bpy.types.Bone):
        return bone
    # Each object that shares the armature has a pose of its own, so the active one comes first.
    for obj in (bpy.context.view_layer.objects.active, *bpy.data.objects):
        if obj and obj.data == bone.id_data and obj.pose:
            return obj.pose.bones[bone.name]
    raise LookupError(f"no object has a pose for the bone {bone.name}")
