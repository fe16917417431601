"""Methods of Python's own texts, lists and dictionaries, where they carry a name or a type along."""

import ast
import contextlib

from . import assignments, lookup
from .api_calls import Arguments
from .state import Walk
from .values import (
    NONE,
    TAINTED,
    UNKNOWN,
    Items,
    Mapping,
    Value,
    const,
    constants,
    join,
    many,
    only,
    restrict,
    sole,
    tentative,
    text_of,
)

_OF_TEXT = {"format", "upper", "lower", "title", "capitalize", "replace", "strip", "removeprefix", "removesuffix"}
_OF_TEXT |= {"split", "partition", "rpartition", "startswith", "endswith"}


def of_text(text: str, name: str, arguments: Arguments) -> Value | None:
    given = [text_of(each) for each in arguments.positional]
    if name in _OF_TEXT and arguments.is_whole and not arguments.keywords and None not in given and ":" not in text:
        with contextlib.suppress(TypeError, ValueError, LookupError, AttributeError):
            made = getattr(text, name)(*given)
            return const(made) if isinstance(made, (str, bool)) else only(Items(tuple(map(const, made))))
    return None


def of_items(walk: Walk, func: ast.Attribute, receiver: Value, arguments: Arguments) -> Value:
    name = func.attr
    if name in ("append", "add", "extend", "update", "insert") and arguments.positional:
        added = arguments.positional[-1]
        added = lookup.item_of(added) if name in ("extend", "update") else added
        held = [restrict(join(atom.values), mask) for atom, mask in receiver if isinstance(atom, Items) and atom.values]
        assignments.mutate(walk, func.value, many(join([*held, added])))
    elif name == "add" and not arguments.positional:  # A registered collection.
        return lookup.item_of(receiver)
    elif name in ("pop", "remove", "discard", "clear", "sort", "reverse"):
        assignments.mutate(walk, func.value, many(lookup.item_of(receiver)))
    return lookup.item_of(receiver) if name == "pop" else receiver if name == "copy" else UNKNOWN


def of_dictionary(walk: Walk, func: ast.Attribute, receiver: Value, arguments: Arguments) -> Value:
    name, key, table = func.attr, arguments.get(0, ""), sole(receiver)
    default = arguments.positional[1] if len(arguments.positional) > 1 else NONE
    if name == "update":
        value = assignments.updated(receiver, only(Mapping(arguments.keywords)))
        for each in (*arguments.positional, *arguments.spread):
            value = assignments.updated(value, each)
        assignments.mutate(walk, func.value, value)
    elif name == "get":
        return join(restrict(_get(atom, key, default), mask) for atom, mask in receiver)
    elif name == "setdefault":
        value = join(restrict(_get(atom, key, default), mask) for atom, mask in receiver)
        assignments.mutate(walk, func.value, assignments.with_entry(receiver, key, value))
        return value
    elif name == "pop" and isinstance(table, Mapping) and (text := text_of(key)):
        left = {each: value for each, value in table.entries.items() if each != text}
        assignments.mutate(walk, func.value, only(Mapping(left, table.is_exact, table.rest)))
        return _get(table, key, default)
    elif name in ("pop", "popitem", "clear"):
        assignments.mutate(walk, func.value, UNKNOWN)
    elif name == "copy":
        return receiver
    elif name in ("items", "keys", "values") and (tables := _exact_tables(receiver)):
        keys = tuple(key for each in tables for key in lookup.keys_of(each))
        values = tuple(value for each in tables for value in each.entries.values())
        pairs = tuple(only(Items(pair)) for pair in zip(keys, values, strict=True))
        return only(Items({"items": pairs, "keys": keys, "values": values}[name]))
    elif name in ("items", "values"):
        held = join(restrict(atom.any_value() if isinstance(atom, Mapping) else UNKNOWN, m) for atom, m in receiver)
        return many(held if name == "values" else only(Items((UNKNOWN, held))))
    return UNKNOWN


def _exact_tables(value: Value) -> list[Mapping]:
    """The dictionaries that it may be, if all are known and the version has no say in which."""
    tables = [atom for atom, mask in value if isinstance(atom, Mapping) and atom.is_exact and mask == value[0][1]]
    return tables if len(tables) == len(value) else []


def _get(atom: object, key: Value, default: Value) -> Value:
    if not isinstance(atom, Mapping):
        return UNKNOWN
    if key is TAINTED:
        return TAINTED
    if (keys := constants(key)) is None:
        return join([atom.any_value(), default])
    default = tentative(default)  # The key may have been added where the walk did not see it.
    missing = default if atom.is_exact else join([atom.rest, default])
    return join(restrict(atom.entries.get(each, missing), m) for each, m in keys)
