"""Which way each test goes when Blender loads a module for the first time."""

import ast
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

from ..api_record.masks import EVERY
from .trace import Trace, path_of

_NAMESPACES = ("locals", "globals", "dir")


class Outcomes(NamedTuple):
    """The releases on which a test may be true, and those on which it may be false."""

    yes: int
    no: int

    def may_be(self, outcome: bool) -> int:
        return self.yes if outcome else self.no

    def must_be(self, outcome: bool) -> int:
        return self.may_be(outcome) & ~self.may_be(not outcome)


def outcomes(trace: Trace, test: ast.expr, has_window: bool = False) -> Outcomes:
    """With `has_window`, `bpy.app.background` is false; without, it may be either."""
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return Outcomes(*reversed(outcomes(trace, test.operand, has_window)))
    if isinstance(test, ast.BoolOp):
        yes, no = zip(*(outcomes(trace, each, has_window) for each in test.values), strict=True)
        if isinstance(test.op, ast.And):
            return Outcomes(reduce(and_, yes), reduce(or_, no))
        return Outcomes(reduce(or_, yes), reduce(and_, no))
    if has_window and path_of(test) == "bpy.app.background":
        return Outcomes(0, EVERY)
    if (known := _by_convention(trace, test)) is not None:
        return Outcomes(EVERY, 0) if known else Outcomes(0, EVERY)
    return Outcomes(*trace.outcomes.get(test, (EVERY, EVERY)))


def reload_branches(trace: Trace) -> list[list[ast.stmt]]:
    """The blocks that run only when the module is loaded again, as under `if "bpy" in locals():`."""
    branches = (each for each in trace.tree.body if isinstance(each, ast.If))
    return [
        each.orelse if is_first else each.body
        for each in branches
        if (is_first := _asks_for_a_global(trace, each.test)) is not None
    ]


def _by_convention(trace: Trace, test: ast.expr) -> bool | None:
    """The tests that the interpreter leaves open, since it follows every way in which a file may be run."""
    match test:
        case ast.Compare(ast.Name("__name__"), [ast.Eq() | ast.NotEq() as sense], [ast.Constant("__main__")]):
            return isinstance(sense, ast.NotEq)
        case ast.Call(ast.Name("hasattr"), [_, ast.Constant("register")]):  # In a loop over the add-on's modules.
            return True
        case ast.Name("TYPE_CHECKING") | ast.Attribute(_, "TYPE_CHECKING"):
            return False
    return _asks_for_a_global(trace, test)


def _asks_for_a_global(trace: Trace, test: ast.expr) -> bool | None:
    """The outcome of `"bpy" in locals()` or `locals().get("loaded")`, by what the lines above it have bound."""
    match test:
        case ast.Compare(ast.Constant(name), [ast.In() | ast.NotIn() as sense], [ast.Call(ast.Name(holder), [])]):
            if_bound = isinstance(sense, ast.In)
        case ast.Call(ast.Attribute(ast.Call(ast.Name(holder), []), "get"), [ast.Constant(name)]):
            if_bound = True
        case _:
            return None
    if holder not in _NAMESPACES or test not in trace.parents(trace.tree):
        return None
    for node in trace.parents(trace.tree):
        if getattr(node, "lineno", test.lineno) < test.lineno and name == bound_by(node):
            # An import on the top level has surely run. Any other binding may have, and may be of a false value.
            statement = trace.parents(trace.tree)[node]
            return if_bound if isinstance(node, ast.alias) and statement in trace.tree.body else None
    return not if_bound


def bound_by(node: ast.AST) -> str:
    """The variable that a node defines or assigns to, if any."""
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    if isinstance(node, ast.Name):
        return node.id if isinstance(node.ctx, ast.Store) else ""
    return node.name if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) else ""
