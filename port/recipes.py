"""Follows the `port` table of an entry of replacements.toml, whose header explains the keys."""

import ast
from typing import Any

from ..analysis.trace import last_name
from ..api_record.masks import EVERY, mask_of
from ..lint.explain import listed_for
from . import actions, nodes, spellings, uvs
from .context import FixContext, expect_node, require

_TAKE_ITEMS = ("len", "list", "tuple", "enumerate", "sorted")
_ALSO = {"slots": actions.assign_slots, "first-input": nodes.index_first_input}


def follow_recipe(ctx: FixContext) -> None:
    """The first key that applies decides. A name with no recipe gets its other spelling."""
    listed = require(listed_for(ctx.failure))
    recipe: dict[str, Any] = listed.entry.port.get(ctx.failure.name, {})
    if "origin" in recipe and not _is_plain_use(ctx):
        return uvs.wrap_origins(ctx, recipe["origin"])
    if "since" in recipe and not ctx.target & ~mask_of(recipe["since"]):
        recipe = recipe["new"]
    if "around" in recipe and not isinstance(ctx.failure.written, ast.Constant):
        value = ctx.assigned_value(ctx.node)
        return ctx.replace(value, ctx.render(recipe["around"], value=ctx.layout.argument(value)))
    if not recipe or (listed.other and not ctx.target & ~spellings.other_spelling(ctx.failure)[1]):
        return spellings.rename(ctx)
    if "node" in recipe:
        return nodes.swap(ctx, recipe["node"], recipe.get("sockets", {}))
    if "text" in recipe:
        return ctx.replace(
            spellings.spelled_out(ctx, ctx.failure.written, ctx.failure.name), ctx.render(recipe["text"])
        )
    if "side" in recipe:
        return nodes.new_group_socket(ctx, recipe["side"])
    if "call" in recipe:
        return _call(ctx, recipe["call"])
    if "values" in recipe:
        keyword = expect_node(ast.keyword, ctx.failure.written)
        new = recipe["values"].get(ast.unparse(keyword.value), recipe["values"].get("any"))
        require(new is not None and is_pure(keyword))
        return spellings.respell_keyword(ctx, keyword, ctx.render(new), EVERY & ~ctx.failure.known)
    _attribute(ctx, expect_node(ast.Attribute, ctx.node), recipe)
    return _ALSO[recipe["also"]](ctx) if "also" in recipe else None


def _is_plain_use(ctx: FixContext) -> bool:
    """True of `x = loop[layer].select` and `loop[layer].select = x`; not of `uv.select`, or of `|=`."""
    node = expect_node(ast.Attribute, ctx.node)
    is_assigned = getattr(ctx.parent(), "targets", None) == [node]
    return uvs.is_uv_of_loop(ctx, node.value) and (is_assigned or isinstance(node.ctx, ast.Load))


def _call(ctx: FixContext, template: str) -> None:
    """Replace the whole of `owner.function(arguments)`."""
    call, layout = expect_node(ast.Call, ctx.node), ctx.layout
    function = expect_node(ast.Attribute, call.func)
    arguments = layout.between(layout.end(function), layout.end(call)).strip()[1:-1]
    if "{arguments}" not in template:
        require(len(call.args) + len(call.keywords) == 1)
    ctx.replace(call, ctx.render(template, owner=layout.operand(function.value), arguments=arguments))


def _attribute(ctx: FixContext, node: ast.Attribute, recipe: dict[str, Any]) -> None:
    layout, holder = ctx.layout, ctx.parent()
    parts = {"owner": layout.operand(node.value), "name": node.attr}
    if any("{loop}" in str(each) for each in recipe.values()):
        parts["loop"], parts["layer"] = uvs.loop_and_layer(ctx, node.value)
    if any("{bone}" in str(each) for each in recipe.values()):
        parts["bone"] = layout.operand(actions.pose_bone_of(ctx, node.value))
    if "drop" in recipe:
        _drop(ctx, node, recipe["drop"])
    elif "tested" in recipe and _is_tested(holder, node):
        ctx.replace(node, ctx.render(recipe["tested"], **parts))
    elif "listed" in recipe and (node is getattr(holder, "iter", None) or last_name(holder) in _TAKE_ITEMS):
        ctx.replace(node, ctx.render(recipe["listed"], **parts))
    elif "use" in recipe:
        ctx.replace(node, ctx.render(recipe["use"], **parts))
    elif isinstance(node.ctx, ast.Load):
        require("read" in recipe)
        ctx.replace(node, ctx.render(recipe["read"], **parts))
    else:
        require("write" in recipe)
        assignment_to_call(ctx, node, recipe["write"], **parts)


def assignment_to_call(ctx: FixContext, target: ast.AST, template: str, **parts: str) -> None:
    """`a.b = value` becomes `f(a, value)`. The value is then evaluated last, so one of the two must be pure."""
    value, statement = ctx.assigned_value(target), ctx.statement
    require(is_pure(value) or is_pure(target))
    ctx.replace(statement, ctx.render(template, value=ctx.layout.argument(value), **parts))


def is_pure(node: ast.AST) -> bool:
    """Whether evaluating it does nothing else: true of `a.b[0]`, and not of `a.pop()`."""
    return not any(isinstance(each, ast.Call | ast.NamedExpr | ast.Await | ast.Yield) for each in ast.walk(node))


def _drop(ctx: FixContext, node: ast.Attribute, only: str | bool) -> None:
    """`mesh.calc_normals()` or `eevee.use_gtao = True` stays only for the versions that have it."""
    statement = ctx.statement
    if isinstance(node.ctx, ast.Load):
        call = expect_node(ast.Call, expect_node(ast.Expr, statement).value)
        require(call.func is node and all(map(is_pure, (node, *call.args, *call.keywords))))
        others = []
    else:
        assignment = expect_node(ast.Assign, ctx.parent(node))
        require(is_pure(statement) and only in (True, ast.unparse(assignment.value)))
        others = [each for each in assignment.targets if each is not node]
        others = [*others, assignment.value] if others else []
    ctx.replace_statement_on(" = ".join(map(ctx.layout.operand, others)), EVERY & ~ctx.failure.known)


def _is_tested(holder: ast.AST | None, node: ast.AST) -> bool:
    """As in `if node:`, `not node`, `node is None` and `node and other`."""
    return node is getattr(holder, "test", None) or isinstance(holder, ast.Compare | ast.UnaryOp | ast.BoolOp)
