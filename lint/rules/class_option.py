"""A `bl_options`, `bl_space_type` or the like with an item that a target version lacks."""

import ast
from collections.abc import Iterator

from ...analysis.trace import Trace, last_name
from ...analysis.values import UNKNOWN, Items, Value, text_of
from ...api_record import record
from ...api_record.masks import spans
from ..rule import Rule, Violation

_CHECKED = ("bl_options", "bl_space_type", "bl_region_type", "bl_cursor_pending")


def _texts(value: Value) -> list[tuple[str, int]]:
    first, mask = value[0]
    parts = first.values if len(value) == 1 and isinstance(first, Items) and first.is_exact else (value,)
    return [(text, mask & part[0][1]) for part in parts if (text := text_of(part))]


def check(trace: Trace) -> Iterator[Violation]:
    for site in trace.sites[ast.ClassDef]:
        base = next((getattr(each, "api_base", "") for each in trace.atoms(site.node)), "")
        for node in getattr(site.node, "body", ()) if base else ():
            if not isinstance(node, ast.Assign) or (key := last_name(node.targets[0])) not in _CHECKED:
                continue
            items = record.items(base, key)
            for text, mask in _texts(trace.values.get(node.value, UNKNOWN)) if record.ANY_ITEM not in items else ():
                if fails := mask & site.live & record.listed_on(base, key) & ~items.get(text, 0):
                    offered = ", ".join(name for name, own in items.items() if not site.live & ~own)
                    message = f'The item "{text}" of {base}.{key} is missing on {spans(fails)}'
                    yield Violation(site._replace(node=node), message, f"There are: {offered}.", fails)


RULE = Rule(
    name="class-option",
    severity="error",
    summary="Give `bl_options`, `bl_space_type` and `bl_region_type` only items that every target version has.",
    reason="""
        `register_class` raises for an item that it does not know, which stops the add-on from being enabled.
    """,
    bad="""
        import bpy


        class OBJECT_OT_tally(bpy.types.Operator):
            bl_idname = "object.tally"
            bl_label = "Tally"
            bl_options = {"REGISTER", "UNDOABLE"}


        bpy.utils.register_class(OBJECT_OT_tally)
    """,
    good="""
        import bpy


        class OBJECT_OT_tally(bpy.types.Operator):
            bl_idname = "object.tally"
            bl_label = "Tally"
            bl_options = {"REGISTER", "UNDO"}


        bpy.utils.register_class(OBJECT_OT_tally)
    """,
    check=check,
    raises=("validating class:: '",),
)
