"""`bl_info["name"]` in a function becomes `ADDON_INFO["name"]`, a second name that Blender does not delete."""

import ast

from ..context import FixContext, expect_node, require


def fix(ctx: FixContext) -> None:
    layout, node = ctx.layout, expect_node(ast.Name, ctx.node)
    stores = [each for each in layout.names["bl_info"] if isinstance(each.ctx, ast.Store)]
    require(len(stores) == 1 and ctx.parent(ctx.parent(stores[0])) is layout.tree)
    if (kept := "ADDON_INFO = bl_info  # Blender deletes an extension's bl_info.\n") not in layout.source:
        require("ADDON_INFO" not in layout.bound_names)
        after = (layout.end(layout.parents[stores[0]])[0] + 1, 0)
        ctx.splice(after, after, kept)
    ctx.replace(node, "ADDON_INFO")
