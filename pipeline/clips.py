"""An asset's animations, kept in one form whatever the importer made: a muted NLA track for each clip."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import bpy
from mathutils import Matrix

from ..core.errors import UsageError
from ..core.text import listed

_TRANSFORMS = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")
TRANSFORMS = (*_TRANSFORMS, *(f"delta_{name}" for name in _TRANSFORMS if name != "rotation_axis_angle"))
_NAME_BYTES = 63  # Of an NLA track.
_WHOLE_NAME = "whole clip name"


@dataclass(frozen=True)
class Track:
    """What one object, or one mesh's shape keys, does in a clip. There are no slots before 4.4."""

    clip: str
    owner: bpy.types.ID
    action: bpy.types.Action
    slot: Any

    @property
    def fcurves(self) -> Any:
        if bpy.app.version < (4, 4):
            return self.action.fcurves
        strips = (strip for layer in self.action.layers for strip in layer.strips)
        return next((bag.fcurves for strip in strips if self.slot and (bag := strip.channelbag(self.slot))), ())

    def stash(self, owner: bpy.types.ID) -> None:
        track = owner.animation_data_create().nla_tracks.new()
        strip = track.strips.new(self.clip, int(self.action.frame_range[0]), self.action)
        if self.slot:
            strip.action_slot = self.slot
        track.name, strip.name, track.mute = self.clip, self.clip, True
        if len(self.clip.encode()) > _NAME_BYTES:
            self.action[_WHOLE_NAME] = self.clip

    def assign(self) -> None:
        self.owner.animation_data.action = self.action
        if self.slot:
            self.owner.animation_data.action_slot = self.slot


def owners_of(objects: Iterable[bpy.types.Object]) -> list[bpy.types.ID]:
    owners = (owner for obj in objects for owner in (obj, getattr(obj.data, "shape_keys", None)))
    return list(dict.fromkeys(owner for owner in owners if owner))


def tracks_of(owners: Iterable[bpy.types.ID]) -> list[Track]:
    """The tracks that `gather` made."""
    return [
        Track(strip.action.get(_WHOLE_NAME, track.name), owner, strip.action, getattr(strip, "action_slot", None))
        for owner in owners
        if owner.animation_data
        for track in owner.animation_data.nla_tracks
        for strip in track.strips
    ]


def restore_names(objects: Iterable[bpy.types.Object], names: Sequence[str]) -> None:
    """An importer cuts a name that is too long for a track, and numbers those that are then the same."""
    whole: dict[str, str] = {}
    for name in names:
        endings = (f".{number:03}" if number else "" for number in range(len(names)))
        cut = (name.encode()[: _NAME_BYTES - len(each)].decode(errors="ignore") + each for each in endings)
        whole[next(each for each in cut if each not in whole)] = name
    for track in tracks_of(owners_of(objects)):
        if len((name := whole.get(track.clip, "")).encode()) > _NAME_BYTES:
            track.action[_WHOLE_NAME] = name


def shorten_names(objects: Iterable[bpy.types.Object]) -> set[str]:
    """To those of their tracks. Returns the names that were too long."""
    return {name for track in tracks_of(owners_of(objects)) if (name := track.action.pop(_WHOLE_NAME, None))}


def clips_of(objects: Iterable[bpy.types.Object]) -> dict[str, list[Track]]:
    clips: dict[str, list[Track]] = {}
    for track in tracks_of(owners_of(objects)):
        clips.setdefault(track.clip, []).append(track)
    return dict(sorted(clips.items()))


def gather(
    objects: Sequence[bpy.types.Object],
    spare: Sequence[bpy.types.Action],
    only: Sequence[str] | None = None,
    *,
    keeps_pose: bool = False,
) -> None:
    """Stash every action of these objects, and of the `spare` ones those that are meant for them.

    What was playing is left as it starts, and bones and all else at rest. With `only`, the other clips are dropped.
    With `keeps_pose`, the bones stay as they stand.
    """
    rigs = [obj for obj in objects if obj.pose]
    names: set[str] = set()
    playing = {owner: _playing(owner) for owner in owners_of(objects)}
    for owner in owners_of(objects):
        found = {track.action: track for track in _found(owner, spare, rigs == [owner]) if len(track.fcurves)}
        if data := owner.animation_data:
            data.use_tweak_mode = False
            data.action = None
            for old in list(data.nla_tracks):
                data.nla_tracks.remove(old)
        for track in sorted(found.values(), key=lambda track: track.clip):
            names.add(track.clip)
            if only is None or track.clip in only:
                track.stash(owner)
    if unknown := [name for name in only or () if name not in names]:
        raise UsageError(f"has no clip {unknown[0]}; it has {listed(names, 20) or 'none'}")
    for tracks in reversed(clips_of(objects).values()):
        if moved := [track for track in tracks if track.action in playing[track.owner]]:
            show(moved, 0)
    for rig in rigs:
        rig.data.pose_position = "POSE"
        for bone in () if keeps_pose else rig.pose.bones:
            bone.matrix_basis = Matrix()
    bpy.context.view_layer.update()


def _playing(owner: bpy.types.ID) -> list[bpy.types.Action]:
    if not (data := owner.animation_data):
        return []
    return [data.action, *(strip.action for track in data.nla_tracks if not track.mute for strip in track.strips)]


@contextmanager
def unplayed(others: set[bpy.types.ID]) -> Iterator[None]:
    """Around an import. An importer plays the first clip, which overwrites the pose and the weights of the file."""

    def stop(*_: Any) -> None:
        for owner in owners_of(set(bpy.data.objects) - others):
            if owner.animation_data and owner.animation_data.action:
                owner.animation_data.action = None

    bpy.app.handlers.depsgraph_update_pre.append(stop)
    try:
        yield
    finally:
        bpy.app.handlers.depsgraph_update_pre.remove(stop)


def frame_range(tracks: Iterable[Track]) -> tuple[int, int]:
    ranges = [track.action.frame_range for track in tracks]
    return math.floor(min(each[0] for each in ranges) + 0.01), math.floor(max(each[1] for each in ranges) + 0.01)


@contextmanager
def restoring(tracks: Sequence[Track]) -> Iterator[Callable[[], None]]:
    """Afterwards, put back every value that these tracks set when they play. The function given does so sooner."""
    before = []
    for owner, path in {(track.owner, curve.data_path) for track in tracks for curve in track.fcurves}:
        holder, _, name = path.rpartition(".")
        try:
            target = owner.path_resolve(holder) if holder else owner
            value = getattr(target, name)
        except (ValueError, AttributeError):
            continue  # A curve for something that is gone, or for a custom property.
        before.append((target, name, value[:] if hasattr(value, "__len__") else value))

    def restore() -> None:
        for target, name, value in before:
            setattr(target, name, value)

    try:
        yield restore
    finally:
        restore()
        bpy.context.view_layer.update()


def drop_still_curves(obj: bpy.types.Object) -> set[str]:
    """Remove the transform curves that only repeat the object's values, as in FBX. Returns the paths of the rest."""
    tracks = tracks_of([obj])
    curves = [(track, curve) for track in tracks for curve in track.fcurves if curve.data_path in TRANSFORMS]
    moving = {
        curve.data_path
        for _, curve in curves
        if curve.modifiers
        or any(
            abs(key.co[1] - getattr(obj, curve.data_path)[curve.array_index]) > 1e-5 for key in curve.keyframe_points
        )
    }
    for track, curve in curves:
        # Another object may play the same action, and a clip that is all stillness is still a clip.
        if curve.data_path not in moving and len(track.fcurves) > 1 and not _is_shared(track):
            track.fcurves.remove(curve)
    return {curve.data_path for track in tracks for curve in track.fcurves if curve.data_path in TRANSFORMS}


def _is_shared(track: Track) -> bool:
    return len(track.slot.users()) > 1 if track.slot else track.action.users - track.action.use_fake_user > 1


@contextmanager
def playing(tracks: Sequence[Track]) -> Iterator[None]:
    for track in tracks:
        track.assign()
    try:
        yield
    finally:
        for track in tracks:
            track.owner.animation_data.action = None


@contextmanager
def without_modifiers(objects: Sequence[bpy.types.Object]) -> Iterator[None]:
    """For sampling bones and nodes: deforming the meshes would take most of each frame's time."""
    modifiers = [each for obj in objects for each in obj.modifiers if each.show_viewport]
    try:
        for each in modifiers:
            each.show_viewport = False
        yield
    finally:
        for each in modifiers:
            each.show_viewport = True


def show(tracks: Sequence[Track], offset: int) -> None:
    """Pose a clip this many frames from its start."""
    with playing(tracks):
        bpy.context.scene.frame_set(frame_range(tracks)[0] + offset)


def _found(owner: bpy.types.ID, spare: Sequence[bpy.types.Action], is_only_rig: bool) -> Iterator[Track]:
    """A later track for the same action names it better."""
    prefix = f"{owner.name}|"  # The FBX importer's mark. It assigns only the first take.
    for action in spare:
        # An object's mark is also on the takes of its camera or light, which it cannot play.
        slots = (slot for slot in getattr(action, "slots", ()) if slot.target_id_type in (owner.id_type, "UNSPECIFIED"))
        track = Track(action.name.removeprefix(prefix), owner, action, next(slots, None))
        if bpy.app.version < (4, 4) and action.id_root not in (owner.id_type, "", "UNSPECIFIED"):
            continue
        poses = is_only_rig and any(curve.data_path.startswith("pose.bones") for curve in track.fcurves)
        if action.name.startswith(prefix) or poses:
            yield track
    if not (data := owner.animation_data):
        return
    if data.action:
        yield Track(data.action.name.removeprefix(prefix), owner, data.action, getattr(data, "action_slot", None))
    for nla in data.nla_tracks:
        is_named = len(nla.strips) == 1 and not nla.name.startswith(("NlaTrack", "[Action Stash]"))
        for strip in nla.strips:
            if strip.action:
                name = nla.name if is_named else strip.action.name
                yield Track(
                    strip.action.get(_WHOLE_NAME, name), owner, strip.action, getattr(strip, "action_slot", None)
                )
