"""`or` after a collection, which is false when it is empty."""

import ast
from collections.abc import Iterator

from ...analysis.trace import Trace, last_name
from ..rule import Rule, Violation


def check(trace: Trace) -> Iterator[Violation]:
    for site in trace.sites[ast.BoolOp]:
        node, holder = site.node, trace.parent(site)
        assert isinstance(node, ast.BoolOp)
        is_test = getattr(holder, "test", None) is node or isinstance(holder, ast.BoolOp | ast.UnaryOp)
        is_test |= isinstance(holder, ast.comprehension) and node in holder.ifs
        is_test |= isinstance(holder, ast.GeneratorExp) and last_name(trace.parent(site, holder)) in ("any", "all")
        is_test |= any(isinstance(each, ast.Compare | ast.UnaryOp) for each in node.values)
        # `or []` and `or None` give the same answer for an empty collection as for none.
        has_rival = any(isinstance(each, ast.Attribute) or last_name(each) == "getattr" for each in node.values[1:])
        if has_rival and not is_test and last_name(holder) != "bool" and getattr(site.scope, "name", "") != "poll":
            message = "An empty collection is false, so `or` passes over it"
            yield Violation(site, message, "Choose with hasattr, or compare with None.")


RULE = Rule(
    name="or-on-collection",
    severity="warning",
    summary="Do not choose between collections with `or`.",
    reason="""
        An empty collection is false, so `new or old` takes the old one whenever the new one is empty, and raises on a
        version that no longer has it.
    """,
    bad="""
        import bpy

        editor = bpy.context.scene.sequence_editor_create()
        strips = getattr(editor, "strips", None) or editor.sequences
    """,
    good="""
        import bpy

        editor = bpy.context.scene.sequence_editor_create()
        strips = editor.strips if hasattr(editor, "strips") else editor.sequences
    """,
    witness="falsy-collection",
    idiom="falsy_collection",
    check=check,
)
