"""The scene as plain data. Nothing is changed."""

from collections import Counter
from typing import Any

import bpy

from . import history
from .mailbox import RefusalError

_PAGE = 50


def status() -> dict[str, Any]:
    facts = {"file": bpy.data.filepath, "scene": bpy.context.scene.name, "mode": bpy.context.mode}
    facts |= {"objects": len(bpy.context.scene.objects), "unsaved_changes": bpy.data.is_dirty}
    try:
        history.require_undoable()
    except RefusalError as refusal:
        facts["cannot_run_now"] = str(refusal)
    return facts


def scene(name: str = "", match: str = "", offset: int = 0) -> dict[str, Any]:
    current, layer = bpy.context.scene, bpy.context.view_layer
    if name:
        if name not in current.objects:
            raise RefusalError(f"The scene has no object called {name!r}.")
        return {"object": _in_full(current.objects[name])}
    found = sorted((each for each in current.objects if match.lower() in each.name.lower()), key=lambda each: each.name)
    page = found[offset : offset + _PAGE]
    facts = status() | {
        "counts": dict(Counter(each.type for each in current.objects)),
        "objects": list(map(_in_brief, page)),
        "active": _name(layer.objects.active),
        "selected": layer.objects.selected.keys(),
        "camera": _name(current.camera),
        "collections": [each.name for each in current.collection.children_recursive],
        "materials": bpy.data.materials.keys(),
        "engine": current.render.engine,
        "frames": {"start": current.frame_start, "end": current.frame_end, "current": current.frame_current},
    }
    if len(page) < len(found):
        facts["cut"] = f"{len(page)} of {len(found):,} objects, from {offset}; give offset or match for others"
    return facts


def _in_brief(obj: Any) -> dict[str, Any]:
    facts = {"name": obj.name, "type": obj.type, "location": _rounded(obj.matrix_world.translation)}
    facts |= {"dimensions": _rounded(obj.dimensions)}
    extras: dict[str, Any] = {"parent": _name(obj.parent), "hidden": not obj.visible_get()}
    extras |= {"materials": [each.name for each in obj.material_slots], "modifiers": [e.type for e in obj.modifiers]}
    return facts | {key: value for key, value in extras.items() if value}


def _in_full(obj: Any) -> dict[str, Any]:
    facts = _in_brief(obj) | {
        "local_location": _rounded(obj.location),
        "rotation_euler": _rounded(obj.matrix_basis.to_euler()),
        "scale": _rounded(obj.scale),
        "data": _name(obj.data),
        "children": [each.name for each in obj.children],
        "collections": [each.name for each in obj.users_collection],
        "modifiers": [{"name": each.name, "type": each.type} for each in obj.modifiers],
        "constraints": [{"name": each.name, "type": each.type} for each in obj.constraints],
        "action": _name(obj.animation_data and obj.animation_data.action),
        "vertex_groups": obj.vertex_groups.keys(),
        "custom_properties": list(obj.keys()),
    }
    if obj.type == "MESH":
        mesh = obj.data
        facts["mesh"] = {"vertices": len(mesh.vertices), "faces": len(mesh.polygons), "uv_maps": mesh.uv_layers.keys()}
    elif obj.type == "ARMATURE":
        facts["bones"] = obj.data.bones.keys()
    return facts


def _name(block: Any) -> str | None:
    return block.name if block else None


def _rounded(vector: Any) -> list[float]:
    return [round(each, 4) for each in vector]
