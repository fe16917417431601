"""`data.action = walk` becomes `assign_action(data, walk)`, which also chooses a slot."""

import ast

from ..actions import assign_with_slot
from ..context import FixContext, expect_node


def fix(ctx: FixContext) -> None:
    assign_with_slot(ctx, expect_node(ast.Attribute, ctx.node))
