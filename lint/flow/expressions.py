"""Names, attributes, subscripts, literals and arithmetic."""

import ast
import contextlib
import operator
from collections.abc import Callable
from typing import Any

from ..trace import Miss
from . import assignments, checks, conditions, functions, lookup
from .state import Walk
from .values import (
    DOUBT,
    DOUBTFUL,
    FOREIGN,
    FRACTION,
    UNKNOWN,
    Bound,
    Const,
    Function,
    Instance,
    Items,
    Mapping,
    Value,
    const,
    constants,
    follows_version,
    join,
    many,
    module,
    only,
    restrict,
    text_of,
)

_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {ast.Add: operator.add, ast.Sub: operator.sub}
_ARITHMETIC |= {ast.Mult: operator.mul, ast.Div: operator.truediv}
_LONGEST_LITERAL = 64
_OLD_PRODUCTS = ("Matrix * Vector", "Vector * Matrix", "Quaternion * Vector", "Vector * Quaternion")


def name(walk: Walk, node: ast.Name) -> Value:
    value = walk.scope.variables.get(node.id) or walk.look_up(node.id)
    if value is None or value is UNKNOWN or value is FOREIGN:
        if value is None and node.id in ("bpy", "bmesh"):  # From a star import, or a pasted fragment.
            return only(module(node.id))
        guessed = lookup.guess(node.id)
        return FOREIGN if value is FOREIGN and guessed is not DOUBT else guessed
    for atom, _ in value:
        if atom.__class__ is Function:
            checks.name_function(walk, atom)
    return value


def attribute(walk: Walk, node: ast.Attribute) -> Value:
    if isinstance(node.value, ast.Call) and getattr(node.value.func, "id", "") == "super":
        return checks.inherited(walk, node.attr)
    owner = walk.evaluate(node.value)
    if owner is FRACTION:
        owner = UNKNOWN
    if owner is UNKNOWN or owner is FOREIGN:
        walk.trace.loose[node.attr].append(walk.site(node))
    if node.attr in ("bl_rna", "rna_type"):  # Code that reads Blender's description of itself is finding its version.
        return DOUBT
    if owner is UNKNOWN and (owner := checks.owner_by_member(walk, node.attr)) is UNKNOWN:
        checks.count_unresolved(walk, node, node.attr)
        return lookup.guess_member(node.attr)
    if node.attr == "value" and isinstance(getattr(owner[0][0], "value", None), str):  # A member of an Enum.
        return owner
    value = checks.read_attribute(walk, node, owner, node.attr)
    first = value[0][0]
    if isinstance(first, Bound) and not {"property", "cached_property"}.isdisjoint(first.function.decorators):
        return functions.call(walk, first.function, [first.receiver], {})
    return value


def subscript(walk: Walk, node: ast.Subscript) -> Value:
    owner = walk.evaluate(node.value)
    key = walk.evaluate(node.slice)
    return assignments.subscripted(walk, node, owner, key)


def slice_(walk: Walk, node: ast.Slice) -> Value:
    parts = [constants(walk.evaluate(part)) if part else [(None, 0)] for part in (node.lower, node.upper, node.step)]
    return only(Const(slice(*(part[0][0] for part in parts if part)))) if all(parts) else UNKNOWN


def sequence(walk: Walk, node: ast.Tuple | ast.List | ast.Set) -> Value:
    values = tuple([walk.evaluate(each) for each in node.elts])
    if len(values) > _LONGEST_LITERAL:
        return UNKNOWN
    if ast.Starred in map(type, node.elts):
        return many(join(values))
    return only(Items(values))


def starred(walk: Walk, node: ast.Starred) -> Value:
    return lookup.item_of(walk.evaluate(node.value))


def dictionary(walk: Walk, node: ast.Dict) -> Value:
    entries, is_exact = {}, True
    rest: list[Value] = []
    for key, written in zip(node.keys, node.values, strict=True):
        known = (constants(walk.evaluate(key)) if key else None) or []
        value = walk.evaluate(written)
        spread = value[0][0]
        if len(known) == 1 and not isinstance(known[0][0], slice):
            entries[known[0][0]] = value
        elif key is None and len(value) == 1 and isinstance(spread, Mapping):
            entries |= spread.entries
            is_exact &= spread.is_exact
            rest.append(spread.rest)
        else:
            # Whatever it is, it may replace the values so far.
            entries, is_exact = dict.fromkeys(entries, UNKNOWN), False
            rest.append(value if key and isinstance(value[0][0], Instance) else UNKNOWN)
    return only(Mapping(entries, is_exact, join(rest)))


def unary(walk: Walk, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return conditions.test(walk, node).value
    value = walk.evaluate(node.operand)
    first = value[0][0]
    is_number = len(value) == 1 and isinstance(first, Const) and type(first.value) in (int, float)
    return const(-first.value) if is_number and isinstance(node.op, ast.USub) else UNKNOWN  # type: ignore[attr-defined]


def binary(walk: Walk, node: ast.BinOp) -> Value:
    # A long sum is a deep tree, so its left side is walked in a loop.
    chain = [node]
    while isinstance(chain[-1].left, ast.BinOp):
        chain.append(chain[-1].left)
    value = walk.evaluate(chain[-1].left)
    for step in reversed(chain):
        right = walk.evaluate(step.right)
        if isinstance(step.op, ast.Mult):
            _check_product(walk, step, value, right)
        combined = _combine(walk, step.op, value, right)
        value = FRACTION if combined is UNKNOWN and _is_fractional(step.op, value, right) else combined
    return value


def _check_product(walk: Walk, node: ast.BinOp, left: Value, right: Value) -> None:
    first, second = left[0][0], right[0][0]
    if isinstance(first, Instance) and isinstance(second, Instance) and len(left) == len(right) == 1:
        product = f"{first.name} * {second.name}".replace("mathutils.", "")
        if product in _OLD_PRODUCTS:
            miss = Miss("matrix-product", node, "", "", product, 0, "TypeError", problem="raises TypeError")
            walk.fail(miss, left[0][1] & right[0][1])


def _is_fractional(sign: ast.operator, left: Value, right: Value) -> bool:
    return isinstance(sign, ast.Div) or (
        type(sign) in _ARITHMETIC
        and any(
            each is FRACTION or (len(each) == 1 and type(getattr(each[0][0], "value", None)) is float)
            for each in (left, right)
        )
    )


def _combine(walk: Walk, sign: ast.operator, left: Value, right: Value) -> Value:
    first, second = left[0][0], right[0][0]
    if first is DOUBTFUL or second is DOUBTFUL:
        return DOUBT
    if isinstance(first, Mapping) and isinstance(sign, ast.BitOr):
        return assignments.updated(left, right)
    if isinstance(sign, ast.Mod) and (text := text_of(left)) and (part := text_of(right)) and text.count("%") == 1:
        return const(text.replace("%s", part)) if "%s" in text else UNKNOWN
    if isinstance(sign, (ast.Sub, ast.BitAnd)) and isinstance(first, Items):
        item = lookup.item_of(left)
        return UNKNOWN if isinstance(item[0][0], Const) else many(item)
    if isinstance(sign, (ast.Add, ast.BitOr)) and isinstance(first, Items) and isinstance(second, Items):
        if len(left) == len(right) == 1 and first.is_exact and second.is_exact:
            values = first.values + second.values
            return only(Items(values)) if len(values) <= _LONGEST_LITERAL else UNKNOWN
        return many(join((lookup.item_of(left), lookup.item_of(right))))
    is_versioned = follows_version(left, walk.live) or follows_version(right, walk.live)
    is_text = isinstance(sign, ast.Add) and text_of(left) is not None
    if (is_versioned or is_text) and isinstance(first, Const) and isinstance(second, Const):
        firsts, seconds = constants(left), constants(right)
        are_numbers = all(type(each) in (int, float) for each, _ in (firsts or []) + (seconds or []))
        if firsts and seconds and (are_numbers or isinstance(sign, ast.Add)):
            with contextlib.suppress(KeyError, TypeError, ArithmeticError):
                combine = _ARITHMETIC[type(sign)]
                return join(restrict(const(combine(a, b)), m & n) for a, m in firsts for b, n in seconds if m & n)
    if isinstance(first, Instance) and isinstance(sign, ast.MatMult) and first.name == "mathutils.Matrix":
        return right if isinstance(second, Instance) and second.name.startswith("mathutils.") else UNKNOWN
    return DOUBT if is_versioned else UNKNOWN


def formatted(walk: Walk, node: ast.JoinedStr) -> Value:
    text = const("")
    for part in node.values:
        if isinstance(part, ast.FormattedValue):
            value = walk.evaluate(part.value)
            is_plain = part.conversion == -1 and part.format_spec is None
            text = _combine(walk, ast.Add(), text, value if is_plain else UNKNOWN)
        else:
            text = _combine(walk, ast.Add(), text, walk.evaluate(part))
    return text


def walrus(walk: Walk, node: ast.NamedExpr) -> Value:
    value = walk.evaluate(node.value)
    walk.bind(node.target.id, value)
    return value


def comprehension(walk: Walk, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp) -> Value:
    start, loops = walk.here(), walk.loops
    source = walk.evaluate(node.generators[0].iter)
    turns = lookup.turns_of(source)
    is_unrolled = turns is not None and walk.can_repeat(node, len(turns) - 1)
    pairs = []
    for first in turns if turns and is_unrolled else (lookup.item_of(source),):
        walk.enter(start, start.live & lookup.filled_on(source))
        walk.loops = loops
        pairs.append(_turn(walk, node, first, start.live))
    walk.scope.variables, walk.live, walk.doubt = start[:3]
    walk.loops = loops
    item = join(value for _, value in pairs)
    is_whole = is_unrolled and len(node.generators) == 1 and not node.generators[0].ifs
    if not isinstance(node, ast.DictComp):
        return only(Items(tuple(value for _, value in pairs))) if is_whole else many(item)
    if is_whole and all(key for key, _ in pairs):
        return only(Mapping(dict(pairs)))
    return only(Mapping({}, False, item if isinstance(item[0][0], Instance) else UNKNOWN))


def _turn(
    walk: Walk, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp, first: Value, live: int
) -> tuple[str, Value]:
    """The key, if it is a known text, and the item that one turn of a comprehension gives."""
    for generator in node.generators:
        item = first if generator is node.generators[0] else lookup.item_of(walk.evaluate(generator.iter))
        assignments.assign(walk, generator.target, item)
        walk.loops = (*walk.loops, generator)
        for condition in generator.ifs:
            outcome = conditions.test(walk, condition)
            conditions.assume(walk, walk.here(), outcome, True)
    if isinstance(node, ast.DictComp):
        return text_of(walk.evaluate(node.key)) or "", walk.evaluate(node.value)
    item = walk.evaluate(node.elt)
    if any(each.ifs for each in node.generators) and isinstance(item[0][0], Const):
        # A filter may have left out any of the texts, so only types are kept.
        return "", DOUBT if walk.doubt or walk.live != live else UNKNOWN
    return "", item if walk.live == live else restrict(item, walk.live)


def yielded(walk: Walk, node: ast.Yield | ast.YieldFrom) -> Value:
    value = walk.evaluate(node.value) if node.value else UNKNOWN
    walk.yields.append(restrict(lookup.item_of(value) if isinstance(node, ast.YieldFrom) else value, walk.live))
    return UNKNOWN


def other(walk: Walk, node: ast.expr) -> Value:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr):
            walk.evaluate(child)
    return UNKNOWN
