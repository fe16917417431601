"""Follows the `port` table of an entry of replacements.toml, whose header explains the keys."""

import ast
from typing import Any

from ..analysis.trace import last_name
from ..api_record.masks import EVERY, mask_of
from ..lint.explain import listed_for
from . import actions, names, nodes, uvs
from .spot import Spot, Unfit, as_a, need

_TAKE_ITEMS = ("len", "list", "tuple", "enumerate", "sorted")
_ALSO = {"slots": actions.assign_slots, "first-input": nodes.index_first_input}


def by_entry(spot: Spot) -> None:
    if (listed := listed_for(spot.missed)) is None:
        raise Unfit
    recipe: dict[str, Any] = listed.entry.port.get(spot.missed.name, {})
    if "origin" in recipe and not _is_plain_use(spot):
        return uvs.wrap_origins(spot, recipe["origin"])
    if "since" in recipe and not spot.target & ~mask_of(recipe["since"]):
        recipe = recipe["new"]
    if "around" in recipe and not isinstance(spot.missed.written, ast.Constant):
        value = spot.assigned(spot.node)
        return spot.replace(value, spot.code(recipe["around"], value=spot.layout.argument(value)))
    if not recipe or (listed.other and not spot.target & ~names.other_spelling(spot.missed)[1]):
        return names.rename(spot)
    if "node" in recipe:
        return nodes.swap(spot, recipe["node"], recipe.get("sockets", {}))
    if "text" in recipe:
        return spot.replace(names.spelled_out(spot, spot.missed.written, spot.missed.name), spot.code(recipe["text"]))
    if "side" in recipe:
        return nodes.new_group_socket(spot, recipe["side"])
    if "call" in recipe:
        return _call(spot, recipe["call"])
    if "values" in recipe:
        keyword = as_a(ast.keyword, spot.missed.written)
        new = recipe["values"].get(ast.unparse(keyword.value), recipe["values"].get("any"))
        need(new is not None and is_inert(keyword))
        return names.respell_keyword(spot, keyword, spot.code(new), EVERY & ~spot.missed.known)
    _attribute(spot, as_a(ast.Attribute, spot.node), recipe)
    return _ALSO[recipe["also"]](spot) if "also" in recipe else None


def _is_plain_use(spot: Spot) -> bool:
    """Whether it is read from `loop[layer]`, or is all that a statement assigns to."""
    node = as_a(ast.Attribute, spot.node)
    is_assigned = getattr(spot.parent(), "targets", None) == [node]
    return uvs.is_uv_of_loop(spot, node.value) and (is_assigned or isinstance(node.ctx, ast.Load))


def _call(spot: Spot, template: str) -> None:
    call, layout = as_a(ast.Call, spot.node), spot.layout
    function = as_a(ast.Attribute, call.func)
    arguments = layout.between(layout.end(function), layout.end(call)).strip()[1:-1]
    if "{arguments}" not in template:
        need(len(call.args) + len(call.keywords) == 1)
    spot.replace(call, spot.code(template, owner=layout.operand(function.value), arguments=arguments))


def _attribute(spot: Spot, node: ast.Attribute, recipe: dict[str, Any]) -> None:
    layout, holder = spot.layout, spot.parent()
    parts = {"owner": layout.operand(node.value), "name": node.attr}
    if any("{loop}" in str(each) for each in recipe.values()):
        parts["loop"], parts["layer"] = uvs.loop_and_layer(spot, node.value)
    if any("{bone}" in str(each) for each in recipe.values()):
        parts["bone"] = layout.operand(actions.pose_bone_of(spot, node.value))
    if "drop" in recipe:
        _drop(spot, node, recipe["drop"])
    elif "tested" in recipe and _is_tested(holder, node):
        spot.replace(node, spot.code(recipe["tested"], **parts))
    elif "listed" in recipe and (node is getattr(holder, "iter", None) or last_name(holder) in _TAKE_ITEMS):
        spot.replace(node, spot.code(recipe["listed"], **parts))
    elif "use" in recipe:
        spot.replace(node, spot.code(recipe["use"], **parts))
    elif isinstance(node.ctx, ast.Load):
        need("read" in recipe)
        spot.replace(node, spot.code(recipe["read"], **parts))
    else:
        need("write" in recipe)
        write(spot, node, recipe["write"], **parts)


def write(spot: Spot, target: ast.AST, template: str, **parts: str) -> None:
    """A call in place of an assignment. Its value is then evaluated last, so only one of the two may do anything."""
    value, statement = spot.assigned(target), spot.statement
    need(is_inert(value) or is_inert(target))
    spot.replace(statement, spot.code(template, value=spot.layout.argument(value), **parts))


def is_inert(node: ast.AST) -> bool:
    return not any(isinstance(each, ast.Call | ast.NamedExpr | ast.Await | ast.Yield) for each in ast.walk(node))


def _drop(spot: Spot, node: ast.Attribute, only: str | bool) -> None:
    """A setting or a call that no longer does anything. It stays for the versions that have it."""
    statement = spot.statement
    if isinstance(node.ctx, ast.Load):
        call = as_a(ast.Call, as_a(ast.Expr, statement).value)
        need(call.func is node and all(map(is_inert, (node, *call.args, *call.keywords))))
        others = []
    else:
        assignment = as_a(ast.Assign, spot.parent(node))
        need(is_inert(statement) and only in (True, ast.unparse(assignment.value)))
        others = [each for each in assignment.targets if each is not node]
        others += [assignment.value] * bool(others)
    spot.fork(" = ".join(map(spot.layout.operand, others)), EVERY & ~spot.missed.known)


def _is_tested(holder: ast.AST | None, node: ast.AST) -> bool:
    return node is getattr(holder, "test", None) or isinstance(holder, ast.Compare | ast.UnaryOp | ast.BoolOp)
