"""`import imp` becomes `import importlib`; so too for `bgl`, `bpy_types` and a renamed class of `bpy.types`."""

import ast

from ...api_record import record
from ...lint.explain import listed_for
from .. import bgl
from ..context import FixContext, expect_node, require


def _import_successor(ctx: FixContext, statement: ast.ImportFrom) -> None:
    """`from bpy.types import Sequence` imports `Strip as Sequence`, so that the file's uses of the name stand."""
    listed = require(listed_for(ctx.failure))
    alias = expect_node(ast.alias, next((each for each in statement.names if each.name == ctx.failure.name), None))
    other = listed.other or listed.entry.port.get(alias.name, {}).get("node", "")
    require(other and not ctx.fails & ~record.exists(other))
    new = f"{other} as {alias.asname or alias.name}"
    if ctx.target & ~record.exists(other):
        ctx.replace_statement_on(ctx.statement_with((alias, new)), record.exists(other))
    else:
        ctx.replace(alias, new)


def fix(ctx: FixContext) -> None:
    name, statement, layout = ctx.failure.name, ctx.statement, ctx.layout
    if ctx.failure.owner == "bpy.types":
        _import_successor(ctx, expect_node(ast.ImportFrom, statement))
    elif name == "bgl":
        bgl.to_gpu(ctx)
    elif isinstance(statement, ast.ImportFrom):
        names = {each.name for each in statement.names}
        require(name == "bpy_types" or (name, names) == ("imp", {"reload"}))
        ctx.replace(statement, layout.text(statement).replace(name, "importlib" if name == "imp" else "bpy.types", 1))
    else:
        require(ast.unparse(statement) == "import imp")
        for use in layout.names["imp"]:
            require(expect_node(ast.Attribute, ctx.parent(use)).attr == "reload")
            ctx.replace(use, "importlib")
        ctx.replace(statement, "import importlib")
