"""Taking a joint's scale into its rig and skins. A bone has none at rest, so it would go when the pose is cleared."""

from collections.abc import Collection

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

from ..idioms.edit_bones import editing_bones
from ..idioms.foreach import read_positions, write_positions
from ..measure.skinning import SkinWeights, armatures_of
from . import clip_keys, clips

_LEAST_SCALE = 1e-6  # Less is a way to hide a part.


def apply_joint_scales(objects: Collection[bpy.types.Object]) -> None:
    """Every pose and clip looks as before. Where it could not, the scale stays in the pose: if it is uneven, or if
    a vertex follows both the scaled bones and others."""
    for rig in (obj for obj in objects if obj.pose):
        if not (scaled := [bone.name for bone in rig.pose.bones if _is_evenly_scaled(bone)]):
            continue
        skins = {obj: SkinWeights.deforming(obj) for obj in objects if obj.type == "MESH" and rig in armatures_of(obj)}
        for name in scaled:
            below = {name, *(bone.name for bone in rig.data.bones[name].children_recursive)}
            inside = {obj: _following(weights, below) for obj, weights in skins.items()}
            outside = {obj: _following(weights, {*weights.names} - below) for obj, weights in skins.items()}
            if not any((inside[obj] & outside[obj]).any() for obj in skins):
                _apply(rig, name, below, inside)


def _is_evenly_scaled(bone: bpy.types.PoseBone) -> bool:
    low, high = min(bone.scale), max(bone.scale)
    return bool(low > _LEAST_SCALE and high < 1.0001 * low and abs(low - 1) > 1e-4)


def _following(weights: SkinWeights, bones: Collection[str]) -> NDArray[np.bool_]:
    return np.asarray(weights.only(bones).sums() > 0)


def _apply(rig: bpy.types.Object, name: str, below: set[str], skins: dict[bpy.types.Object, NDArray[np.bool_]]) -> None:
    """`below` has the bone and all under it, and `skins` the vertices that follow those."""
    factor, pivot = rig.pose.bones[name].scale[0], rig.data.bones[name].head_local.copy()
    with editing_bones(rig) as bones:
        for bone in (bones[each] for each in below):
            matrix, length = bone.matrix.copy(), bone.length
            matrix.translation = pivot + factor * (bone.head - pivot)
            bone.length, bone.matrix = factor * length, matrix
    for obj in {obj.data: obj for obj in skins}.values():
        centre, chosen = np.array(obj.matrix_world.inverted_safe() @ rig.matrix_world @ pivot), skins[obj]
        points = read_positions(obj.data)
        points[chosen] = centre + factor * (points[chosen] - centre)
        write_positions(obj.data, points)
        for key in obj.data.shape_keys.key_blocks if obj.data.shape_keys else ():
            key.data.foreach_get("co", points.ravel())
            points[chosen] = centre + factor * (points[chosen] - centre)
            key.data.foreach_set("co", points.ravel())
    for child in rig.children:
        if child.parent_type == "BONE" and child.parent_bone in below:
            child.matrix_parent_inverse = Matrix.Scale(factor, 4) @ child.matrix_parent_inverse

    rig.pose.bones[name].scale = (1, 1, 1)
    factors = {rig.pose.bones[name].path_from_id("scale"): 1 / factor}
    for bone in (rig.pose.bones[each] for each in below - {name}):
        bone.location *= factor
        factors[bone.path_from_id("location")] = factor
    for track in clips.tracks_of([rig]):
        for curve in track.fcurves:
            if curve.data_path in factors:
                clip_keys.scale_keys([curve], (1, factors[curve.data_path]))
        track.action.update_tag()
    bpy.context.view_layer.update()
