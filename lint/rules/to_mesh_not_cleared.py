"""`to_mesh` without `to_mesh_clear`."""

import ast
from collections.abc import Iterator

from ...analysis.trace import Trace, last_name
from ..rule import Rule, Violation


def check(trace: Trace) -> Iterator[Violation]:
    made = [
        site
        for site, node in trace.uses("to_mesh")
        if any(getattr(atom, "name", "") == "Object" for atom in trace.atoms(node.value))
    ]
    clears = {
        site.scope: sum(
            last_name(node) == "to_mesh_clear" for node in trace.parents(site.scope) if isinstance(node, ast.Attribute)
        )
        for site in made
    }
    if not made or any(each.scope not in clears for each in trace.called.get("to_mesh_clear", ())):
        return  # Some other function clears, perhaps on behalf of these.
    for site in made:
        if not clears[site.scope]:
            yield Violation(
                site,
                "The mesh from to_mesh is never cleared",
                "Call to_mesh_clear() on the same object, in a `finally` block.",
            )


RULE = Rule(
    name="to-mesh-not-cleared",
    severity="warning",
    is_advice=True,
    summary="Pair each `to_mesh` with `to_mesh_clear`.",
    reason="""
        The mesh belongs to the object and stays in memory until it is cleared, made again, or the object is evaluated
        anew. Over a large scene that is a second copy of all its geometry.
    """,
    bad="""
        import bpy

        bpy.ops.mesh.primitive_cube_add()
        evaluated = bpy.context.object.evaluated_get(bpy.context.evaluated_depsgraph_get())
        print(len(evaluated.to_mesh().vertices))
    """,
    good="""
        import bpy

        bpy.ops.mesh.primitive_cube_add()
        evaluated = bpy.context.object.evaluated_get(bpy.context.evaluated_depsgraph_get())
        try:
            print(len(evaluated.to_mesh().vertices))
        finally:
            evaluated.to_mesh_clear()
    """,
    witness="depsgraph-export",
    idiom="evaluated_mesh",
    check=check,
)
