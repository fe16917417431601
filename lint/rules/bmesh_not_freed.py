"""A bmesh that is made and never freed."""

import ast
from collections.abc import Iterator

from ...analysis.trace import Site, Trace, path_of
from ...analysis.values import Method
from ..rule import Rule, Violation


def _is_freed_or_handed_on(trace: Trace, site: Site, name: ast.Name) -> bool:
    holder = trace.parent(site, name)
    if isinstance(holder, ast.Attribute):
        return holder.attr == "free"
    if isinstance(holder, ast.keyword):
        holder = trace.parent(site, holder)
    if isinstance(holder, ast.Call):
        return not any(isinstance(atom, Method) for atom in trace.atoms(holder.func))
    return isinstance(name.ctx, ast.Load)


def check(trace: Trace) -> Iterator[Violation]:
    for site, node in trace.uses("new"):
        if [getattr(atom, "name", "") for atom in trace.atoms(node.value)] != ["bmesh"]:
            continue
        call = trace.parent(site)
        name = trace.kept_as(site, call) if call else None
        if name is None or (
            site.scope is trace.tree
            and f"{name}.free" in (path_of(getattr(e.node, "func", None)) for e in trace.called.get("free", ()))
        ):
            continue
        if not any(_is_freed_or_handed_on(trace, site, each) for each in trace.reads(site.scope, name)):
            yield Violation(site, f"The bmesh {name} is never freed", f"Call {name}.free() in a `finally` block.")


RULE = Rule(
    name="bmesh-not-freed",
    severity="warning",
    is_advice=True,
    summary="Free each bmesh that `bmesh.new()` made.",
    reason="""
        A bmesh holds its own copy of the geometry until Python collects it, which a traceback, a closure or a global
        can put off for the whole session. One from `from_edit_mesh` belongs to Blender and must not be freed.
    """,
    bad="""
        import bmesh
        import bpy

        bm = bmesh.new()
        bmesh.ops.create_cube(bm, size=2)
        bm.to_mesh(bpy.data.meshes.new("Cube"))
    """,
    good="""
        import bmesh
        import bpy

        bm = bmesh.new()
        try:
            bmesh.ops.create_cube(bm, size=2)
            bm.to_mesh(bpy.data.meshes.new("Cube"))
        finally:
            bm.free()
    """,
    witness="bmesh-gear",
    idiom="bmesh_edit",
    check=check,
)
