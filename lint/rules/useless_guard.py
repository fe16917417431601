"""A `hasattr` that gives the same answer on every version."""

import ast
from collections.abc import Iterator

from ...analysis.trace import Trace
from ...analysis.values import Module
from ...api_record import record
from ..rule import Rule, Violation


def check(trace: Trace) -> Iterator[Violation]:
    for site in trace.called.get("hasattr", ()):
        arguments = getattr(site.node, "args", [])
        if len(arguments) != 2 or not isinstance(owner := next(iter(trace.atoms(arguments[0])), None), Module):
            continue
        name, written = getattr(arguments[1], "value", None), ast.unparse(arguments[1])
        if owner.name.startswith("bpy.ops"):
            yield Violation(
                site, f"hasattr is true for any name in {owner.name}", f"Write `{written} in dir({owner.name})`."
            )
        elif owner.is_class and "." not in owner.name and isinstance(name, str):
            forms = record.members(owner.name, name)
            if forms and all(not form.style and form.type != "?" for form in forms) and not name.startswith("bl_"):
                advice = f"Write `{written} in bpy.types.{owner.name}.bl_rna.properties`, or ask an instance."
                yield Violation(
                    site, f"hasattr is false for a property of the class {owner.name}, even where it exists", advice
                )


RULE = Rule(
    name="useless-guard",
    severity="warning",
    summary="Ask `hasattr` of an instance, never of `bpy.ops` or of a class.",
    reason="""
        `hasattr(bpy.ops.wm, name)` is true for any name. `hasattr(bpy.types.Mesh, name)` is false for Blender's own
        properties, even where they exist.
    """,
    bad="""
        import bpy

        print(hasattr(bpy.ops.wm, "fbx_import"), hasattr(bpy.types.Material, "shadow_method"))
    """,
    good="""
        import bpy

        print("fbx_import" in dir(bpy.ops.wm), "shadow_method" in bpy.types.Material.bl_rna.properties)
    """,
    check=check,
)
