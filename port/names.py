"""Rewrites of a name that has another spelling: an attribute, an item, a socket, a keyword or an operator."""

import ast

from ..analysis.trace import FailedLookup
from ..api_record import record
from ..lint.explain import listed_for, neighbours
from .spot import Spot, Unfit, as_a, need


def other_spelling(failure: FailedLookup) -> tuple[str, int]:
    """With the releases that have it."""
    if (listed := listed_for(failure)) is None or not listed.other:
        raise Unfit
    if failure.kind == "operator":
        family, _, name = listed.other.partition(".")
        return listed.other, record.mask_of_members(record.members(f"bpy.ops.{family}", name))
    if failure.owner in ("", "bpy.types") or failure.kind == "node-type":
        return listed.other, record.exists(listed.other)
    return listed.other, neighbours(failure).get(listed.other, 0)


def respell_attribute(spot: Spot, node: ast.Attribute, name: str, versions: int) -> None:
    new = spot.layout.text(node).removesuffix(node.attr) + name
    if isinstance(node.ctx, ast.Load) or not spot.target & ~versions:
        spot.choose(node, new, versions)
    else:
        spot.fork(spot.statement_with((node, new)), versions)


def respell_text(spot: Spot, node: ast.AST | None, old: str, new: str, versions: int) -> None:
    constant = spelled_out(spot, node, old)
    quote = spot.layout.text(constant).lstrip("uUrR")[0]
    spot.choose(constant, f"{quote}{new}{quote}", versions)


def spelled_out(spot: Spot, node: ast.AST | None, text: str) -> ast.Constant:
    """Where the text is written: there, or as the value of a constant that serves only this place."""
    if isinstance(node, ast.Name):
        scopes = (spot.scope, spot.layout.tree)
        scope = next((each for each in scopes if _stores(spot, each, node.id)), spot.layout.tree)
        uses = [each for each in spot.layout.names[node.id] if scope in spot.layout.around(each)]
        stores = [each for each in uses if not isinstance(each.ctx, ast.Load)]
        need(len(stores) == 1 and len(uses) == 2)
        others = (each for each in spot.trace.project.texts.values() if each is not spot.trace.source)
        need(scope is not spot.layout.tree or not any(node.id in each for each in others))
        node = spot.assigned(stores[0])
    found = [e for e in ast.walk(as_a(ast.AST, node)) if isinstance(e, ast.Constant) and e.value == text]
    need(len(found) == 1 and _is_the_value(spot, found[0], node))
    return found[0]


def _stores(spot: Spot, scope: ast.AST, name: str) -> bool:
    return any(isinstance(each.ctx, ast.Store) for each in spot.trace.reads(scope, name))


def _is_the_value(spot: Spot, node: ast.AST, whole: ast.AST | None) -> bool:
    """Whether it is what `whole` gives, or one of its choices, and not a part of a test or a key."""
    while node is not whole:
        holder = as_a(ast.AST, spot.parent(node))
        if not isinstance(holder, ast.IfExp | ast.Set) or node is getattr(holder, "test", None):
            return False
        node = holder
    return True


def respell_keyword(spot: Spot, keyword: ast.keyword, new: str, versions: int) -> None:
    """`new` is the whole of `name=value`, or nothing for an argument that goes."""
    call, layout = as_a(ast.Call, spot.parent(keyword)), spot.layout
    need(not any(each is not keyword and each.arg == new.partition("=")[0] for each in call.keywords))
    start, end = layout.start(keyword), layout.end(keyword)
    if not new:
        arguments = sorted((*call.args, *call.keywords), key=layout.start)
        if (place := arguments.index(keyword)) + 1 < len(arguments):
            end = layout.start(arguments[place + 1])
        elif place:
            start = layout.end(arguments[place - 1])
        need(layout.between(start, end).replace(layout.text(keyword), "").strip(" \t\n") in ("", ","))
        need(len(arguments) > 1 or "," not in layout.between(end, layout.end(call)))
    if not spot.target & ~versions:
        return spot.splice(start, end, new)
    whole = spot.statement
    if "\n" in layout.text(whole) or getattr(whole, "value", None) is not call:  # Too much to write twice.
        either = (_as_dictionary(spot, each) for each in (new, layout.text(keyword)))
        return spot.replace(keyword, "**({} if {test} else {})".format(*either, test=spot.test(versions)))
    text = layout.between(layout.start(whole), start) + new + layout.between(end, layout.end(whole))
    return spot.fork(text, versions)


def _as_dictionary(spot: Spot, keyword: str) -> str:
    name, _, value = keyword.partition("=")
    return spot.code('{{"{name}": {value}}}', name=name.strip(), value=value.strip()) if name else "{}"


def rename(spot: Spot) -> None:
    failure = spot.missed
    other, versions = other_spelling(failure)
    need(not spot.fails & ~versions)
    if failure.kind == "attribute":
        respell_attribute(spot, as_a(ast.Attribute, failure.node), other, versions)
    elif failure.kind == "keyword":
        keyword = as_a(ast.keyword, failure.written)
        respell_keyword(spot, keyword, other + spot.layout.text(keyword).removeprefix(failure.name), versions)
    elif failure.kind == "operator":
        function = as_a(ast.Attribute, failure.written)
        ops = as_a(ast.Attribute, function.value).value
        spot.choose(function, f"{spot.layout.text(ops)}.{other}", versions)
    else:
        respell_text(spot, failure.written, failure.name, other, versions)
