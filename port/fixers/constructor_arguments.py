"""`def __init__(self):` takes `*args, **kwargs`, and passes them to `super().__init__`."""

import ast

from ...analysis.trace import last_name
from ..context import FixContext, expect_node, require


def fix(ctx: FixContext) -> None:
    layout = ctx.layout
    function = expect_node(ast.FunctionDef, ctx.node if isinstance(ctx.node, ast.FunctionDef) else ctx.scope)
    given, inside = function.args, list(ast.walk(function))
    require(len(given.args) == 1 and not (given.posonlyargs or given.kwonlyargs or given.defaults))
    if given.vararg:
        passed = f"*{given.vararg.arg}" + (f", **{given.kwarg.arg}" if given.kwarg else "")
    else:
        require(not given.kwarg and not any(getattr(each, "id", "") in ("args", "kwargs") for each in inside))
        passed = "*args, **kwargs"
        ctx.splice(layout.end(given.args[0]), layout.end(given.args[0]), f", {passed}")
    if calls := [each for each in inside if isinstance(each, ast.Call) and last_name(each) == "__init__"]:
        require(len(calls) == 1 and not calls[0].keywords)
        arguments = ", ".join([*map(layout.text, calls[0].args), passed])
        return ctx.replace(calls[0], f"{layout.text(calls[0].func)}({arguments})")
    first, call = function.body[0], f"super().__init__({passed})"
    if isinstance(first, ast.Pass):
        return ctx.replace(first, call)
    joint = f"\n{layout.indent_of(first)}" if layout.starts_line(first) else "; "
    if ast.get_docstring(function) is None:
        require(not getattr(first, "decorator_list", None))
        if not layout.starts_line(first):
            return ctx.splice(layout.start(first), layout.start(first), call + joint)
        line = layout.start(first)[0]
        while layout.lines[line - 2].lstrip().startswith("#"):
            line -= 1  # A comment stays with its statement.
        return ctx.splice((line, 0), (line, 0), f"{layout.indent_of(first)}{call}\n")
    return ctx.splice(layout.end(first), layout.end(first), joint + call)
