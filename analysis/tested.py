"""The tests that stand over a piece of code, read from the syntax tree. Only asked once a lookup fails."""

import ast
from collections.abc import Iterable, Iterator

from .trace import Trace, last_name, path_of

_EXITS = (ast.Return, ast.Continue, ast.Break, ast.Raise)
_BLIND = ("len", "bool", "any", "all")  # To the type of what they are given.
_NEAREST_STATEMENTS = 40


def tests_over(trace: Trace, scope: ast.AST | None, node: ast.AST) -> Iterator[ast.expr]:
    """The tests of the branches that a node is in, and of early exits before it, as `if not obj: return`."""
    parents = trace.parents(scope or trace.tree)
    while (holder := parents.get(node)) is not None:
        if isinstance(holder, (ast.If, ast.IfExp, ast.While)) and node is not holder.test:
            yield holder.test
        elif isinstance(holder, ast.BoolOp):
            yield from holder.values[: holder.values.index(node)]  # type: ignore[arg-type]
        elif isinstance(holder, ast.Match):
            yield holder.subject
        for generator in getattr(holder, "generators", ()):
            yield from (each for each in generator.ifs if each is not node)
        if isinstance(node, ast.stmt):
            for before in trace.statements_before(holder, node, _NEAREST_STATEMENTS):
                if isinstance(before, ast.Assert) or (
                    isinstance(before, ast.If) and isinstance(before.body[-1], _EXITS)
                ):
                    yield before.test
        node = holder


def expressions_tested(trace: Trace, scope: ast.AST | None, node: ast.AST) -> Iterator[ast.AST]:
    """Every part of the tests over it, and what the variables in them were assigned."""
    scope = scope or trace.tree
    parts = [part for test in tests_over(trace, scope, node) for part in ast.walk(test)]
    yield from parts
    yield from assigned_to(trace, scope, parts)


def assigned_to(trace: Trace, scope: ast.AST, parts: Iterable[ast.AST]) -> Iterator[ast.expr]:
    """What the variables among these are assigned in their scope."""
    for variable in dict.fromkeys(each.id for each in parts if isinstance(each, ast.Name)):
        stores = (
            each for each in trace.reads(scope, variable)[:_NEAREST_STATEMENTS] if isinstance(each.ctx, ast.Store)
        )
        yield from (each.value for each in map(trace.parents(scope).get, stores) if isinstance(each, ast.Assign))


def root_of(node: ast.AST | None) -> str:
    """`a` for `a.b[c].d()`."""
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def is_type_tested(trace: Trace, scope: ast.AST | None, node: ast.AST, owner: ast.AST | None) -> bool:
    """Whether a test over it asks what sort of thing `owner` is, or hands it to a function that may."""
    path = path_of(owner) or root_of(owner)
    for test in tests_over(trace, scope, node) if path else ():
        for each in ast.walk(test):
            if isinstance(each, ast.Attribute) and path_of(each.value) == path:
                if each.attr in ("type", "bl_idname", "bl_rna", "rna_type", "__class__") or each.attr.startswith("is_"):
                    return True
            elif isinstance(each, ast.Call) and last_name(each) not in _BLIND and path in map(path_of, each.args):
                return True
    return False
