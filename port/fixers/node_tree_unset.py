"""`material.node_tree.nodes` becomes `node_tree_of(material).nodes`."""

import ast

from ..context import FixContext, expect_node


def fix(ctx: FixContext) -> None:
    tree = expect_node(ast.Attribute, expect_node(ast.Attribute, ctx.node).value)
    ctx.replace(tree, ctx.render("node_tree_of({owner})", owner=ctx.layout.argument(tree.value)))
