"""From `bgl` to `gpu.state`, for a file that uses it for nothing else."""

import ast

from ..analysis.trace import last_name
from .spot import Spot, as_a, need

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


def to_gpu(spot: Spot) -> None:
    statement, layout = as_a(ast.Import, spot.statement), spot.layout
    alias = as_a(ast.alias, next((each for each in statement.names if each.name == "bgl"), None))
    # Another file may get the module from this one.
    need(layout.names[alias.asname or "bgl"] or not spot.trace.project.mentions(r"from \.[\w.]* import (\*|.*\bbgl\b)"))
    for use in sorted(layout.names[alias.asname or alias.name], key=layout.start):
        function = as_a(ast.Attribute, spot.parent(use))
        if function.attr.startswith("GL_"):
            need(last_name(spot.parent(function)).startswith("gl"))
            continue
        call = as_a(ast.Call, spot.parent(function))
        if function.attr in _SIZES:
            need(not any(getattr(each, "id", "") == use.id for node in call.args for each in ast.walk(node)))
            spot.replace(function, spot.code(_SIZES[function.attr]))
        else:
            new = _CALLS.get((function.attr, *map(last_name, call.args)))
            need(new is not None)
            spot.replace(call, spot.code(new)) if new else spot.remove(as_a(ast.Expr, spot.parent(call)))
    others = [ast.unparse(each) for each in statement.names if each is not alias]
    spot.replace(statement, f"import {', '.join(others)}") if others else spot.remove(statement)
