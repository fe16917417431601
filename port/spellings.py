"""Rewrites of a name that has another spelling: an attribute, an item, a socket, a keyword or an operator."""

import ast

from ..analysis.trace import FailedLookup
from ..api_record import record
from ..lint.explain import listed_for, neighbours
from .context import FixContext, expect_node, require


def other_spelling(failure: FailedLookup) -> tuple[str, int]:
    """Such as `strips` for `sequences`, with the releases that have it."""
    require((listed := require(listed_for(failure))).other)
    if failure.kind == "operator":
        family, _, name = listed.other.partition(".")
        return listed.other, record.mask_of_members(record.members(f"bpy.ops.{family}", name))
    if failure.owner in ("", "bpy.types") or failure.kind == "node-type":
        return listed.other, record.exists(listed.other)
    return listed.other, neighbours(failure).get(listed.other, 0)


def respell_attribute(ctx: FixContext, node: ast.Attribute, name: str, versions: int) -> None:
    new = ctx.layout.text(node).removesuffix(node.attr) + name
    if isinstance(node.ctx, ast.Load) or not ctx.target & ~versions:
        ctx.replace_on(node, new, versions)
    else:
        ctx.replace_statement_on(ctx.statement_with((node, new)), versions)


def respell_text(ctx: FixContext, node: ast.AST | None, old: str, new: str, versions: int) -> None:
    constant = spelled_out(ctx, node, old)
    quote = ctx.layout.text(constant).lstrip("uUrR")[0]
    ctx.replace_on(constant, f"{quote}{new}{quote}", versions)


def spelled_out(ctx: FixContext, node: ast.AST | None, text: str) -> ast.Constant:
    """The literal in `engine = "A"`, in `engine = "A" if fast else "B"`, or in `ENGINE = "A"` if that is used once."""
    if isinstance(node, ast.Name):
        scopes = (ctx.scope, ctx.layout.tree)
        scope = next((each for each in scopes if _stores(ctx, each, node.id)), ctx.layout.tree)
        uses = [each for each in ctx.layout.names[node.id] if scope in ctx.layout.around(each)]
        stores = [each for each in uses if not isinstance(each.ctx, ast.Load)]
        require(len(stores) == 1 and len(uses) == 2)
        others = (each for each in ctx.trace.project.texts.values() if each is not ctx.trace.source)
        require(scope is not ctx.layout.tree or not any(node.id in each for each in others))
        node = ctx.assigned_value(stores[0])
    found = [e for e in ast.walk(expect_node(ast.AST, node)) if isinstance(e, ast.Constant) and e.value == text]
    require(len(found) == 1 and _is_the_value(ctx, found[0], node))
    return found[0]


def _stores(ctx: FixContext, scope: ast.AST, name: str) -> bool:
    return any(isinstance(each.ctx, ast.Store) for each in ctx.trace.reads(scope, name))


def _is_the_value(ctx: FixContext, node: ast.AST, whole: ast.AST | None) -> bool:
    """True of `"A"` in `"A" if x else "B"` and in `{"A"}`; not in `x == "A"` or `table["A"]`."""
    while node is not whole:
        holder = expect_node(ast.AST, ctx.parent(node))
        if not isinstance(holder, ast.IfExp | ast.Set) or node is getattr(holder, "test", None):
            return False
        node = holder
    return True


def respell_keyword(ctx: FixContext, keyword: ast.keyword, new: str, versions: int) -> None:
    """`new` is the whole of `name=value`, or nothing for an argument that goes.
    If only some versions take it, a one-line call is written twice, and another gets `**({...} if ... else {...})`.
    """
    call, layout = expect_node(ast.Call, ctx.parent(keyword)), ctx.layout
    require(not any(each is not keyword and each.arg == new.partition("=")[0] for each in call.keywords))
    start, end = layout.start(keyword), layout.end(keyword)
    if not new:
        arguments = sorted((*call.args, *call.keywords), key=layout.start)
        if (place := arguments.index(keyword)) + 1 < len(arguments):
            end = layout.start(arguments[place + 1])
        elif place:
            start = layout.end(arguments[place - 1])
        require(layout.between(start, end).replace(layout.text(keyword), "").strip(" \t\n") in ("", ","))
        require(len(arguments) > 1 or "," not in layout.between(end, layout.end(call)))
    if not ctx.target & ~versions:
        return ctx.splice(start, end, new)
    whole = ctx.statement
    if "\n" in layout.text(whole) or getattr(whole, "value", None) is not call:  # Too much to write twice.
        either = (_as_dictionary(ctx, each) for each in (new, layout.text(keyword)))
        return ctx.replace(keyword, "**({} if {test} else {})".format(*either, test=ctx.version_test(versions)))
    text = layout.between(layout.start(whole), start) + new + layout.between(end, layout.end(whole))
    return ctx.replace_statement_on(text, versions)


def _as_dictionary(ctx: FixContext, keyword: str) -> str:
    name, _, value = keyword.partition("=")
    return ctx.render('{{"{name}": {value}}}', name=name.strip(), value=value.strip()) if name else "{}"


def rename(ctx: FixContext) -> None:
    """Give whatever was not found its other spelling, on the versions that have that."""
    failure = ctx.failure
    other, versions = other_spelling(failure)
    require(not ctx.fails & ~versions)
    if failure.kind == "attribute":
        respell_attribute(ctx, expect_node(ast.Attribute, failure.node), other, versions)
    elif failure.kind == "keyword":
        keyword = expect_node(ast.keyword, failure.written)
        respell_keyword(ctx, keyword, other + ctx.layout.text(keyword).removeprefix(failure.name), versions)
    elif failure.kind == "operator":
        function = expect_node(ast.Attribute, failure.written)
        ops = expect_node(ast.Attribute, function.value).value
        ctx.replace_on(function, f"{ctx.layout.text(ops)}.{other}", versions)
    else:
        respell_text(ctx, failure.written, failure.name, other, versions)
