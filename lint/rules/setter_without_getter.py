"""A property with `set=` and no `get=`."""

import ast
from collections.abc import Iterator

from ...analysis.trace import Trace
from ...analysis.values import Method
from ...api_record.masks import mask_of
from ..rule import Rule, Violation

_REFUSED = mask_of(">=5.0")
_ADVICE = "Give it get= too. To react to a new value, use update= in place of set=."


def check(trace: Trace) -> Iterator[Violation]:
    for site in (site for name, sites in trace.called.items() if name.endswith("Property") for site in sites):
        call = site.node
        assert isinstance(call, ast.Call)
        given = {each.arg: each for each in call.keywords if getattr(each.value, "value", 0) is not None}
        is_blenders = any(isinstance(f, Method) and f.owner.name == "bpy.props" for f in trace.atoms(call.func))
        if is_blenders and "set" in given and "get" not in given and None not in given:
            yield Violation(site, "A property with set= and no get= cannot be registered", _ADVICE, _REFUSED)


RULE = Rule(
    name="setter-without-getter",
    severity="error",
    summary="Give a property that has `set=` a `get=` too.",
    reason="""
        From 5.0 such a property is refused with ValueError, and with it the class that it is declared in.
    """,
    bad="""
        import bpy

        bpy.types.Scene.next_take = bpy.props.BoolProperty(set=lambda self, value: print("Next"))
    """,
    good="""
        import bpy

        bpy.types.Scene.next_take = bpy.props.BoolProperty(update=lambda self, context: print("Next"))
    """,
    check=check,
    raises=("Property could not register",),
)
