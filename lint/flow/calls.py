"""Calls: of the script's own functions and classes, and through other modules of Python's and Blender's."""

import ast
import contextlib

from ..masks import EVERY, mask_of
from ..trace import last_name
from . import api_calls, builtins, checks, conditions, containers, functions, library
from .api_calls import Arguments
from .state import Walk
from .values import (
    DOUBT,
    DOUBTFUL,
    FOREIGN,
    UNKNOWN,
    Atom,
    Bound,
    Choice,
    Const,
    Function,
    Items,
    Mapping,
    Method,
    Module,
    OwnClass,
    OwnInstance,
    Partial,
    Value,
    join,
    only,
    restrict,
    text_of,
    verdict,
)


def call(walk: Walk, node: ast.Call) -> Value:
    func = node.func
    walk.trace.called[last_name(func)].append(walk.site(node))
    builtin = builtins.BY_NAME.get(func.id) if isinstance(func, ast.Name) else None
    if builtin is not None and walk.look_up(func.id) is None:  # type: ignore[attr-defined]
        arguments = _arguments(walk, node)
        return builtin(walk, node, arguments) if arguments.positional or last_name(func) == "dict" else UNKNOWN
    called = walk.evaluate(func)
    arguments = _arguments(walk, node)
    if isinstance(func, ast.Attribute) and (receiver := walk.trace.values.get(func.value)) is not None:
        value = _method_of_python(walk, func, receiver, arguments)
        if value is not None:
            return value
    if (called is FOREIGN or called is UNKNOWN) and (value := library.call(walk, node, arguments)) is not None:
        return value
    return _call_any(walk, node, called, arguments)


def _call_any(walk: Walk, node: ast.Call, called: Value, arguments: Arguments) -> Value:
    if len(called) == 1:
        atom, mask = called[0]
        value = _call(walk, node, atom, arguments, mask)
        return value if mask == EVERY else restrict(value, mask)
    live, values = walk.live, []
    for atom, mask in called:
        walk.live = live & mask
        if isinstance(atom, Method) and any(
            mask & own and isinstance(other, Method) and other.name != atom.name for other, own in called
        ):
            # One of several, as from a table of importers: the arguments may be meant for another.
            values.append(restrict(_call(walk, node, atom, Arguments([], {}, [], False), mask), mask))
            continue
        values.append(restrict(_call(walk, node, atom, arguments, mask), mask))
    walk.live = live
    return join(values)


def _arguments(walk: Walk, node: ast.Call) -> Arguments:
    positional, keywords, spread = [], {}, []
    is_whole = True
    for each in node.args:
        value = walk.evaluate(each)
        is_whole = is_whole and not isinstance(each, ast.Starred)
        if is_whole:
            positional.append(value)
    for keyword in node.keywords:
        if keyword.arg:
            keywords[keyword.arg] = walk.evaluate(keyword.value)
        else:
            spread.append(walk.evaluate(keyword.value))
    for value in spread:
        if len(value) == 1 and isinstance(held := value[0][0], Mapping) and held.is_exact:
            keywords |= {name: each for name, each in held.entries.items() if isinstance(name, str)}
        else:
            is_whole = False
    return Arguments(positional, keywords, spread, is_whole)


def _call(walk: Walk, node: ast.Call, atom: Atom, arguments: Arguments, on: int) -> Value:
    if isinstance(atom, Method):
        return api_calls.call(walk, node, atom, arguments, on)
    if isinstance(atom, (Function, Bound)):
        function, first = (atom.function, [atom.receiver]) if isinstance(atom, Bound) else (atom, [])
        value = functions.call(walk, function, first + arguments.positional, arguments.keywords, arguments.is_whole)
        _forget_changed(walk, node, arguments)
        return value
    if isinstance(atom, Partial):
        spread = [only(Mapping({k: v for k, v in atom.keywords.items() if k not in arguments.keywords}))]
        whole = atom.positional + arguments.positional, atom.keywords | arguments.keywords, spread + arguments.spread
        return _call_any(walk, node, atom.called, Arguments(*whole, arguments.is_whole))
    if isinstance(atom, OwnClass):
        for each in atom.lineage():
            if isinstance(maker := each.members.get("__init__", UNKNOWN)[0][0], Function):
                functions.call(
                    walk, maker, [atom.instance, *arguments.positional], arguments.keywords, arguments.is_whole
                )
                break
        else:
            library.fill(walk, atom, arguments)
        return atom.instance
    if isinstance(atom, OwnInstance) and isinstance(
        method := checks.own_attribute(walk, atom, "__call__")[0][0], Bound
    ):
        return _call(walk, node, method, arguments, on)
    if isinstance(atom, Module):
        return functions.instance_of(atom)
    if isinstance(atom, Const) and atom.value is None:
        return ((atom, 0),)
    _forget_changed(walk, node, arguments)
    return DOUBT if atom is DOUBTFUL else builtins.opaque(walk, arguments)


def _forget_changed(walk: Walk, node: ast.Call, arguments: Arguments) -> None:
    """A function may add to, or take from, a dictionary or a list that it is given."""
    for place, value in enumerate(arguments.positional[: len(node.args)]):
        first = value[0][0]
        is_open = isinstance(first, (Mapping, Items)) and not getattr(first, "values", ())
        if is_open and isinstance(written := node.args[place], ast.Name):
            walk.bind(written.id, UNKNOWN)


def _method_of_python(walk: Walk, func: ast.Attribute, receiver: Value, arguments: Arguments) -> Value | None:
    first, name = receiver[0][0], func.attr
    if isinstance(first, Method) and first.owner.name.startswith("bpy.ops.") and name in ("poll", "get_rna_type"):
        api_calls.check_operator(walk, func, first.owner.name, first.name, "operator", EVERY, name == "get_rna_type")
        return DOUBT
    elif isinstance(first, OwnInstance) and name == "on" and (text := text_of(arguments.get(0, ""))):
        with contextlib.suppress(ValueError):  # A witness's own version test.
            return verdict(mask_of(text), ~mask_of(text))
    elif isinstance(first, Choice) and first.key == "engine":  # As in `engine.endswith("NEXT")`.
        return DOUBT
    elif isinstance(first, Items):
        return containers.of_items(walk, func, receiver, arguments)
    elif isinstance(first, Mapping):
        return containers.of_dictionary(walk, func, receiver, first, arguments)
    elif (text := text_of(receiver)) is not None:
        return containers.of_text(text, name, arguments)
    elif (
        name in ("get", "find")
        and conditions.tells_version(text_of(arguments.get(0, "")))
        and _is_description(func.value)
    ):
        return DOUBT
    return None


def _is_description(node: ast.expr) -> bool:
    return isinstance(node, ast.Attribute) and node.attr in ("properties", "functions", "enum_items", "parameters")
