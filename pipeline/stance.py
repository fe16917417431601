"""The pose that a file stores for its joints. It need not be the bind pose, which is a rig's rest in Blender."""

from collections.abc import Iterable, Sequence

import bpy
import numpy as np
from mathutils import Matrix

from .clips import tracks_of

_SAME = 1e-4  # Of a turn, a scale, or the rig's reach.


def is_posed(objects: Iterable[bpy.types.Object]) -> bool:
    return any(bone.matrix_basis != Matrix() for obj in objects if obj.pose for bone in obj.pose.bones)


def settle(objects: Iterable[bpy.types.Object]) -> None:
    """A rig that only rounding keeps from its rest is put there."""
    for rig in (obj for obj in objects if obj.pose and obj.pose.bones):
        gaps = np.abs(np.array([bone.matrix_basis for bone in rig.pose.bones]) - np.eye(4))
        reach = max(bone.tail_local.length for bone in rig.data.bones)
        if gaps[:, :3, :3].max() < _SAME and gaps[:, :3, 3].max() < _SAME * reach:
            for bone in rig.pose.bones:
                bone.matrix_basis = Matrix()
    bpy.context.view_layer.update()


def key_into_clips(objects: Sequence[bpy.types.Object]) -> None:
    """Key the pose wherever a clip leaves it alone. The FBX exporter would write the rest there."""
    for rig in (obj for obj in objects if is_posed([obj])):
        held = {
            (bone.path_from_id(field), index): value
            for bone in rig.pose.bones
            for field in ("location", "rotation_quaternion", "scale")
            for index, value in enumerate(getattr(bone, field))
            if bone.matrix_basis != Matrix()
        }
        for track in tracks_of([rig]):
            curves, start = track.fcurves, track.action.frame_range[0]
            for path, index in sorted(held.keys() - {(curve.data_path, curve.array_index) for curve in curves}):
                curves.new(path, index=index).keyframe_points.insert(start, held[path, index])
