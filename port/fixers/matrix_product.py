"""`matrix * vector` becomes `matrix @ vector`."""

import ast

from ..context import FixContext, expect_node, require


def fix(ctx: FixContext) -> None:
    product, layout = expect_node(ast.BinOp, ctx.node), ctx.layout
    start, end = layout.end(product.left), layout.start(product.right)
    require((sign := layout.between(start, end)).count("*") == 1)
    ctx.splice(start, end, sign.replace("*", "@"))
