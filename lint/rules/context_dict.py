"""A context dictionary passed to an operator."""

from collections.abc import Iterator

from ...analysis.trace import Trace
from ...analysis.values import Mapping
from ..rule import Rule, Violation


def check(trace: Trace) -> Iterator[Violation]:
    for path, site, call in trace.calls(""):
        if (
            call.args
            and not site.catches("ValueError")
            and any(isinstance(atom, Mapping) for atom in trace.atoms(call.args[0]))
        ):
            advice = f"Write `with bpy.context.temp_override(**override): bpy.ops.{path}(...)`."
            yield Violation(site, f"bpy.ops.{path} is given a context dictionary, which raises ValueError", advice)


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
    raises=("1-2 args execution context is supported",),
)
