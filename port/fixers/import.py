"""`import imp` becomes `import importlib`; so too for `bgl`, `bpy_types` and a renamed class of `bpy.types`."""

import ast

from ...analysis.trace import last_name
from ...api_record import record
from ...lint.explain import listed_for
from ..context import FixContext, expect_node, require

# An empty one goes: lines are smoothed by their shader now, and "ALPHA" is that blend function.
_BGL_CALLS = {
    ("glEnable", "GL_BLEND"): 'gpu.state.blend_set("ALPHA")',
    ("glDisable", "GL_BLEND"): 'gpu.state.blend_set("NONE")',
    ("glEnable", "GL_DEPTH_TEST"): 'gpu.state.depth_test_set("LESS_EQUAL")',
    ("glDisable", "GL_DEPTH_TEST"): 'gpu.state.depth_test_set("NONE")',
    ("glDepthMask", "GL_TRUE"): "gpu.state.depth_mask_set(True)",
    ("glDepthMask", "GL_FALSE"): "gpu.state.depth_mask_set(False)",
    ("glEnable", "GL_LINE_SMOOTH"): "",
    ("glDisable", "GL_LINE_SMOOTH"): "",
    ("glBlendFunc", "GL_SRC_ALPHA", "GL_ONE_MINUS_SRC_ALPHA"): "",
}
_BGL_SIZES = {"glLineWidth": "gpu.state.line_width_set", "glPointSize": "gpu.state.point_size_set"}


def _bgl_to_gpu(ctx: FixContext) -> None:
    """`bgl.glEnable(bgl.GL_BLEND)` becomes `gpu.state.blend_set("ALPHA")`. One unknown use leaves the file alone."""
    statement, layout = expect_node(ast.Import, ctx.statement), ctx.layout
    alias = expect_node(ast.alias, next((each for each in statement.names if each.name == "bgl"), None))
    uses = sorted(layout.names[alias.asname or "bgl"], key=layout.start)
    # Another file may get the module from this one.
    require(uses or not ctx.trace.project.mentions(r"from \.[\w.]* import (\*|.*\bbgl\b)"))
    for use in uses:
        function = expect_node(ast.Attribute, ctx.parent(use))
        if function.attr.startswith("GL_"):
            require(last_name(ctx.parent(function)).startswith("gl"))
            continue
        call = expect_node(ast.Call, ctx.parent(function))
        if function.attr in _BGL_SIZES:
            require(not any(getattr(each, "id", "") == use.id for node in call.args for each in ast.walk(node)))
            ctx.replace(function, ctx.render(_BGL_SIZES[function.attr]))
        else:
            new = _BGL_CALLS.get((function.attr, *map(last_name, call.args)))
            require(new is not None)
            ctx.replace(call, ctx.render(new)) if new else ctx.remove(expect_node(ast.Expr, ctx.parent(call)))
    others = [ast.unparse(each) for each in statement.names if each is not alias]
    ctx.replace(statement, f"import {', '.join(others)}") if others else ctx.remove(statement)


def _import_successor(ctx: FixContext, statement: ast.ImportFrom) -> None:
    """`from bpy.types import Sequence` imports `Strip as Sequence`, so that the file's uses of the name stand."""
    listed = require(listed_for(ctx.failure))
    alias = expect_node(ast.alias, next((each for each in statement.names if each.name == ctx.failure.name), None))
    other = listed.other or listed.entry.port.get(alias.name, {}).get("node", "")
    require(other and not ctx.fails & ~record.exists(other))
    new = f"{other} as {alias.asname or alias.name}"
    if ctx.target & ~record.exists(other):
        ctx.replace_statement_on(ctx.statement_with((alias, new)), record.exists(other))
    else:
        ctx.replace(alias, new)


def fix(ctx: FixContext) -> None:
    name, statement, layout = ctx.failure.name, ctx.statement, ctx.layout
    if ctx.failure.owner == "bpy.types":
        _import_successor(ctx, expect_node(ast.ImportFrom, statement))
    elif name == "bgl":
        _bgl_to_gpu(ctx)
    elif isinstance(statement, ast.ImportFrom):
        names = {each.name for each in statement.names}
        require(name == "bpy_types" or (name, names) == ("imp", {"reload"}))
        ctx.replace(statement, layout.text(statement).replace(name, "importlib" if name == "imp" else "bpy.types", 1))
    else:
        require(ast.unparse(statement) == "import imp")
        for use in layout.names["imp"]:
            require(expect_node(ast.Attribute, ctx.parent(use)).attr == "reload")
            ctx.replace(use, "importlib")
        ctx.replace(statement, "import importlib")
