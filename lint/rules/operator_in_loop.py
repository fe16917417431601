"""An operator in a loop, where the data API does the same."""

import ast
from collections.abc import Iterator

from ...analysis.trace import Trace, last_name
from ..rule import Rule, Violation

_NEW_OBJECT = "bpy.data.objects.new(name, data), then collection.objects.link(obj)"
_INSTEAD = {
    "mesh.primitive_": f"one mesh made before the loop, and {_NEW_OBJECT}",
    **dict.fromkeys(("object.empty_add", "object.light_add", "object.camera_add", "object.text_add"), _NEW_OBJECT),
    "object.delete": "bpy.data.objects.remove(obj), or bpy.data.batch_remove(objects)",
    "object.duplicate": "obj.copy(), then collection.objects.link(copy)",
    "object.modifier_add": "obj.modifiers.new(name, type)",
    "object.modifier_remove": "obj.modifiers.remove(modifier)",
    "object.constraint_add": "obj.constraints.new(type)",
    "object.material_slot_add": "obj.data.materials.append(material)",
    "object.parent_set": "child.parent = parent, with child.matrix_parent_inverse",
    "object.shade_flat": "mesh.shade_flat()",
    "anim.keyframe_insert": "obj.keyframe_insert(data_path, frame=frame)",
    "transform.translate": "obj.location",
    "transform.rotate": "obj.rotation_euler",
    "transform.resize": "obj.scale",
}
_VARIANTS = ("object.duplicate_move", "object.duplicate_move_linked", "anim.keyframe_insert_menu")
_FEW = 4


def _is_long(trace: Trace, loop: ast.AST) -> bool:
    items = getattr(loop, "iter", None)
    return not (isinstance(items, ast.Tuple | ast.List) and len(items.elts) <= _FEW)


def _is_over_objects(trace: Trace, loop: ast.AST) -> bool:
    """Or over a range. An operator that adds no object costs little in a loop over a few modifiers or slots."""
    items = getattr(loop, "iter", None)
    return _is_long(trace, loop) and (last_name(items) == "range" or last_name(items).endswith("objects"))


def check(trace: Trace) -> Iterator[Violation]:
    for prefix, instead in _INSTEAD.items():
        for path, site, _ in trace.calls(prefix):
            is_same = path == prefix or prefix.endswith("_") or path in _VARIANTS
            is_many = _is_long if "objects." in instead else _is_over_objects
            if is_same and any(is_many(trace, loop) for loop in site.loops):
                yield Violation(site, f"bpy.ops.{path} is called in a loop", f"Use {instead}.")


RULE = Rule(
    name="operator-in-loop",
    severity="warning",
    is_advice=True,
    summary="In a loop, use the data API in place of an operator.",
    reason="""
        Every operator call updates the view layer, so a loop that adds or changes objects with operators takes
        quadratic time. It also depends on the selection and the mode.
    """,
    bad="""
        import bpy

        for index in range(100):
            bpy.ops.object.empty_add(location=(index, 0, 0))
    """,
    good="""
        import bpy

        for index in range(100):
            marker = bpy.data.objects.new("Marker", None)
            marker.location.x = index
            bpy.context.scene.collection.objects.link(marker)
    """,
    idiom="objects",
    check=check,
)
