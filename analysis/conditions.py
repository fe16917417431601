"""Tests, and the releases on which each comes out true and false."""

import ast
from typing import NamedTuple

from . import lookup, narrowing
from .definitions import Function
from .state import Branch, Walk
from .values import (
    FUTURE_GUARD,
    TAINT,
    TAINTED,
    UNKNOWN,
    Const,
    Mapping,
    Method,
    Value,
    const,
    follows_version,
    is_any,
    is_empty,
    join,
    restrict,
    verdict,
)

Facts = tuple[tuple[str, Value], ...]
NEGATIONS = (ast.NotEq, ast.IsNot, ast.NotIn)
_make = tuple.__new__


class Condition(NamedTuple):
    """A test's outcome: the releases on which it may be true (`yes`) and false (`no`). On one, it may be both.

    `known` is the outcome where constants or proved types leave only one, on every release. `if_yes` and `if_no` are
    the variables whose value each outcome makes more exact. In `hasattr(action, "layers") and action.layers`, the
    version alone ends the chain on the releases of `settled`.
    """

    value: Value
    yes: int
    no: int
    is_tainted: bool
    if_yes: Facts = ()
    if_no: Facts = ()
    settled: tuple[bool, int] | None = None  # With the outcome that it gives there.
    known: bool | None = None
    is_future_guard: bool = False


def assume(walk: Walk, start: Branch, outcome: Condition, is_true: bool, is_fallback: bool = False) -> None:
    """Enter the branch on which the test is true, or false.

    A fallback is held only to the releases that must take it; whether the others ever do depends on the data. So
    the `else` of `if hasattr(action, "layers") and action.layers:` is held to the releases that lack `layers`.
    """
    live = outcome.yes if is_true else outcome.no
    if is_fallback and outcome.settled is not None and outcome.settled[0] == is_true:
        live &= outcome.settled[1]
    walk.enter(start, live, outcome.is_tainted)
    walk.is_future_guard |= outcome.is_future_guard
    if facts := outcome.if_yes if is_true else outcome.if_no:
        walk.narrow(facts)


def test(walk: Walk, node: ast.expr) -> Condition:
    if isinstance(node, ast.BoolOp):
        return _short_circuit(walk, node)
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return _negated(test(walk, node.operand), walk.live)
    outcome = _simple_test(walk, node)
    yes, no = walk.trace.outcomes.get(node, (0, 0))
    walk.trace.outcomes[node] = (yes | outcome.yes, no | outcome.no)
    return outcome


def _simple_test(walk: Walk, node: ast.expr) -> Condition:
    value = walk.evaluate(node)
    outcome = truth(value, walk.live)
    if outcome.known is not None:
        return outcome
    if isinstance(node, ast.Compare):
        narrowed = narrowing.by_comparison(walk, node)
        if narrowed is not None and isinstance(node.ops[0], NEGATIONS):
            return _negated(_with_narrowing(_negated(outcome, walk.live), narrowed, walk.live), walk.live)
    else:
        narrowed = narrowing.by_call(walk, node) if isinstance(node, ast.Call) else narrowing.by_truth(node, value)
    return outcome if narrowed is None else _with_narrowing(outcome, narrowed, walk.live)


def _with_narrowing(outcome: Condition, narrowed: narrowing.Narrowed, live: int) -> Condition:
    path, if_yes, if_no, on = narrowed
    if if_yes == () or if_no == ():
        return truth(const(if_yes != ()), live)
    return outcome._replace(
        yes=outcome.yes & on,
        if_yes=((path, if_yes),) if path and if_yes else (),
        if_no=((path, if_no),) if path and if_no else (),
    )


def _negated(inner: Condition, live: int) -> Condition:
    if inner.known is not None:
        return truth(const(not inner.known), live)
    is_plain = inner.yes == inner.no == live
    value = verdict(inner.no, inner.yes, inner.is_future_guard)
    value = TAINTED if inner.is_tainted else UNKNOWN if is_plain else value
    settled = inner.settled and (not inner.settled[0], inner.settled[1])
    return Condition(
        value, inner.no, inner.yes, inner.is_tainted, inner.if_no, inner.if_yes, settled, None, inner.is_future_guard
    )


def _decided(value: Value, known: bool, live: int) -> Condition:
    return Condition(value, live if known else 0, 0 if known else live, False, known=known)


def truth(value: Value, live: int) -> Condition:
    """`bool(value)`, release by release."""
    first = value[0][0]
    if not follows_version(value, live):
        if first.__class__ is Const and all(isinstance(atom, Const) and atom.is_firm for atom, _ in value):
            outcomes = {bool(atom.value) for atom, _ in value}  # type: ignore[attr-defined]
            if len(outcomes) == 1:
                return _decided(value, outcomes.pop(), live)
        return _make(Condition, (value, live, live, first is TAINT, (), (), None, None, False))
    yes = no = 0
    for atom, mask in value:
        if (isinstance(atom, Const) and not atom.value) or is_empty(atom):
            no |= mask
        else:
            yes |= mask
    return Condition(value, live & (yes | ~no), live & (no | ~yes), False, is_future_guard=(FUTURE_GUARD, 0) in value)


def _short_circuit(walk: Walk, node: ast.BoolOp) -> Condition:
    """`and` and `or`: each operand is reached only where those before it let it be.

    In `bpy.app.version < (5, 0) and action.fcurves`, the second is evaluated only before 5.0.
    """
    is_and = isinstance(node.op, ast.And)
    start = walk.here()
    values: list[Value] = []
    learned: dict[str, Value] = {}  # Where the chain goes all the way.
    at_stops: list[Facts] = []
    cut_short, is_tainted, is_stopped, is_through = 0, False, False, True
    for operand in node.values:
        entered = walk.live
        each = test(walk, operand)
        is_last = operand is node.values[-1]
        if each.known is is_and and not is_last:
            walk.budget.decisions += 1
            continue
        going, stopping = (each.yes, each.no) if is_and else (each.no, each.yes)
        # Operands before the last are the result only where they end the chain.
        own = entered if is_last else stopping
        kept = each.value if is_and or is_last else _truthy(each.value)
        values.append(kept if own == start.live else restrict(kept, own))
        cut_short |= stopping
        is_tainted |= each.is_tainted
        is_through &= each.known is is_and
        if not is_and and len(each.value) == 1 and isinstance(each.value[0][0], Function):
            going = 0  # As in `make or default`.
        walk.live, walk.is_tainted = going, walk.is_tainted or each.is_tainted
        walk.is_future_guard |= each.is_future_guard
        if each.known is (not is_and):
            is_stopped = True
            walk.budget.decisions += 1
            break
        if each.known is None:
            at_stops.append(each.if_no if is_and else each.if_yes)
        if facts := each.if_yes if is_and else each.if_no:
            learned.update(facts)
            walk.scope.variables = walk.scope.variables.copy()
            walk.narrow(facts)
    through, is_future_guard = walk.live, walk.is_future_guard
    if learned:  # What a walrus bound stays.
        start.variables.update(
            {k: v for k, v in walk.scope.variables.items() if k not in learned or _is_bound_by_walrus(node, k)}
        )
    walk.restore(start)
    if not is_and and any(lookup.is_collection(atom) for value in values[:-1] for atom, _ in value):
        walk.record_site(node)
    value = TAINTED if is_tainted else join(values)
    if is_stopped or is_through:
        return _decided(value, is_and != is_stopped, start.live)
    settled = (not is_and, start.live & ~through) if through and start.live & ~through else None
    if_through, if_stopped = tuple(learned.items()), _facts_in_common(at_stops)
    if is_and:
        return Condition(value, through, cut_short, is_tainted, if_through, if_stopped, settled, None, is_future_guard)
    return Condition(value, cut_short, through, is_tainted, if_stopped, if_through, settled, None, is_future_guard)


def _is_bound_by_walrus(node: ast.BoolOp, name: str) -> bool:
    return any(isinstance(each, ast.NamedExpr) and each.target.id == name for each in ast.walk(node))


def _facts_in_common(ways: list[Facts]) -> Facts:
    """What holds on each of these ways, as of `node` after `node.type == "A" or node.type == "B"`."""
    if not ways or not all(ways):
        return ()
    tables = [dict(each) for each in ways]
    return tuple((name, join([each[name] for each in tables])) for name in tables[0] if all(name in t for t in tables))


def _truthy(value: Value) -> Value:
    """What `value or ...` can give: its atoms but the false constants."""
    if len(value) == 1:
        return value
    if not follows_version(value, value[0][1]) and all(mask == value[0][1] for _, mask in value):
        return tuple(each for each in value if not isinstance(each[0], Const) or each[0].value) or value
    return tuple((atom, 0 if isinstance(atom, Const) and not atom.value else mask) for atom, mask in value)


def boolean(walk: Walk, node: ast.BoolOp) -> Value:
    return _short_circuit(walk, node).value


def conditional(walk: Walk, node: ast.IfExp) -> Value:
    outcome = test(walk, node.test)
    if outcome.known is not None:
        walk.budget.decisions += 1
        return walk.evaluate(node.body if outcome.known else node.orelse)
    start = walk.here()
    values = []
    for is_true, branch in ((True, node.body), (False, node.orelse)):
        assume(walk, start, outcome, is_true, is_fallback=True)
        live = walk.live
        value = walk.evaluate(branch)
        values.append(value if live == start.live else restrict(value, live))
    walk.restore(start)
    value = join(values)
    return UNKNOWN if outcome.is_tainted and is_any(value, (Const, Mapping, Method)) else value
