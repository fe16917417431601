"""`material.use_nodes = True` is kept to versions before 5.0. Other properties get the name in Blender's note."""

import ast
import re

from ...analysis.values import Instance
from ...api_record import record
from ...api_record.masks import NEWEST, mask_of
from ..context import FixContext, expect_node, require
from ..recipes import is_pure
from ..spellings import respell_attribute


def fix(ctx: FixContext) -> None:
    node = expect_node(ast.Attribute, ctx.node)
    if node.attr == "use_nodes":
        require(ast.unparse(ctx.assigned_value(node)) == "True" and is_pure(node))
        return ctx.replace_statement_on("", mask_of(">=5.0"))
    names = (atom.name for atom in ctx.trace.atoms(node.value) if isinstance(atom, Instance))
    owner = next((name for name in names if record.exists(name) & NEWEST), "")
    mark = record.deprecation(owner, node.attr)
    other = require(re.fullmatch(r"Replaced by '\.(\w+)'\.?", mark.note if mark else ""))[1]
    return respell_attribute(ctx, node, other, record.mask_of_members(record.members(owner, other)))
