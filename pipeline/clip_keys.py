"""Changing the keys of an asset's clips: their frames, their values, and how many there are."""

from collections.abc import Iterable, Sequence
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from .clips import owners_of, tracks_of

_WIDE_TURN = np.radians(20)  # Below it, blending by component is off by a hundredth of a degree.


def fit_frame_rate(objects: Sequence[bpy.types.Object]) -> bool:
    """Exporters sample whole frames, and glTF's keys arrive at any time. Choose a rate at which all are seen.

    Returns whether it changed.
    """
    render = bpy.context.scene.render
    curves = {curve for track in tracks_of(owners_of(objects)) for curve in track.fcurves}
    frames = np.concatenate([np.empty((0, 2)), *(read_keys(each.keyframe_points, "co") for each in curves)])[:, 0]
    fitting = (
        rate
        for rate in (render.fps, 30, 25, 48, 50, 60)
        if np.allclose(moved := frames * rate / render.fps, moved.round(), rtol=0, atol=0.01)
    )
    rate = next(fitting, max(render.fps, 60))
    stretch, render.fps = rate / render.fps, rate
    scale_keys(curves, (stretch, 1))
    for track in tracks_of(owners_of(objects)):
        track.action.update_tag()  # Or 4.2 goes on playing the old keys.
    return bool(stretch != 1)


def follow_arcs(objects: Sequence[bpy.types.Object]) -> None:
    """glTF turns at an even pace between two keys (slerp). Blender blends each component, which in a wide turn is
    up to 8 degrees off, so such a turn gets more keys.
    """
    for track in tracks_of(owners_of(objects)):
        rotations: dict[str, list[Any]] = {}
        for curve in track.fcurves:
            if curve.data_path.endswith("rotation_quaternion"):
                rotations.setdefault(curve.data_path, []).append(curve)
        for curves in rotations.values():
            _subdivide_wide_turns(curves)
        track.action.update_tag()


def _subdivide_wide_turns(curves: list[Any]) -> None:
    """The importer gives the four curves the same frames and interpolation, and signs that take the shorter way."""
    points = curves[0].keyframe_points
    if len(points) < 2 or points[0].interpolation != "LINEAR":
        return
    keys = np.stack([read_keys(curve.keyframe_points, "co") for curve in curves], axis=1).astype(np.float64)
    frames, values = keys[:, 0, 0], keys[:, :, 1]
    values /= np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-30)
    arcs = np.arccos((values[:-1] * values[1:]).sum(axis=1).clip(0, 1))
    # Exporters sample whole frames, so they never look between keys that are one apart.
    if not len(wide := np.flatnonzero((2 * arcs > _WIDE_TURN) & (np.diff(frames) > 1.01))):
        return
    shares, arcs = np.linspace(0, 1, 10)[1:-1, None], arcs[wide]
    weights = np.sin(np.stack([1 - shares, shares]) * arcs)[..., None] / np.sin(arcs)[:, None]
    values = np.concatenate([values, *(weights[0] * values[wide] + weights[1] * values[wide + 1])])
    frames = np.concatenate([frames, *((1 - shares) * frames[wide] + shares * frames[wide + 1])])
    linear = bpy.types.Keyframe.bl_rna.properties["interpolation"].enum_items["LINEAR"].value
    for curve, column in zip(curves, values.T, strict=True):
        points = curve.keyframe_points
        points.add(len(frames) - len(points))
        points.foreach_set("co", np.column_stack([frames, column]).astype(np.float32).ravel())
        points.foreach_set("interpolation", [linear] * len(frames))
        curve.update()


def read_keys(points: Any, field: str) -> NDArray[np.float32]:
    values = np.empty((len(points), 2), dtype=np.float32)
    points.foreach_get(field, values.ravel())
    return values


def scale_keys(curves: Iterable[Any], factors: tuple[float, float]) -> None:
    """Multiply the frames and the values of these curves' keys. A frame that is all but whole becomes so."""
    keys = [curve.keyframe_points for curve in curves]
    ends = np.cumsum([2 * len(points) for points in keys], dtype=np.int64)
    values = np.empty(ends[-1] if keys else 0, dtype=np.float32)
    rows, spans = values.reshape(-1, 2), list(zip(keys, np.split(values, ends), strict=False))
    for field in ("co", "handle_left", "handle_right"):
        for points, own in spans:
            points.foreach_get(field, own)
        rows *= factors
        whole = rows[:, 0].round()
        rows[:, 0] = np.where(np.abs(rows[:, 0] - whole) < 0.01, whole, rows[:, 0])
        for points, own in spans:
            points.foreach_set(field, own)
