"""A value of the wrong length or type for the property that it is assigned to."""

import ast
from collections.abc import Iterator

from ...analysis.tested import is_type_tested
from ...analysis.trace import Site, Trace
from ...analysis.values import UNKNOWN, Instance, Value
from ...api_record import record
from ...api_record.masks import spans
from ..rule import Rule, Violation

_NUMBERS = ("bool", "int", "float")
_SORTS = {str: "a text", bool: "True or False", int: "a number", float: "a number", set: "a set"}
# By a property's type: what it holds, and the sorts of literal that it refuses. Lengths are checked in analysis/.
_REFUSED: dict[str, tuple[str, tuple[type, ...]]] = {
    "bool": ("True or False", (str, set)),
    "int": ("a number", (str, set)),
    "float": ("a number", (str, set)),
    "str": ("a text", (bool, int, float, set)),
    "enum": ("the name of an item", (bool, int, float, set)),
    "flags": ("a set of items", (str, bool, int, float)),
    "array": ("several numbers", (str, set, bool)),
}


def _types(owners: Value, node: ast.AST) -> Iterator[tuple[str, str, int]]:
    """The name and the type of a property, with the releases on which its owner can be of only one type."""
    if not isinstance(node, ast.Attribute):
        return
    for owner, mask in owners:
        for other, others in owners:
            mask &= ~others if other is not owner else mask
        if isinstance(owner, Instance) and not owner.is_guess:
            whose = owner.detail.replace(" ", ".", 1) if " " in owner.detail else owner.name
            for each in record.members(owner.name, node.attr):
                if not each.style and "r" not in each.flags:
                    yield f"{whose}.{node.attr}", "array" if "*" in each.type else each.type, mask & each.mask


def _violations(site: Site, wrong: list[tuple[str, int]], advice: str) -> Iterator[Violation]:
    fails = sum(mask for _, mask in wrong) & site.live
    if fails and not site.catches("TypeError", "ValueError"):
        problem = next(problem for problem, mask in wrong if mask & fails)
        yield Violation(site, f"{problem}, on {spans(fails)}", advice, fails)


def check(trace: Trace) -> Iterator[Violation]:
    advice = "Use a value of that sort. If it differs between versions, choose with bpy.app.version."
    for site, owners, value in (write for writes in trace.writes.values() for write in writes):
        given, mask = value[0]
        sort = type(getattr(given, "value", None))
        if hasattr(given, "values") and isinstance(getattr(trace.parent(site), "value", None), ast.Set):
            sort = set
        if len(value) == 1 and sort in _SORTS:
            wrong = [
                (f"{name} holds {_REFUSED[kind][0]}, not {_SORTS[sort]}", mask & own)
                for name, kind, own in _types(owners, site.node)
                if kind in _REFUSED and sort in _REFUSED[kind][1]
            ]
            yield from _violations(site, wrong, advice)
    for site, node in trace.uses("default_value"):
        owners = trace.values.get(getattr(node, "value", None), UNKNOWN)
        numbers = [(name, mask) for name, kind, mask in _types(owners, node) if kind in _NUMBERS]
        if numbers and isinstance(holder := trace.parent(site), ast.Subscript) and holder.value is node:
            if is_type_tested(trace, site.scope, node, node.value):
                continue
            wrong = [(f"{name} is one number, and takes no subscript", mask) for name, mask in numbers]
            yield from _violations(site, wrong, advice)


RULE = Rule(
    name="value-shape",
    severity="error",
    summary="Give a property the type, and as many numbers, as it holds.",
    reason="""
        A colour socket holds four numbers, alpha included. One number, or three, raises TypeError or ValueError.
        So does a float for a whole number, or a name for the data-block itself. Some properties and sockets
        changed their type between versions.
    """,
    bad="""
        import bpy

        node = bpy.data.node_groups.new("Red", "ShaderNodeTree").nodes.new("ShaderNodeBsdfPrincipled")
        node.inputs["Base Color"].default_value = (0.8, 0.1, 0.1)
    """,
    good="""
        import bpy

        node = bpy.data.node_groups.new("Red", "ShaderNodeTree").nodes.new("ShaderNodeBsdfPrincipled")
        node.inputs["Base Color"].default_value = (0.8, 0.1, 0.1, 1.0)
    """,
    witness="swatch-grid",
    idiom="principled_material",
    check=check,
    raises=(
        "sequences of dimension 0 should contain",
        "expected a int type, not float",
        "expected an int type, not float",
    ),
)
