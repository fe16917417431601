"""`context.active_object` used where it may be None."""

import ast
import re
from collections.abc import Iterator
from functools import cache

from ...analysis.trace import Trace, last_name
from ..rule import Rule, Violation

# These leave an object active, or fail without one.
_ACTIVATES = re.compile(r"_add$|\.add|import|duplicate|\.join|\.convert|mode_set|_toggle|open_mainfile")
_TESTS = (ast.If, ast.IfExp, ast.While, ast.Assert, ast.BoolOp, ast.UnaryOp, ast.Compare, ast.NamedExpr)


def _vouched_for(trace: Trace, scope: ast.AST) -> set[str] | None:
    """The names that a function tests. None if it makes sure of an active object in some way."""
    tested = set()
    for node, holder in trace.parents(scope).items():
        name = last_name(node) if isinstance(node, ast.Name | ast.Attribute) else ""
        if name in ("active", "temp_override"):
            return None
        if isinstance(holder, _TESTS) or last_name(holder) in ("isinstance", "getattr", "hasattr", "bool"):
            tested.add(name)
    return tested if tested.isdisjoint(("active_object", "object")) else None


def _polled(trace: Trace) -> dict[ast.AST, bool]:
    """For each method, whether a `poll` may stand before it."""
    polled: dict[ast.AST, bool] = {}
    for site in trace.sites[ast.ClassDef]:
        cls = site.node
        assert isinstance(cls, ast.ClassDef)
        has_own_base = any(not getattr(atom, "is_class", False) for base in cls.bases for atom in trace.atoms(base))
        names = [getattr(each, "name", "") or last_name(getattr(each, "targets", [None])[0]) for each in cls.body]
        may_be = has_own_base or not cls.bases or not {"poll", "bl_context", "bl_parent_id"}.isdisjoint(names)
        polled |= dict.fromkeys(cls.body, may_be)
    return polled


def check(trace: Trace) -> Iterator[Violation]:
    if "active_object" not in trace.attributes:
        return
    polled, has_poll = _polled(trace), any(getattr(each, "name", "") == "poll" for each in trace.index.sizes)
    activating = {site.scope for path in filter(_ACTIVATES.search, trace.operators) for site in trace.operators[path]}
    tested_in = cache(lambda scope: _vouched_for(trace, scope))

    @cache
    def is_used(scope: ast.AST, variable: str) -> bool:
        holders = map(trace.parents(scope).get, trace.reads(scope, variable))
        return any(isinstance(each, ast.Attribute | ast.Subscript) for each in holders)

    for site, node in trace.uses("active_object"):
        scope = site.scope
        if (
            site.catches("AttributeError")
            or scope in activating
            or polled.get(scope, has_poll and scope is not trace.tree)
        ):
            continue
        variable, tested = trace.kept_as(site, node), tested_in(scope)
        if tested is None or variable in tested:
            continue
        if is_used(scope, variable) if variable else isinstance(trace.parent(site), ast.Attribute | ast.Subscript):
            advice = "Return early if it is None, or test it in the operator's poll."
            yield Violation(site, "context.active_object is used without a check, and may be None", advice)


RULE = Rule(
    name="active-object-unchecked",
    severity="warning",
    is_advice=True,
    summary="Check `context.active_object` before you use it.",
    reason="""
        It is None in an empty file, after the active object was deleted, and often in a background run. Test it where
        it is used, or in the operator's `poll`.
    """,
    bad="""
        import bpy


        def rename(context):
            context.active_object.name = "Hero"
    """,
    good="""
        import bpy


        def rename(context):
            if context.active_object is not None:
                context.active_object.name = "Hero"
    """,
    witness="cross-version-property-delete",
    check=check,
)
