"""Where the nodes of a glTF file stand, at rest or at a moment of an animation, by the format's own rules."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from .glb import Glb
from .mesh_arrays import Floats
from .transforms import composed

Z_UP = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])  # From glTF's axes to Blender's.
AT_REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}
_PATHS = (*AT_REST, "weights")


def node_channels(animation: dict[str, Any]) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """The node, the property and the sampler of each channel that moves or morphs something."""
    for channel in animation.get("channels", ()):
        target = channel["target"]
        node, path = target.get("node"), target["path"]
        words = target.get("extensions", {}).get("KHR_animation_pointer", {}).get("pointer", "").split("/")
        if len(words) == 4 and words[1] == "nodes":
            node, path = int(words[2]), words[3]
        if node is not None and path in _PATHS:
            yield node, path, animation["samplers"][channel["sampler"]]


def time_range(glb: Glb, animation: dict[str, Any]) -> tuple[float, float]:
    inputs = {sampler["input"] for _, _, sampler in node_channels(animation)}
    times = np.concatenate([glb.accessor(index) for index in inputs])
    return float(times.min()), float(times.max())


def played(glb: Glb, animation: dict[str, Any], seconds: Floats) -> dict[tuple[int, str], Floats]:
    """For each node and property that the animation sets, a row for each time."""
    alike: dict[tuple[int, str, str, int], dict[int, Floats]] = {}
    for node, path, sampler in node_channels(animation):
        keys = glb.accessor(sampler["output"])
        alike.setdefault((sampler["input"], sampler.get("interpolation", "LINEAR"), path, keys.size), {})[node] = keys
    found: dict[tuple[int, str], Floats] = {}
    for (index, kind, path, _), outputs in alike.items():
        times = glb.accessor(index)[:, 0].astype(np.float64)
        shape = len(outputs), len(times), 3 if kind == "CUBICSPLINE" else 1, -1
        keys = np.array(list(outputs.values()), dtype=np.float64).reshape(shape).transpose(1, 2, 0, 3)
        values = _sample(times, keys, kind, seconds, path == "rotation")
        found |= {(node, path): values[:, column] for column, node in enumerate(outputs)}
    return found


def _sample(times: Floats, keys: Floats, kind: str, seconds: Floats, is_rotation: bool) -> Floats:
    """`keys` go by time, part of a key, node and component. Before the first key and after the last, those hold."""
    # Times are stored in single precision, so a step that is due now may seem to lie just ahead.
    left = (np.searchsorted(times, seconds + 1e-5, side="right") - 1).clip(0)
    right = np.minimum(left + 1, len(times) - 1)
    span = (times[right] - times[left])[:, None, None]
    t = ((seconds - times[left])[:, None, None] / np.where(span > 0, span, np.inf)).clip(0, 1)
    if kind == "STEP":
        values = keys[left, 0]
    elif kind == "CUBICSPLINE":  # A key is a tangent in, a value and a tangent out.
        values = (2 * t**3 - 3 * t**2 + 1) * keys[left, 1] + (3 * t**2 - 2 * t**3) * keys[right, 1]
        values += span * ((t**3 - 2 * t**2 + t) * keys[left, 2] + (t**3 - t**2) * keys[right, 0])
    elif is_rotation:
        cosine = (keys[left, 0] * keys[right, 0]).sum(axis=-1, keepdims=True)
        angle = np.maximum(np.arccos(np.abs(cosine).clip(0, 1)), 1e-6)
        values = np.sin((1 - t) * angle) * keys[left, 0] + np.copysign(np.sin(t * angle), cosine) * keys[right, 0]
    else:
        values = (1 - t) * keys[left, 0] + t * keys[right, 0]
    return values / np.maximum(np.linalg.norm(values, axis=-1, keepdims=True), 1e-30) if is_rotation else values


def world_matrices(nodes: list[dict[str, Any]], values: Mapping[tuple[int, str], Floats] | None = None) -> Floats:
    """Of each node. With `values` from `played`, of each node at each time."""
    times = np.shape(next(iter(values.values())))[:1] if values else ()
    parts = {}
    for path, default in AT_REST.items():
        stored = np.array([node.get(path, default) for node in nodes], dtype=np.float64).reshape(-1, len(default))
        parts[path] = np.tile(stored, (*times, 1, 1))
    for (index, path), rows in (values or {}).items():
        if path in parts:
            parts[path][:, index] = rows
    worlds = composed(*parts.values())
    for index, node in enumerate(nodes):
        if "matrix" in node:
            worlds[..., index, :, :] = local_matrix(node)
    children = {child for node in nodes for child in node.get("children", ())}
    level = [index for index in range(len(nodes)) if index not in children]
    while level:
        parents = {child: index for index in level for child in nodes[index].get("children", ()) if child in children}
        level, children = list(parents), children - parents.keys()
        worlds[..., level, :, :] = worlds[..., list(parents.values()), :, :] @ worlds[..., level, :, :]
    return worlds


def local_matrix(node: dict[str, Any]) -> Floats:
    if "matrix" in node:
        return np.array(node["matrix"], dtype=np.float64).reshape(4, 4).T
    return composed(*(np.array(node.get(path, default), dtype=np.float64) for path, default in AT_REST.items()))


def joint_matrices(glb: Glb, skin: dict[str, Any], worlds: Floats) -> Floats:
    """What each joint does to a vertex that it alone holds. The skinned node's own place plays no part."""
    moves = worlds[..., skin["joints"], :, :]
    if "inverseBindMatrices" in skin:  # Stored column by column.
        moves = (
            moves @ glb.accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)[: len(skin["joints"])]
        )
    return moves
