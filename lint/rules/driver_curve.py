"""Code that counts on what the curve of a new driver starts with."""

import ast
from collections.abc import Iterator

from ...analysis.trace import Site, Trace, last_name, place_of
from ...api_record.masks import mask_of
from ..addon import branches_around
from ..rule import Rule, Violation

_STARTS_WITH_KEYS = mask_of(">=5.0")
_FOR_A_MODIFIER = (
    'Where curve.modifiers is empty, call curve.keyframe_points.clear() and curve.modifiers.new("GENERATOR").'
)


def _taken_from(trace: Trace, site: Site) -> Iterator[ast.AST | None]:
    """What holds each later use of the new curve, until its variable is given another."""
    if (variable := trace.kept_as(site, site.node)) is None:
        yield trace.parent(site)
        return
    for name in trace.reads(site.scope, variable):
        if place_of(name) > place_of(site.node):
            if isinstance(name.ctx, ast.Store):
                return
            yield trace.parent(site, name)


def _first_fault(trace: Trace, site: Site) -> tuple[ast.Attribute, str, str, bool] | None:
    for holder in _taken_from(trace, site):
        if not isinstance(holder, ast.Attribute):
            return None  # It is handed on, to code that may prepare it.
        use = trace.parent(site, holder)
        if holder.attr == "modifiers":
            if isinstance(use, ast.Subscript) and not isinstance(use.slice, ast.Slice):
                is_sure = branches_around(trace, site, use) == branches_around(trace, site)
                return holder, "A new driver has no modifier", _FOR_A_MODIFIER, is_sure
            if not isinstance(use, ast.For) and last_name(use) != "remove":
                return None
        elif holder.attr == "keyframe_points":
            message = "A new driver already has keyframes at 0 and 1, which bend its curve"
            advice = "First call curve.keyframe_points.clear()."
            return (holder, message, advice, False) if last_name(use) in ("insert", "add") else None
    return None


def check(trace: Trace) -> Iterator[Violation]:
    for made in trace.called.get("driver_add", ()):
        if fault := _first_fault(trace, made):
            node, message, advice, is_sure = fault
            for site in (*trace.attributes.get(node.attr, ()), *trace.untyped_attributes.get(node.attr, ())):
                if site.node is node and not site.catches("IndexError", "AttributeError"):
                    yield Violation(
                        site, message, advice, _STARTS_WITH_KEYS & made.live, None if is_sure else "warning"
                    )


RULE = Rule(
    name="driver-curve",
    severity="error",
    summary="Do not count on a new driver's Generator modifier, nor on its curve being empty.",
    reason="""
        Before 5.0 `driver_add` gives a curve with a Generator modifier and no keyframes. From then on it has two
        keyframes and no modifier: `modifiers[0]` raises IndexError, and new keyframes join those two, which is reported
        as a warning.
    """,
    bad="""
        import bpy

        curve = bpy.data.objects.new("Wheel", None).driver_add("location", 0)
        curve.modifiers[0].coefficients = (0, 0.5)
    """,
    good="""
        import bpy

        curve = bpy.data.objects.new("Wheel", None).driver_add("location", 0)
        curve.keyframe_points.clear()
        generator = curve.modifiers[0] if curve.modifiers else curve.modifiers.new("GENERATOR")
        generator.coefficients = (0, 0.5)
    """,
    check=check,
)
