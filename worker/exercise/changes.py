"""What an operator did to the file, in facts that should not depend on the version: counts, bounds, names, keys."""

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ...idioms.sequencer_strips import span_of, strips_of

_NAMED = ("objects", "materials", "images", "collections", "actions", "node_groups", "texts", "scenes")
_MOST_OBJECTS = 50


def facts() -> dict[str, Any]:
    found: dict[str, Any] = {name: {each.name for each in getattr(bpy.data, name)} for name in _NAMED}
    found["images"] -= {"Render Result", "Viewer Node"}
    for obj in sorted(bpy.data.objects, key=lambda each: each.name)[:_MOST_OBJECTS]:
        found |= {f"{fact} of {obj.name}": value for fact, value in _of_object(obj)}
    for action in bpy.data.actions:
        found[f"keys of {action.name}"] = sum(len(curve.keyframe_points) for curve in _curves(action))
    for owner in (*bpy.data.materials, *bpy.data.node_groups):
        # An untouched material has a tree only from 5.0.
        if (tree := getattr(owner, "node_tree", owner)) and len(tree.nodes) > 2 and owner.name != "Compositing":
            found[f"nodes and links of {owner.name}"] = [len(tree.nodes), len(tree.links)]
    if bpy.context.scene.sequence_editor:
        found |= {f"frames of strip {each.name}": list(span_of(each)) for each in strips_of(bpy.context.scene)}
    return found


def since(before: dict[str, Any]) -> dict[str, Any]:
    """Only what changed, so that it does not matter where the stock scenes of two Blenders differ."""
    changes: dict[str, Any] = {}
    for fact, value in facts().items():
        if isinstance(value, set):
            earlier = before.get(fact, set())
            named = {f"new {fact}": sorted(value - earlier), f"removed {fact}": sorted(earlier - value)}
            changes |= {name: names for name, names in named.items() if names}
        elif value != before.get(fact):
            changes[fact] = value
    return changes


def _of_object(obj: Any) -> Iterator[tuple[str, Any]]:
    if obj.mode == "EDIT":
        obj.update_from_editmode()
    yield "transform", _rounded(np.array(obj.matrix_world)[:3].ravel())
    yield "modifiers", {each.name for each in obj.modifiers}
    yield "constraints", {each.name for each in obj.constraints}
    yield "vertex groups", {each.name for each in obj.vertex_groups}
    if obj.type == "ARMATURE":
        yield "bones", {each.name for each in obj.data.bones}
    elif obj.type == "CURVE":
        yield "points", [len(each.points) + len(each.bezier_points) for each in obj.data.splines][:20]
    elif obj.type == "MESH":
        # In Edit Mode the mesh's layers read as empty, but those of a copy do not.
        mesh = obj.data.copy() if obj.mode == "EDIT" else obj.data
        yield "vertices, edges and faces", [len(mesh.vertices), len(mesh.edges), len(mesh.polygons)]
        yield "bounds", _bounds(mesh.vertices, "co", 3)
        yield "UV maps", {each.name for each in mesh.uv_layers}
        if mesh.uv_layers.active:
            yield "UV bounds", _bounds(mesh.uv_layers.active.uv, "vector", 2)
        if mesh.shape_keys:
            yield "shape keys", [[each.name, round(each.value, 4)] for each in mesh.shape_keys.key_blocks[1:]]
        if mesh != obj.data:
            bpy.data.meshes.remove(mesh)


def _bounds(elements: Any, name: str, width: int) -> list[float]:
    values = np.empty(len(elements) * width, np.float32)
    elements.foreach_get(name, values)
    points = values.reshape(-1, width)
    return _rounded(np.concatenate([points.min(axis=0), points.max(axis=0)])) if len(points) else []


def _rounded(values: Any) -> list[float]:
    return [round(float(each), 4) + 0.0 for each in np.nan_to_num(values)]


def _curves(action: Any) -> list[Any]:
    if bpy.app.version < (4, 4):
        return list(action.fcurves)
    bags = (bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags)
    return [curve for bag in bags for curve in bag.fcurves]
