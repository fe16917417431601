"""Blender's FBX importers, made to give what the file says: its takes by name, its pose and its materials."""

import math
import tempfile
from pathlib import Path

import bpy
import numpy as np

from ..core.errors import UsageError
from ..core.versions import Version
from ..measure.fbx import Fbx
from . import clip_keys, clips
from .fbx_joints import as_bones, helper_joints
from .fbx_materials import find_textures, mend_materials
from .limits import Unreadable

BULK = ("Geometry", "AnimationCurve", "AnimationCurveNode", "Indexes", "Weights", "Pose", "Video", "Takes")


def import_fbx(filepath: str) -> set[str]:
    """In place of the operator, for a file from any program."""
    path, has_ufbx = Path(filepath), bpy.app.version >= (4, 5)
    try:
        fbx = Fbx.read(path, skip=BULK)
    except UsageError as error:
        raise Unreadable(str(error).removeprefix(f"{path} ")) from None
    if not has_ufbx and (fbx.is_text or fbx.version < 7100):
        kind = "a text FBX file" if fbx.is_text else "older than FBX 7.1"
        raise Unreadable(f"is {kind}, which this Blender ({Version(bpy.app.version)}) cannot read; --blender 4.5 can")
    before = {*bpy.data.objects, *bpy.data.materials, *bpy.data.images, *bpy.data.actions}
    with tempfile.TemporaryDirectory(prefix="witness-") as folder:
        if helpers := helper_joints(fbx):
            filepath = str(Path(folder, path.name))
            Path(filepath).write_bytes(as_bones(path.read_bytes(), helpers))
        result = _import_with_takes(filepath, fbx, before)
    if helpers and not any(obj.vertex_groups for obj in set(bpy.data.objects) - before):
        raise Unreadable("has a skin that is moved by helpers instead of bones, and Blender's importer loses it")
    find_textures(set(bpy.data.images) - before, path.parent)
    mend_materials(fbx, set(bpy.data.materials) - before)
    return result


def _import_with_takes(filepath: str, fbx: Fbx, before: set[bpy.types.ID]) -> set[str]:
    result: set[str]
    if bpy.app.version >= (4, 5):
        with clips.unplayed(before):
            result = bpy.ops.wm.fbx_import(filepath=filepath, anim_offset=0.0)
        _stash_takes(fbx, set(bpy.data.actions) - before, set(bpy.data.objects) - before)
    else:
        result = import_plain_fbx(filepath)
        _drop_layer_names(fbx, [action for action in set(bpy.data.actions) - before if action.name.count("|") > 1])
    return result


def import_plain_fbx(filepath: str) -> set[str]:
    """For a file that Blender wrote, which its older importer reads as it was meant."""
    with clips.unplayed(set(bpy.data.objects)):
        return set(bpy.ops.import_scene.fbx(filepath=filepath, anim_offset=0.0, use_image_search=False))


def _stash_takes(fbx: Fbx, actions: set[bpy.types.Action], objects: set[bpy.types.Object]) -> None:
    """A take is one action, with a slot named after each thing that it moves. Only the first take is assigned."""
    owners = {(owner.id_type, owner.name): owner for owner in clips.owners_of(objects)}
    render, spans = bpy.context.scene.render, fbx.takes if len(actions) > 1 else {}
    for action in sorted(actions, key=lambda action: action.name):
        action.use_fake_user = False
        _trim(action, *(each * render.fps / render.fps_base for each in spans.get(action.name, (-math.inf, math.inf))))
        for slot in action.slots:
            if owner := owners.get((slot.target_id_type, slot.name_display)):
                clips.Track(action.name, owner, action, slot).stash(owner)
                owner.animation_data.action = None
    clips.restore_names(objects, [take.label for take in fbx.objects("AnimationStack")])


def _trim(action: bpy.types.Action, start: float, stop: float) -> None:
    """Takes may be spans of one timeline. An engine plays each from its own start, and only to its own end."""
    first, last = action.frame_range
    cuts = start < last and stop > first and (start > first + 1 or stop < last - 1)
    start, stop = (max(start, first), min(stop, last)) if cuts else (first, last)
    if not cuts and abs(start) < 0.01:
        return
    linear = bpy.types.Keyframe.bl_rna.properties["interpolation"].enum_items["LINEAR"].value
    for curve in (curve for bag in action.layers[0].strips[0].channelbags for curve in bag.fcurves):
        keys = clip_keys.read_keys(points := curve.keyframe_points, "co")
        if cuts:
            inside = keys[(keys[:, 0] > start + 0.01) & (keys[:, 0] < stop - 0.01)]
            keys = np.vstack([(start, curve.evaluate(start)), inside, (stop, curve.evaluate(stop))])
            points.clear()
            points.add(len(keys))
            points.foreach_set("interpolation", [linear] * len(keys))
        points.foreach_set("co", (keys - (start, 0)).astype(np.float32).ravel())
        curve.update()


def _drop_layer_names(fbx: Fbx, actions: list[bpy.types.Action]) -> None:
    """The older importer names an action `Owner|Take|Layer`. The layer is needed only to tell several apart."""
    for take in fbx.objects("AnimationStack") if actions else ():
        if len(layers := fbx.attached(take, "AnimationLayer")) == 1 and layers[0].label != take.label:
            for action in actions:
                if action.name.endswith(f"|{take.label}|{layers[0].label}"):
                    action.name = action.name.removesuffix(f"|{layers[0].label}")
