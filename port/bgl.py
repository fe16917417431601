"""From `bgl` to `gpu.state`, for a file that uses it for nothing else."""

import ast

from ..analysis.trace import last_name
from .context import FixContext, expect_node, require

# An empty one goes: lines are smoothed by their shader now, and "ALPHA" is that blend function.
_CALLS = {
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
_SIZES = {"glLineWidth": "gpu.state.line_width_set", "glPointSize": "gpu.state.point_size_set"}


def to_gpu(ctx: FixContext) -> None:
    """`bgl.glEnable(bgl.GL_BLEND)` becomes `gpu.state.blend_set("ALPHA")`. One unknown use leaves the file alone."""
    statement, layout = expect_node(ast.Import, ctx.statement), ctx.layout
    alias = expect_node(ast.alias, next((each for each in statement.names if each.name == "bgl"), None))
    # Another file may get the module from this one.
    require(
        layout.names[alias.asname or "bgl"] or not ctx.trace.project.mentions(r"from \.[\w.]* import (\*|.*\bbgl\b)")
    )
    for use in sorted(layout.names[alias.asname or alias.name], key=layout.start):
        function = expect_node(ast.Attribute, ctx.parent(use))
        if function.attr.startswith("GL_"):
            require(last_name(ctx.parent(function)).startswith("gl"))
            continue
        call = expect_node(ast.Call, ctx.parent(function))
        if function.attr in _SIZES:
            require(not any(getattr(each, "id", "") == use.id for node in call.args for each in ast.walk(node)))
            ctx.replace(function, ctx.render(_SIZES[function.attr]))
        else:
            new = _CALLS.get((function.attr, *map(last_name, call.args)))
            require(new is not None)
            ctx.replace(call, ctx.render(new)) if new else ctx.remove(expect_node(ast.Expr, ctx.parent(call)))
    others = [ast.unparse(each) for each in statement.names if each is not alias]
    ctx.replace(statement, f"import {', '.join(others)}") if others else ctx.remove(statement)
