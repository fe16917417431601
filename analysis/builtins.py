"""Calls of Python's own functions."""

import ast
from collections.abc import Callable

from ..api_record import record, replacements
from ..api_record.masks import EVERY
from . import api_calls, assignments, checks, functions, lookup, registering
from .api_calls import Arguments
from .definitions import Bound, Function, OwnInstance
from .registry import ANY
from .state import Walk
from .trace import last_name
from .values import (
    TAINTED,
    UNKNOWN,
    Const,
    Instance,
    Items,
    Mapping,
    Method,
    Module,
    Value,
    const,
    constants,
    follows_version,
    is_all,
    is_any,
    is_version_flag,
    join,
    many,
    only,
    restrict,
    sole,
    text_of,
    verdict,
)

_MOST_DIGITS = 4


def opaque(walk: Walk, arguments: Arguments) -> Value:
    """The result of an unknown function. It is tainted if an argument follows the version."""
    # As in `has(material, "shadow_method")`.
    if any(lookup.tells_version(text_of(value)) for value in arguments.positional[1:]) and any(
        is_any(value, (Instance, Module, Method)) for value in arguments.positional
    ):
        return TAINTED
    for value in arguments.positional:
        if is_version_flag(value, walk.live) and not any(isinstance(getattr(a, "value", 0), str) for a, _ in value):
            return TAINTED
    return UNKNOWN


def _hasattr(walk: Walk, node: ast.Call, arguments: Arguments) -> Value:
    """`hasattr(action, "fcurves")` is a constant that differs by release."""
    owner, names = arguments.positional[0], constants(arguments.get(1, ""))
    walk.record_site(node)
    if not names:
        return TAINTED if is_any(owner, (Instance, Module)) else UNKNOWN
    yes = no = 0
    for name, mask in names:
        outcome = checks.has_attribute(walk, owner, name) if isinstance(name, str) else None
        if outcome is None:
            walk.registry.stored.add(str(name))  # The code allows for it being absent.
            is_own = is_all(owner, OwnInstance)
            # Of a class, a name that no Blender has is an add-on's own.
            is_class = is_any(owner, Module) and not _is_registered_name(owner, str(name))
            is_chosen = owner is TAINTED or follows_version(owner, walk.live)
            return TAINTED if is_class or is_chosen or (not is_own and lookup.probes_version(str(name))) else UNKNOWN
        yes, no = yes | outcome[0] & mask, no | outcome[1] & mask
    is_going = any(record.deprecation(getattr(atom, "name", ""), str(name)) for atom, _ in owner for name, _ in names)
    return verdict(yes, no, is_going)


def _is_registered_name(owner: Value, name: str) -> bool:
    is_rna = all(isinstance(atom, Module) and atom.is_class and "." not in atom.name for atom, _ in owner)
    return is_rna and not (record.owners_of(name) or name in replacements.by_name() or name.startswith(("_", "bl_")))


def _getattr(walk: Walk, node: ast.Call, arguments: Arguments) -> Value:
    """`getattr(action, "fcurves", ())` is the attribute where there is one, and elsewhere the default."""
    owner, names = arguments.positional[0], constants(arguments.get(1, ""))
    has_default = len(arguments.positional) > 2
    if not names or not all(isinstance(name, str) for name, _ in names):
        return TAINTED if owner is TAINTED or follows_version(owner, walk.live) else UNKNOWN
    live, is_tainted, values = walk.live, walk.is_tainted, []
    for name, mask in names:
        outcome = checks.has_attribute(walk, owner, name) if has_default else (EVERY, 0)
        if outcome is None:
            return (
                TAINTED if lookup.probes_version(name) or owner is TAINTED or follows_version(owner, live) else UNKNOWN
            )
        walk.live = live & mask & outcome[0]
        # Of several names that may be meant on one release, any may be the right one.
        walk.is_tainted = is_tainted or sum(bool(mask & other) for _, other in names) > 1
        values.append(restrict(checks.read_attribute(walk, node, owner, name), mask & outcome[0]))
        if outcome[1] & mask or (has_default and (lookup.tells_version(name) or _is_never_none(values[-1]))):
            values.append(restrict(arguments.positional[2], outcome[1] & mask))
    walk.live, walk.is_tainted = live, is_tainted
    return join(values)


def _is_never_none(value: Value) -> bool:
    return all(lookup.is_collection(atom) or isinstance(atom, Method) for atom, _ in value)


def _setattr(walk: Walk, node: ast.Call, arguments: Arguments) -> Value:
    owner, value, written = arguments.positional[0], arguments.get(2, ""), node.args[-1]
    if is_any(owner, Module) and not isinstance(node.args[min(1, len(node.args) - 1)], ast.Constant):
        walk.budget.decisions += 1  # Another call of this function may register another name.
    if (name := text_of(arguments.get(1, ""))) is not None:
        target = ast.copy_location(ast.Attribute(node.args[0], name, ast.Store()), node)
        assignments.store_attribute(walk, target, owner, value, written)
    elif not is_any(owner, OwnInstance):
        for each, _ in constants(arguments.get(1, "")) or [(ANY, EVERY)]:
            registering.note_store(walk, owner, str(each), value, written)
    return UNKNOWN


def _call_on_items(walk: Walk, node: ast.Call, function: Value, sources: list[Value]) -> Value:
    """What a function of the project's gives for the items of these, as in `map` and `sorted(key=...)`."""
    atom, items = sole(function), [lookup.item_of(each) for each in sources]
    if isinstance(atom, Bound):
        return functions.call(walk, node, atom.function, [atom.receiver, *items], {})
    return functions.call(walk, node, atom, items, {}) if isinstance(atom, Function) else UNKNOWN


def _filter(walk: Walk, node: ast.Call, arguments: Arguments) -> Value:
    _call_on_items(walk, node, arguments.positional[0], arguments.positional[1:])
    item = lookup.item_of(arguments.positional[-1])
    return many(UNKNOWN if is_any(item, Const) else item)


def _map(walk: Walk, node: ast.Call, arguments: Arguments) -> Value:
    function, unrolled = arguments.positional[0], lookup.unrolled_items(arguments.get(1, ""))
    if len(function) == 1 and isinstance(method := function[0][0], Method) and unrolled and len(node.args) == 2:
        given = (Arguments([each], {}, [], True) for each in unrolled)
        return only(Items(tuple(api_calls.call(walk, node, method, each, function[0][1]) for each in given)))
    if any(is_any(each, Const) for each in arguments.positional[1:]):
        return opaque(walk, arguments)
    return many(_call_on_items(walk, node, arguments.positional[0], arguments.positional[1:]))


def _same_items(walk: Walk, node: ast.Call, arguments: Arguments) -> Value:
    value = arguments.positional[0]
    _call_on_items(walk, node, arguments.keywords.get("key", UNKNOWN), [value])
    if is_all(value, Const) or value is TAINTED:
        return value if len(value) > 1 or value is TAINTED else UNKNOWN
    if last_name(node) in ("list", "tuple") and (unrolled := lookup.unrolled_items(value)):
        return only(Items(unrolled))
    return many(lookup.item_of(value))


def _one_item(walk: Walk, node: ast.Call, arguments: Arguments) -> Value:
    _call_on_items(walk, node, arguments.keywords.get("key", UNKNOWN), arguments.positional[:1])
    is_next = getattr(node.func, "id", "") == "next"
    if len(arguments.positional) > 1 and not is_next:
        return opaque(walk, arguments)
    return join([lookup.item_of(arguments.positional[0]), *arguments.positional[1:]])


def _zip(walk: Walk, node: ast.Call, arguments: Arguments) -> Value:
    """Where one of them is a short list of texts, each of those keeps its own iteration."""
    unrolled = next(filter(None, map(lookup.unrolled_items, arguments.positional)), None)
    if unrolled is None:
        return many(only(Items(tuple(map(lookup.item_of, arguments.positional)))))
    columns = [
        first.values
        if len(each) == 1 and isinstance(first := each[0][0], Items) and first.is_exact
        else lookup.unrolled_items(each) or (lookup.item_of(each),) * len(unrolled)
        for each in arguments.positional
    ]
    return only(Items(tuple(only(Items(row)) for row in zip(*columns, strict=False))))


def _enumerate(walk: Walk, node: ast.Call, arguments: Arguments) -> Value:
    return _zip(walk, node, arguments._replace(positional=[UNKNOWN, arguments.positional[0]]))


def _any_or_all(walk: Walk, node: ast.Call, arguments: Arguments) -> Value:
    item = lookup.item_of(arguments.positional[0])
    return TAINTED if item is TAINTED or follows_version(item, walk.live) else UNKNOWN


def _dict(walk: Walk, node: ast.Call, arguments: Arguments) -> Value:
    value = only(Mapping({}))
    for each in (*arguments.positional, *arguments.spread, only(Mapping(arguments.keywords))):
        value = assignments.updated(value, each)
    return value


def _int(walk: Walk, node: ast.Call, arguments: Arguments) -> Value:
    """As of the parts of "4.2.0", which a helper holds against the version."""
    value = arguments.positional[0]
    text = str(getattr(value[0][0], "value", "")) if len(value) == 1 else ""
    if walk.reads_version and len(node.args) == 1 and text.isdecimal() and len(text) <= _MOST_DIGITS:
        return restrict(const(int(text), getattr(value[0][0], "is_firm", True)), value[0][1])
    return opaque(walk, arguments)


def _truth_of(walk: Walk, node: ast.Call, arguments: Arguments) -> Value:
    value = arguments.positional[0]
    return value if value is TAINTED or follows_version(value, walk.live) else UNKNOWN


BY_NAME: dict[str, Callable[[Walk, ast.Call, Arguments], Value]] = {
    "hasattr": _hasattr,
    "getattr": _getattr,
    "setattr": _setattr,
    "dict": _dict,
    "int": _int,
    "bool": _truth_of,
    "callable": _truth_of,
    "enumerate": _enumerate,
    "zip": _zip,
    "filter": _filter,
    "map": _map,
    "str": lambda walk, node, given: given.positional[0] if text_of(given.positional[0]) else opaque(walk, given),
    **dict.fromkeys(("list", "tuple", "set", "frozenset", "sorted", "reversed", "iter"), _same_items),
    **dict.fromkeys(("next", "min", "max"), _one_item),
    **dict.fromkeys(("any", "all"), _any_or_all),
}
