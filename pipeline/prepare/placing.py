"""Standing an asset upright at its size and origin, with transforms applied and every part's pivot kept."""

from collections.abc import Mapping, Sequence

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...core.errors import UsageError
from ...idioms.objects import create_object
from ...measure.mesh_arrays import Floats
from .. import clip_keys, clips
from .options import Options
from .realising import ancestors, parents_first

_FORWARD = {"X": "Z", "Y": "Z", "Z": "-Y"}
Y_UP_TO_Z_UP = Matrix(((1, 0, 0, 0), (0, 0, -1, 0), (0, 1, 0, 0), (0, 0, 0, 1)))


def placement(points: Floats, options: Options, file_up: str, unit: float) -> Matrix:
    """From the world as it was imported to the asset's. `file_up` is the axis that the importer took for up."""
    up = options.up or file_up
    forward = options.forward or _FORWARD[file_up if up[-1] == "X" else up[-1]]
    if up[-1] == forward[-1]:
        raise UsageError(f"--forward {forward} lies on this file's up axis: give --up too")
    imported = Y_UP_TO_Z_UP.to_3x3() if file_up == "Y" else Matrix.Identity(3)
    top, back = imported @ _axis(up), -(imported @ _axis(forward))
    turn = Matrix((back.cross(top), back, top))
    turned = points @ np.array(turn).T
    low, high = turned.min(axis=0), turned.max(axis=0)
    if options.height and high[2] - low[2] <= 1e-6 * (high - low).max():
        raise UsageError("is flat, so no scale gives it a --height")
    scale = options.height / (high[2] - low[2]) if options.height else unit
    middle = (low + high) / 2
    origin = {"base": (*middle[:2], low[2]), "centre": middle, "keep": (0, 0, 0)}[options.origin]
    return Matrix.Scale(scale, 4) @ Matrix.Translation(-Vector(origin)) @ turn.to_4x4()


def moving_objects(objects: Sequence[bpy.types.Object]) -> dict[bpy.types.Object, set[str]]:
    """Those whose own transform is animated, with the properties that are."""
    found = {obj: clips.drop_still_curves(obj) for obj in objects}
    return {obj: paths for obj, paths in found.items() if paths or obj.constraints}


def place(
    objects: Sequence[bpy.types.Object],
    matrix: Matrix,
    recentre: bool,
    name: str,
    sharers: Mapping[str, str] | None = None,
) -> dict[bpy.types.Object, Matrix]:
    """Move the asset by a matrix of uniform scale. Returns its objects, with a new root if one is needed, and for
    each the matrix that its meshes must take.

    With `recentre`, a node that holds the whole asset, or has no pivot of its own, gets the world's origin.
    An animated node keeps its rotation, which its keys are relative to. So do `sharers`, which are given by
    name with the name of their mesh, unless they are mirrored or sheared.
    """
    bpy.context.view_layer.update()
    moving, objects = moving_objects(objects), parents_first(objects)
    above_joints = {each for obj in objects if obj in moving or obj.pose for each in ancestors(obj)}
    above_meshes = set.intersection(*({obj, *ancestors(obj)} for obj in objects if obj.type == "MESH"))
    holders = {each for obj in objects if obj.type == "MESH" for each in (obj, *ancestors(obj))}
    centred = {obj for obj in holders if obj in above_meshes or not obj.matrix_world.translation.length}
    added = []
    if matrix.to_quaternion().angle > 1e-6 and any(obj in moving and not obj.parent for obj in objects):
        added.append(create_object(f"{name}_root"))
        for obj in objects:
            obj.parent = obj.parent or added[0]

    # What was taken out of each node's transform, for its data and its children to take up.
    taken: dict[bpy.types.Object | None, Matrix] = dict.fromkeys([None, *added], matrix)
    worlds: dict[bpy.types.Object | None, Matrix] = {each: Matrix() for each in taken}
    scaled: set[int] = set()
    shared: dict[str, Matrix] = {}
    for obj in objects:
        carry = taken[obj.parent]
        if obj.parent_type == "BONE":
            carry = _scaling(carry)
        if obj.parent:
            carry = carry @ obj.matrix_parent_inverse
        local = carry @ obj.matrix_basis
        if obj in moving:
            taken[obj] = _rescale_motion(obj, carry, moving[obj], scaled)
        elif sharers and obj.name in sharers and obj not in above_joints and _decomposes(local):
            taken[obj] = shared.setdefault(sharers[obj.name], _scaling(local))
            _set_local(obj, local @ taken[obj].inverted_safe())
        else:
            kept = Matrix.Translation(local.translation)
            if (obj in above_joints or obj.pose) and not _is_similarity(local):
                kept = Matrix.LocRotScale(*(local @ _scaling(local).inverted_safe()).decompose())
            elif obj.type in ("CAMERA", "LIGHT") or (obj.type == "EMPTY" and not obj.children):
                kept = Matrix.LocRotScale(local.translation, local.to_quaternion(), None)  # Its direction is its point.
            elif recentre and obj in centred and obj.parent in worlds and obj.parent_type != "BONE":
                kept = worlds[obj.parent].inverted_safe()
            _set_local(obj, kept)
            taken[obj] = kept.inverted_safe() @ local
            if obj.parent in worlds:
                worlds[obj] = worlds[obj.parent] @ kept
        if obj.type == "ARMATURE":
            obj.data.transform(taken[obj])
            _scale_keys(obj, "].location", factor := _scaling(taken[obj])[0][0], scaled)
            for bone in obj.pose.bones:
                bone.location *= factor
    bpy.context.view_layer.update()
    return {obj: taken[obj] for obj in (*added, *objects)}


def _rescale_motion(obj: bpy.types.Object, carry: Matrix, paths: set[str], scaled: set[int]) -> Matrix:
    """Lengths go into the location keys, and the rest of `carry` in front of them."""
    scaling = _scaling(carry)
    for path in ("location", "delta_location"):
        setattr(obj, path, getattr(obj, path) * scaling[0][0])
        _scale_keys(obj, path, scaling[0][0], scaled)
    if obj.parent:
        obj.matrix_parent_inverse = carry @ scaling.inverted_safe()
    else:
        obj.delta_location += carry.translation
    own = Matrix.Diagonal(obj.scale).to_4x4()
    if "scale" in paths or not _is_similarity(own):
        return scaling
    obj.scale = (1, 1, 1)
    return scaling @ own


def _scale_keys(obj: bpy.types.Object, path: str, factor: float, scaled: set[int]) -> None:
    """`path` is the object's own, or the end of its bones'. `scaled` keeps a shared action from being done twice."""
    for track in clips.tracks_of([obj]) if factor != 1 else ():
        is_bones = path.startswith("]")
        curves = (
            each for each in track.fcurves if each.data_path == path or (is_bones and each.data_path.endswith(path))
        )
        fresh = {each.as_pointer(): each for each in curves if each.as_pointer() not in scaled}
        scaled.update(fresh)
        clip_keys.scale_keys(fresh.values(), (1, factor))
        track.action.update_tag()  # Or 4.2 goes on playing the old keys.
        obj.update_tag()


def _set_local(obj: bpy.types.Object, matrix: Matrix) -> None:
    obj.delta_location = obj.delta_rotation_euler = (0, 0, 0)
    obj.delta_rotation_quaternion, obj.delta_scale = (1, 0, 0, 0), (1, 1, 1)
    obj.matrix_parent_inverse, obj.matrix_basis = Matrix(), matrix


def _scaling(matrix: Matrix) -> Matrix:
    """The uniform scale that changes volumes as this matrix does."""
    return Matrix.Scale(abs(np.linalg.det(np.array(matrix))) ** (1 / 3), 4)


def _is_similarity(matrix: Matrix) -> bool:
    stretches = np.linalg.svd(np.array(matrix.to_3x3()), compute_uv=False)
    return bool(stretches[0] <= 1.0001 * stretches[2]) and not matrix.is_negative


def _decomposes(matrix: Matrix) -> bool:
    """Whether a location, a rotation and a positive scale can say it."""
    axes = np.array(matrix.to_3x3().normalized())
    return bool(np.allclose(axes.T @ axes, np.eye(3), atol=1e-4)) and not matrix.is_negative


def _axis(name: str) -> Vector:
    return Matrix.Identity(3)["XYZ".index(name[-1])] * (-1 if name[0] == "-" else 1)
