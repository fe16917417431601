"""F-curves that are made in a channelbag which may not be there yet."""

import ast
from collections.abc import Iterator

from ...analysis.trace import Site, Trace, last_name
from ..rule import Rule, Violation

_GETTER = "action_get_channelbag_for_slot"
_ADVICE = "Test what it gives, or from 5.0 use action_ensure_channelbag_for_slot, which makes the bag."


def _makes_curves(trace: Trace, site: Site, bag: ast.AST) -> bool:
    curves = trace.parent(site, bag)
    return last_name(curves) == "fcurves" and last_name(trace.parent(site, curves)) in ("new", "ensure")


def check(trace: Trace) -> Iterator[Violation]:
    for site in trace.called.get(_GETTER, ()):
        variable = trace.kept_as(site, site.node)
        uses = trace.reads(site.scope, variable) if variable else []
        if sum(isinstance(each.ctx, ast.Store) for each in uses) > 1 or site.is_caught:
            continue  # It gets another where there was none.
        # Only its first use counts, since a test of it would come first.
        first = next((each for each in uses if isinstance(each.ctx, ast.Load)), site.node)
        if _makes_curves(trace, site, first):
            yield Violation(site, f"{_GETTER} gives None for a slot that has no F-curves yet", _ADVICE)


RULE = Rule(
    name="channelbag-unset",
    severity="warning",
    summary="To make F-curves, ensure the slot's channelbag; do not just get it.",
    reason="""
        A slot has no channelbag until it has an F-curve. `action_get_channelbag_for_slot` then gives None, so code
        that used to call `action.fcurves.new` fails on just the new actions that it was written for.
    """,
    bad="""
        import bpy
        from bpy_extras import anim_utils

        action = bpy.data.actions.new("Bounce")
        if bpy.app.version >= (5, 0):
            slot = action.slots.new("OBJECT", "Ball")
            anim_utils.action_get_channelbag_for_slot(action, slot).fcurves.new("location")
    """,
    good="""
        import bpy
        from bpy_extras import anim_utils

        action = bpy.data.actions.new("Bounce")
        if bpy.app.version >= (5, 0):
            slot = action.slots.new("OBJECT", "Ball")
            anim_utils.action_ensure_channelbag_for_slot(action, slot).fcurves.new("location")
    """,
    witness="turntable",
    idiom="channelbag",
    check=check,
)
