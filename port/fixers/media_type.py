"""`settings.file_format = "FFMPEG"` becomes `set_image_format(settings, "FFMPEG")`."""

import ast

from ..context import FixContext, expect_node
from ..recipes import assignment_to_call


def fix(ctx: FixContext) -> None:
    node = expect_node(ast.Attribute, ctx.node)
    assignment_to_call(ctx, node, "set_image_format({owner}, {value})", owner=ctx.layout.argument(node.value))
