"""`np.NaN` becomes `np.nan`, where the two names mean the very same."""

import ast

from ...lint.libraries import NAMES, imported_modules
from ..context import FixContext, expect_node, require

_ONLY_ALIKE = ("msort", "asfarray", "issubsctype", "find_common_type")


def fix(ctx: FixContext) -> None:
    node = ctx.node
    if isinstance(node, ast.alias):
        module, name = expect_node(ast.ImportFrom, ctx.statement).module, node.name
    else:
        node = expect_node(ast.Attribute, node)
        module, name = imported_modules(ctx.trace)[expect_node(ast.Name, node.value).id], node.attr
    other = NAMES[f"{module}.{name}"][1]
    require(other and name not in _ONLY_ALIKE and (module == "numpy" or name in ("SafeConfigParser", "format")))
    if isinstance(node, ast.alias):
        ctx.replace(node, f"{other} as {node.asname or name}")
    else:
        ctx.replace(node, ctx.layout.text(node).removesuffix(name) + other)
