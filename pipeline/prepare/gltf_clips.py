"""Writing clips into a .glb that was exported without them.

Blender's exporter plays every clip for as long as the longest, and converts one key at a time.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...measure import glb_pose
from ...measure.glb import GlbWriter
from ...measure.mesh_arrays import Floats, Indices
from ...measure.transforms import decomposed, safe_inverse
from .. import clips

_SAME = 1e-5  # Of a quaternion, a scale, a weight, or the asset's reach. Single precision alone comes near it.
_PATH_OF = {"location": "translation", "scale": "scale", "value": "weights"}
_Channel = tuple[int, str]  # A node, and one of its properties.


@dataclass
class _Clip:
    """`values` has a row for each of the `seconds`. `keyed` says of each channel with curves whether they step."""

    name: str
    seconds: Floats
    values: dict[_Channel, Floats]
    keyed: dict[_Channel, bool]


def add_clips(glb: GlbWriter, objects: Sequence[bpy.types.Object]) -> None:
    nodes = _Nodes(glb.document, objects)
    with clips.without_modifiers(objects):
        played = [nodes.play(name, tracks) for name, tracks in clips.clips_of(objects).items()]
    moved = [{each for each, values in clip.values.items() if nodes.leaves_rest(each, values)} for clip in played]
    # An engine leaves a joint as the last clip had it, so each clip of a rig places all that any of them moves.
    posed = {each for own in moved for each in own if each[0] in nodes.rigs}
    for clip, own in zip(played, moved, strict=True):
        rigs = {nodes.rigs[node] for node, _ in clip.keyed if node in nodes.rigs}
        own |= {each for each in posed if nodes.rigs[each[0]] in rigs}
        own |= {each for each in clip.keyed if each[0] not in nodes.rigs}
        # A clip that is all stillness is still a clip.
        if channels := sorted(own) or sorted(clip.keyed)[:1]:
            glb.document.setdefault("animations", []).append(_animation(glb, clip, channels, nodes))


class _Nodes:
    """The file's nodes, and what each is in Blender. `rigs` has the armature of each joint."""

    def __init__(self, document: dict[str, Any], objects: Sequence[bpy.types.Object]) -> None:
        self._document, self._nodes = document, document["nodes"]
        self._parents = {child: index for index, node in enumerate(self._nodes) for child in node.get("children", ())}
        joints = {index for skin in document.get("skins", ()) for index in skin["joints"]}
        by_name = {obj.name: obj for obj in objects}
        self._objects: dict[int, bpy.types.Object] = {}
        self.rigs: dict[int, bpy.types.Object] = {}
        self._order = [index for index in range(len(self._nodes)) if index not in self._parents]
        for index in self._order:
            self._order += self._nodes[index].get("children", ())
            name, parent = self._nodes[index].get("name"), self._parents.get(index, -1)
            if index not in joints and name in by_name:
                self._objects[index] = by_name[name]
            elif (rig := self.rigs.get(parent) or self._objects.get(parent)) and rig.pose and name in rig.pose.bones:
                self.rigs[index] = rig
        self._shapes = {
            index: obj.data.shape_keys for index, obj in self._objects.items() if self._weights_at_rest(index)
        }
        self._reach = float(np.abs(glb_pose.world_matrices(self._nodes)[:, :3, 3]).max())
        self._by_curve = {(obj, ""): index for index, obj in self._objects.items() if "skin" not in self._nodes[index]}
        self._by_curve |= {(rig, self._bone(index).path_from_id()): index for index, rig in self.rigs.items()}

    def play(self, name: str, tracks: Sequence[clips.Track]) -> _Clip:
        scene, (start, end) = bpy.context.scene, clips.frame_range(tracks)
        frames = np.arange(start, end + 1)
        sources = {None: (scene.objects, "matrix_world", 16)}
        sources |= {rig: (rig.pose.bones, "matrix", 16) for rig in self.rigs.values()}
        sources |= {keys: (keys.key_blocks, "value", 1) for keys in self._shapes.values()}
        read = {
            owner: np.empty((len(frames), len(items) * width), dtype=np.float32)
            for owner, (items, _, width) in sources.items()
        }
        with clips.restoring(tracks), clips.playing(tracks):
            for row, frame in enumerate(frames.tolist()):
                scene.frame_set(frame)
                for owner, (items, field, _) in sources.items():
                    items.foreach_get(field, read[owner][row])
        values = self._transforms(read)
        for index, keys in self._shapes.items():
            names = self._document["meshes"][self._nodes[index]["mesh"]]["extras"]["targetNames"]
            values[index, "weights"] = read[keys][:, [keys.key_blocks.find(each) for each in names]]
        seconds = (frames - min(start, 0)) * scene.render.fps_base / scene.render.fps
        return _Clip(name, seconds, values, self._keyed(tracks))

    def tolerance(self, channel: _Channel) -> float:
        return _SAME * (self._reach / 5 if channel[1] == "translation" else 1)

    def leaves_rest(self, channel: _Channel, values: Floats) -> bool:
        index, path = channel
        rest = (
            self._weights_at_rest(index) if path == "weights" else self._nodes[index].get(path, glb_pose.AT_REST[path])
        )
        if path == "rotation" and values[0] @ rest < 0:
            values = -values
        return bool(np.abs(values - rest).max() > self.tolerance(channel))

    def _weights_at_rest(self, index: int) -> list[float]:
        node = self._nodes[index]
        return list(self._document["meshes"][node["mesh"]].get("weights", ())) if "mesh" in node else []

    def _bone(self, index: int) -> bpy.types.PoseBone:
        return self.rigs[index].pose.bones[self._nodes[index]["name"]]

    def _transforms(self, read: dict[Any, Any]) -> dict[_Channel, Floats]:
        """From Blender's matrices, which are stored column by column."""

        def matrices(owner: bpy.types.Object | None, index: int) -> Floats:
            return np.asarray(read[owner][:, 16 * index : 16 * index + 16].reshape(-1, 4, 4).swapaxes(1, 2))

        rows = {obj: row for row, obj in enumerate(bpy.context.scene.objects)}
        worlds = np.empty((len(self._nodes) + 1, len(read[None]), 4, 4))
        worlds[-1] = np.eye(4)
        free = []
        for index in self._order:
            obj = self.rigs.get(index) or self._objects.get(index)
            if obj is None or "skin" in self._nodes[index]:
                worlds[index] = worlds[self._parents.get(index, -1)] @ glb_pose.local_matrix(self._nodes[index])
                continue
            free.append(index)
            worlds[index] = glb_pose.Z_UP.T @ matrices(None, rows[obj])
            if index in self.rigs:
                worlds[index] @= matrices(obj, obj.pose.bones.find(self._nodes[index]["name"]))
            elif "camera" not in (node := self._nodes[index]) and "KHR_lights_punctual" not in node.get(
                "extensions", ()
            ):
                worlds[index] @= glb_pose.Z_UP  # Joints, cameras and lamps keep their own axes.
        parts = decomposed(safe_inverse(worlds[[self._parents.get(index, -1) for index in free]]) @ worlds[free])
        return {
            (index, path): each[row]
            for path, each in zip(glb_pose.AT_REST, parts, strict=True)
            for row, index in enumerate(free)
        }

    def _keyed(self, tracks: Sequence[clips.Track]) -> dict[_Channel, bool]:
        keyed: dict[_Channel, bool] = {}
        for track in tracks:
            morphed = [index for index, keys in self._shapes.items() if keys == track.owner]
            for curve in track.fcurves:
                holder, _, field = curve.data_path.rpartition(".")
                field = field.removeprefix("delta_")
                path = "rotation" if field.startswith("rotation_") else _PATH_OF.get(field)
                for index in morphed if path == "weights" else [self._by_curve.get((track.owner, holder))]:
                    if path and index is not None and keyed.get((index, path), True):
                        keyed[index, path] = all(key.interpolation == "CONSTANT" for key in curve.keyframe_points)
        return keyed


def _animation(glb: GlbWriter, clip: _Clip, channels: Sequence[_Channel], nodes: _Nodes) -> dict[str, Any]:
    samplers, targets = [], []
    for number, channel in enumerate(channels):
        values, steps = clip.values[channel], clip.keyed.get(channel, False)
        kept = _needed_keys(values, steps, nodes.tolerance(channel))
        output = values[kept].reshape(-1, 1) if channel[1] == "weights" else values[kept]
        sampler = {"input": glb.add(clip.seconds[kept, None], bounded=True), "output": glb.add(output)}
        samplers.append(sampler | ({"interpolation": "STEP"} if steps else {}))
        targets.append({"sampler": number, "target": {"node": channel[0], "path": channel[1]}})
    return {"name": clip.name, "channels": targets, "samplers": samplers}


def _needed_keys(values: Floats, steps: bool, tolerance: float) -> Indices:
    """The first, the last, and those that do not lie on the way between others."""
    frames = np.arange(len(values))
    if np.abs(values - values[0]).max() <= tolerance:
        return frames[:: max(len(frames) - 1, 1)]
    needed = np.ones(len(frames), dtype=bool)
    changes = np.diff(values, axis=0)
    needed[1:-1] = np.abs(changes[:-1] if steps else np.diff(changes, axis=0)).max(axis=1) > tolerance
    if needed.mean() > 0.5:  # Then it pays more to share the times with other channels.
        return frames
    if not steps:  # A slow curve bends too little from one frame to the next to be noticed.
        straight = np.column_stack([np.interp(frames, frames[needed], column[needed]) for column in values.T])
        needed |= np.abs(straight - values).max(axis=1) > 10 * tolerance
    return frames[needed]
