"""`bpy.ops.a.b({"object": obj})` becomes `with bpy.context.temp_override(object=obj): bpy.ops.a.b()`."""

import ast
from keyword import iskeyword

from ..context import FixContext, expect_node, require


def fix(ctx: FixContext) -> None:
    call, layout = expect_node(ast.Call, ctx.node), ctx.layout
    require(getattr(ctx.statement, "value", None) is call)
    given, *others = sorted((*call.args, *call.keywords), key=layout.start)
    members = f"**{layout.text(given)}"
    if isinstance(given, ast.Dict):
        names = [str(getattr(key, "value", "")) for key in given.keys]
        if all(name.isidentifier() and not iskeyword(name) for name in names):
            members = ", ".join(f"{n}={layout.argument(v)}" for n, v in zip(names, given.values, strict=True))
    rest = layout.between(layout.start(others[0]), layout.end(call)) if others else ")"
    require(not others or layout.between(layout.end(given), layout.start(others[0])).strip() == ",")
    header = ctx.render("with bpy.context.temp_override({members}):", members=members)
    ctx.nest((header, ctx.statement_with((call, f"{layout.text(call.func)}({rest}"))))
