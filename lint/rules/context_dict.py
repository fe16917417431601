"""A context dictionary passed to an operator."""

import ast
from collections.abc import Iterator
from keyword import iskeyword

from ...analysis.trace import Trace
from ...analysis.values import Mapping
from ...port.spot import Spot, as_a, need
from ..rule import Rule, Violation


def check(trace: Trace) -> Iterator[Violation]:
    for path, site, call in trace.calls(""):
        if call.args and not site.is_caught and any(isinstance(atom, Mapping) for atom in trace.atoms(call.args[0])):
            advice = f"Write `with bpy.context.temp_override(**override): bpy.ops.{path}(...)`."
            yield Violation(site, f"bpy.ops.{path} is given a context dictionary, which raises ValueError", advice)


def rewrite(spot: Spot) -> None:
    call, layout = as_a(ast.Call, spot.node), spot.layout
    need(getattr(spot.statement, "value", None) is call)
    given, *others = sorted((*call.args, *call.keywords), key=layout.start)
    members = f"**{layout.text(given)}"
    if isinstance(given, ast.Dict):
        names = [str(getattr(key, "value", "")) for key in given.keys]
        if all(name.isidentifier() and not iskeyword(name) for name in names):
            members = ", ".join(f"{n}={layout.argument(v)}" for n, v in zip(names, given.values, strict=True))
    rest = layout.between(layout.start(others[0]), layout.end(call)) if others else ")"
    need(not others or layout.between(layout.end(given), layout.start(others[0])).strip() == ",")
    header = spot.code("with bpy.context.temp_override({members}):", members=members)
    spot.nest((header, spot.statement_with((call, f"{layout.text(call.func)}({rest}"))))


RULE = Rule(
    name="context-dict",
    severity="error",
    summary="Override an operator's context with `temp_override`, not with a dictionary.",
    reason="""
        A dictionary as an operator's first argument has raised ValueError since 4.0.
    """,
    bad="""
        import bpy

        bpy.ops.mesh.primitive_cube_add()
        cube = bpy.context.object
        bpy.ops.object.delete({"selected_objects": [cube]})
    """,
    good="""
        import bpy

        bpy.ops.mesh.primitive_cube_add()
        cube = bpy.context.object
        with bpy.context.temp_override(selected_objects=[cube]):
            bpy.ops.object.delete()
    """,
    witness="temp-override-join",
    idiom="temp_override",
    check=check,
    rewrite=rewrite,
    raises=("1-2 args execution context is supported",),
)
