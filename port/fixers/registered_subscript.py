"""`scene["size"]` becomes `scene.size`, and `del scene["size"]` becomes `scene.property_unset("size")`."""

import ast

from ..context import FixContext, expect_node, require


def fix(ctx: FixContext) -> None:
    node, layout = expect_node(ast.Subscript, ctx.node), ctx.layout
    name, owner = str(expect_node(ast.Constant, node.slice).value), layout.operand(node.value)
    if isinstance(node.ctx, ast.Del):
        require(expect_node(ast.Delete, ctx.statement).targets == [node])
        return ctx.replace(ctx.statement, f"{owner}.property_unset({layout.text(node.slice)})")
    # By subscript an enum is a number and a group is a dictionary, so only a plain value reads the same.
    require(isinstance(node.ctx, ast.Load) and name.isidentifier())
    require(ctx.trace.project.mentions(rf"\b{name}\s*[:=]\s*(\w+\.)*(Int|Float|Bool|String)(Vector)?Property"))
    return ctx.replace(node, f"{owner}.{name}")
