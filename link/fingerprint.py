"""The state of every data-block, to say what a script changed and whether it was put back."""

import zlib
from functools import cache
from typing import Any, NamedTuple

import bpy
import numpy as np

_DEEPEST = 8
_OUTSIDE_UNDO = ("window_managers", "screens", "workspaces", "brushes", "palettes", "libraries", "all_ids")
# Computed from the rest, or with a getter that loads or creates something, or warns.
_NAMES = """
rna_type original preview tag is_runtime_data library_weak_reference depsgraph all_objects dimensions matrix
matrix_world matrix_local matrix_basis pixels resolution file_format bindcode packed_files vertices edges loops
polygons loop_triangles loop_triangle_polygons vertex_normals polygon_normals corner_normals vertex_colors uv_layers
uv_layer_clone uv_layer_stencil color_attributes texspace_location texspace_size internal_links point_cache
current_character current_line select_end_line lines region_data viewer_path
enabled wireframe_color_type linear_colorspace_settings language
"""
_UNREAD = frozenset(_NAMES.split())
_NUMBERS = {"FLOAT": np.float32, "INT": np.int32, "BOOLEAN": np.bool_}
_PREFERENCES = ("view", "edit", "filepaths", "inputs", "system")


class Block(NamedTuple):
    uid: int
    values: dict[str, Any]


class _Plan(NamedTuple):
    """A type's properties, by how they are read."""

    plain: list[str]
    arrays: list[str]
    references: list[str]
    parts: list[str]
    collections: list[str]


Fingerprint = dict[str, Block]  # By a path such as objects['Cube'].


def take() -> Fingerprint:
    bpy.context.view_layer.update()
    blocks = {}
    for kind in _plan(bpy.data.__class__).collections:
        for block in getattr(bpy.data, kind) if kind not in _OUTSIDE_UNDO else ():
            if not (kind == "images" and block.source == "VIEWER"):
                values = {} if block.library else _values(block, set(), 0) | _particulars(block)
                blocks[f"{kind}[{block.name_full!r}]"] = Block(block.session_uid, values)
    sections = {name: _digest(getattr(bpy.context.preferences, name), set(), _DEEPEST) for name in _PREFERENCES}
    blocks["file"] = Block(-1, {"path": bpy.data.filepath})
    return blocks | {"preferences": Block(0, sections | {"addons": sorted(bpy.context.preferences.addons.keys())})}


def differences(before: Fingerprint, after: Fingerprint) -> dict[str, Any]:
    """Empty if there are none."""
    gone = {block.uid: path for path, block in before.items() if path not in after}
    renamed = {gone[block.uid]: path for path, block in after.items() if path not in before and block.uid in gone}
    new_names, changed = set(renamed.values()), dict[str, list[str]]()
    for path, old in before.items():
        new = after.get(renamed.get(path, path), old).values
        if old.values != new:  # Then by their text, for which a NaN equals itself.
            names = [name for name in old.values | new if repr(old.values.get(name)) != repr(new.get(name))]
            changed |= {renamed.get(path, path): names} if names else {}
    added = [path for path in after if path not in before and path not in new_names]
    found = {"added": added, "removed": [path for path in gone.values() if path not in renamed]}
    return {name: each for name, each in (found | {"renamed": renamed, "changed": changed}).items() if each}


@cache
def _plan(kind: Any) -> _Plan:
    plan = _Plan([], [], [], [], [])
    for prop in kind.bl_rna.properties:
        # An add-on's properties are read where they are stored, since their getters may do anything.
        if prop.identifier in _UNREAD or prop.is_runtime or getattr(prop, "is_deprecated", False):
            continue
        if prop.type == "COLLECTION":
            plan.collections.append(prop.identifier)
        elif prop.type == "POINTER":
            (plan.parts if prop.is_readonly else plan.references).append(prop.identifier)
        elif not prop.is_readonly:
            (plan.arrays if getattr(prop, "is_array", False) else plan.plain).append(prop.identifier)
    return plan


def _values(struct: Any, seen: set[object], depth: int) -> dict[str, Any]:
    plan = _plan(struct.__class__)
    values = {name: getattr(struct, name, None) for name in plan.plain}
    values |= {name: _plain(getattr(struct, name, None)) for name in plan.arrays}
    values |= {name: getattr(getattr(struct, name, None), "name", None) for name in plan.references}
    if depth < _DEEPEST:
        values |= {name: _digest(getattr(struct, name, None), seen, depth + 1) for name in plan.parts}
        values |= {name: _items(getattr(struct, name, ()), seen, depth + 1) for name in plan.collections}
    if isinstance(struct, bpy.types.ID | bpy.types.PoseBone | bpy.types.Bone | bpy.types.NodesModifier):
        values["custom properties"] = _stored(struct)
    return values


def _digest(struct: Any, seen: set[object], depth: int) -> object:
    if struct is None or (isinstance(struct, bpy.types.ID) and not struct.is_embedded_data):
        return getattr(struct, "name", None)
    if (key := (type(struct), struct.as_pointer())) in seen:
        return getattr(struct, "name", "")
    seen.add(key)
    values = _values(struct, seen, _DEEPEST if isinstance(struct, bpy.types.ToolSettings) else depth)
    return hash(repr([sorted(each) if isinstance(each, set) else each for each in values.values()]))


def _items(collection: Any, seen: set[object], depth: int) -> object:
    if (first := next(iter(collection), None)) is None:
        return 0
    plan = _plan(first.__class__)
    if plan.collections or plan.parts or hasattr(first, "name") or len(collection) < 8:
        return hash(tuple(_digest(each, seen, depth) for each in collection))
    return hash(tuple(_column(collection, first.bl_rna.properties[name]) for name in (*plan.plain, *plan.arrays)))


def _column(collection: Any, prop: Any) -> int:
    """One property of many points, keys or attribute values."""
    if prop.type not in _NUMBERS:
        return hash(repr([getattr(each, prop.identifier) for each in collection]))
    numbers: Any = np.zeros(len(collection) * max(prop.array_length, 1), _NUMBERS[prop.type])
    collection.foreach_get(prop.identifier, numbers)
    return zlib.crc32(numbers)


def _plain(value: Any) -> Any:
    if isinstance(value, bpy.types.ID):
        return value.name
    if hasattr(value, "items"):  # Reading an add-on's settings makes an empty group for them.
        return {key: inner for key, each in value.items() if (inner := _plain(each)) != {}}
    if isinstance(value, str | bytes) or not hasattr(value, "__len__"):
        return value
    return [each if type(each) in (float, int, bool) else _plain(each) for each in value]


def _stored(struct: Any) -> list[Any]:
    registered = struct.bl_system_properties_get() if hasattr(struct, "bl_system_properties_get") else None
    can_hold = not isinstance(struct, bpy.types.NodesModifier) or bpy.app.version < (5, 2)
    return [_plain(dict(struct.items())) if can_hold else {}, _plain(registered) or {}]


def _particulars(block: Any) -> dict[str, Any]:
    """What its properties do not show."""
    match block:
        case bpy.types.Mesh():
            sizes = len(block.vertices), len(block.edges), len(block.loops), len(block.polygons)
            return {"size": sizes, "uv_layers": [(each.name, each.active) for each in block.uv_layers]}
        case bpy.types.Object(type="MESH") if block.vertex_groups:
            return {
                "weights": hash(tuple((e.group, e.weight) for vertex in block.data.vertices for e in vertex.groups))
            }
        case bpy.types.Scene():
            layers = block.view_layers
            selection = [(each.objects.selected.keys(), getattr(each.objects.active, "name", "")) for each in layers]
            return {
                "selection": selection,
                "hidden": [each.name for each in layers[0].objects if each and each.hide_get(view_layer=layers[0])],
            }
        case bpy.types.Text():
            return {"text": hash(block.as_string())}
        case bpy.types.Image() if block.is_dirty:  # Only then are they not its file's.
            pixels: Any = np.empty(len(block.pixels), np.float32)
            block.pixels.foreach_get(pixels)
            return {"pixels": zlib.crc32(pixels)}
    return {}
