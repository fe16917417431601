"""A layer that is held while the mesh's data moves."""

import ast
from collections.abc import Iterator

from ...analysis.trace import Site, Trace, last_name, place_of
from ...api_record.masks import EVERY, mask_of
from ..rule import Rule, Violation

_COLLECTIONS = ("uv_layers", "attributes", "color_attributes", "vertex_colors")
_LAYERS = ("MeshUVLoopLayer", "Attribute", "MeshLoopColorLayer")
_MOVED_BY_A_NEW_LAYER = mask_of("<5.1")


def _moves(call: ast.Call, mesh: str) -> int:
    """The releases on which this call moves that mesh's layers."""
    name = last_name(call)
    if name in ("mode_set", "editmode_toggle") or (
        name == "to_mesh" and call.args and ast.unparse(call.args[0]) == mesh
    ):
        return EVERY
    growing = [
        f"{mesh}.calc_tangents",
        *(f"{mesh}.{each}.{verb}" for each in _COLLECTIONS for verb in ("new", "remove")),
    ]
    return (
        _MOVED_BY_A_NEW_LAYER if name in ("calc_tangents", "new", "remove") and ast.unparse(call.func) in growing else 0
    )


def _is_on_the_way(trace: Trace, site: Site, call: ast.AST, use: ast.AST) -> bool:
    """False if they are in different branches of an `if`, or the call's branch leaves the function."""
    around = []
    node: ast.AST | None = use
    while node is not None:
        around.append(node)
        node = trace.parent(site, node)
    while (holder := trace.parent(site, call)) is not None:
        if isinstance(holder, ast.If) and call is not holder.test:
            branch = holder.body if call in holder.body else holder.orelse
            is_left = isinstance(branch[-1], ast.Return | ast.Raise | ast.Continue)
            if (holder in around or is_left) and not any(each in around for each in branch):
                return False
        call = holder
    return True


def _stale_use(trace: Trace, site: Site, held: ast.expr, variable: str, mesh: str) -> Iterator[Violation]:
    start = (held.end_lineno or 0, held.end_col_offset or 0)
    calls = [node for node in trace.parents(site.scope) if isinstance(node, ast.Call) and place_of(node) > start]
    moves = [(call, mask) for call in sorted(calls, key=place_of) if (mask := _moves(call, mesh))]
    for use in trace.reads(site.scope, variable) if moves else ():
        if place_of(use) > start and isinstance(use.ctx, ast.Store):
            return
        before = [
            (call, mask)
            for call, mask in moves
            if (call.end_lineno or 0) < use.lineno and _is_on_the_way(trace, site, call, use)
        ]
        if before:
            call, mask = max(before, key=lambda each: each[1])
            message = f"The layer {variable} may have moved at {last_name(call)} on line {call.lineno}"
            yield Violation(
                site._replace(node=use), message, "Keep its name, and look it up again after that call.", mask
            )
            return


def check(trace: Trace) -> Iterator[Violation]:
    for collection in _COLLECTIONS:
        for site, node in trace.uses(collection):
            held = trace.parent(site)
            if isinstance(outer := trace.parent(site, held), ast.Call) and outer.func is held:
                held = outer
            is_layer = isinstance(held, ast.expr) and trace.is_a(held, *_LAYERS)
            if isinstance(held, ast.expr) and is_layer and (variable := trace.kept_as(site, held)):
                yield from _stale_use(trace, site, held, variable, ast.unparse(node.value))


RULE = Rule(
    name="stale-layer",
    severity="warning",
    summary="Look a mesh layer up again after anything that reallocates the mesh's data.",
    reason="""
        A UV layer or an attribute is a pointer into the mesh. A trip through edit mode moves it, and before 5.1 so
        does a new attribute or `calc_tangents`. The old handle then reads wrong data or crashes Blender.
    """,
    bad="""
        import bpy

        bpy.ops.mesh.primitive_cube_add()
        mesh = bpy.context.object.data
        layer = mesh.uv_layers.new(name="Lightmap")
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.object.mode_set(mode="OBJECT")
        print(len(layer.data))
    """,
    good="""
        import bpy

        bpy.ops.mesh.primitive_cube_add()
        mesh = bpy.context.object.data
        name = mesh.uv_layers.new(name="Lightmap").name
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.object.mode_set(mode="OBJECT")
        print(len(mesh.uv_layers[name].data))
    """,
    witness="uv-handle-lifetime",
    idiom="layer_by_name",
    check=check,
)
