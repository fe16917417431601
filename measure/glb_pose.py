"""Where the nodes of a glTF file stand, at rest or at a moment of an animation, by the format's own rules."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .glb import Glb
from .mesh_arrays import Floats

Z_UP = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])  # From glTF's axes to Blender's.
_PATHS = ("translation", "rotation", "scale", "weights")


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


def posed_nodes(glb: Glb, animation: dict[str, Any], seconds: float) -> list[dict[str, Any]]:
    """Copies of the nodes. What the animation leaves alone is as the file stores it."""
    nodes = [dict(node) for node in glb.document["nodes"]]
    for node, path, sampler in node_channels(animation):
        nodes[node][path] = sample(glb, sampler, np.array([seconds]), path == "rotation")[0]
    return nodes


def sample(glb: Glb, sampler: dict[str, Any], seconds: Floats, is_rotation: bool) -> Floats:
    """A row for each time. Before the first key and after the last, those hold."""
    times, kind = glb.accessor(sampler["input"])[:, 0].astype(np.float64), sampler.get("interpolation", "LINEAR")
    keys = glb.accessor(sampler["output"]).astype(np.float64).reshape(len(times), 3 if kind == "CUBICSPLINE" else 1, -1)
    # Times are stored in single precision, so a step that is due now may seem to lie just ahead.
    left = (np.searchsorted(times, seconds + 1e-5, side="right") - 1).clip(0)
    right = np.minimum(left + 1, len(times) - 1)
    span = (times[right] - times[left])[:, None]
    t = ((seconds - times[left])[:, None] / np.where(span > 0, span, np.inf)).clip(0, 1)
    if kind == "STEP":
        values = keys[left, 0]
    elif kind == "CUBICSPLINE":  # A key is a tangent in, a value and a tangent out.
        values = (2 * t**3 - 3 * t**2 + 1) * keys[left, 1] + (3 * t**2 - 2 * t**3) * keys[right, 1]
        values += span * ((t**3 - 2 * t**2 + t) * keys[left, 2] + (t**3 - t**2) * keys[right, 0])
    elif is_rotation:
        cosine = (keys[left, 0] * keys[right, 0]).sum(axis=1, keepdims=True)
        angle = np.maximum(np.arccos(np.abs(cosine).clip(0, 1)), 1e-6)
        values = np.sin((1 - t) * angle) * keys[left, 0] + np.copysign(np.sin(t * angle), cosine) * keys[right, 0]
    else:
        values = (1 - t) * keys[left, 0] + t * keys[right, 0]
    return values / np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-30) if is_rotation else values


def world_matrices(nodes: list[dict[str, Any]]) -> Floats:
    worlds = np.array([local_matrix(node) for node in nodes])
    children = {child for node in nodes for child in node.get("children", ())}
    pending = [index for index in range(len(nodes)) if index not in children]
    seen: set[int] = set()
    while pending:
        for child in set(nodes[parent := pending.pop()].get("children", ())) - seen:
            worlds[child] = worlds[parent] @ worlds[child]
            pending.append(child)
            seen.add(child)
    return worlds


def local_matrix(node: dict[str, Any]) -> Floats:
    if "matrix" in node:
        return np.array(node["matrix"], dtype=np.float64).reshape(4, 4).T
    x, y, z, w = node.get("rotation", (0, 0, 0, 1))
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]], dtype=np.float64)
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * node.get("scale", (1, 1, 1))
    matrix[:3, 3] = node.get("translation", (0, 0, 0))
    return matrix


def joint_matrices(glb: Glb, skin: dict[str, Any], worlds: Floats) -> Floats:
    """What each joint does to a vertex that it alone holds. The skinned node's own place plays no part."""
    moves = worlds[skin["joints"]]
    if "inverseBindMatrices" in skin:  # Stored column by column.
        moves = moves @ glb.accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)[: len(moves)]
    return moves
