"""Whether a value is of the sort that a property or a parameter takes."""

from functools import cache

from ..api_record import record
from . import lookup
from .values import FRACTIONAL, PROVED, Atom, Const, Instance, Items, Value


def mismatch(wanted: str, given: Atom) -> str:
    """What is wrong, as in "a whole number, not a float". Empty if it fits, or if that cannot be told."""
    literal = given.value if isinstance(given, Const) else None
    if literal is True or literal is False:
        return ""
    kind, star, size = wanted.partition("*")
    length = len(given.values) if isinstance(given, Items) and given.is_exact else None
    if star:
        is_wrong = size in ("2", "3", "4") and (type(literal) in (int, float) or length not in (None, int(size)))
        return f"{size} numbers, not {length if length is not None else 'one'}" if is_wrong else ""
    if kind == "flags" and isinstance(given, Items) and length and all(map(_is_number, given.values)):
        return "a set of items, not numbers"
    if kind in ("float", "int") and length is not None:
        return f"one number, not {length}"
    if kind in ("int", "bool") and (given is FRACTIONAL or isinstance(literal, float)):
        return f"{'a whole number' if kind == 'int' else 'True or False'}, not a float"
    if isinstance(literal, str) and _is_struct(kind):
        return f"the {kind} itself, not a name"
    if isinstance(given, Instance) and given.evidence is PROVED and _are_unrelated(kind, given.name):
        return f"the type {kind}, not {given.name}"
    return ""


def _is_number(value: Value) -> bool:
    return all(isinstance(atom, Const) and isinstance(atom.value, int | float) for atom, _ in value)


def raised_by(wanted: str, given: Atom) -> str:
    """The exception that a mismatch raises."""
    return "ValueError" if "*" in wanted and isinstance(given, Items) else "TypeError"


@cache
def _is_struct(kind: str) -> bool:
    return kind != "AnyType" and "bpy_struct" in record.lineage(kind)[1:]


@cache
def _are_unrelated(wanted: str, given: str) -> bool:
    if not (_is_struct(wanted) and _is_struct(given)):
        return False
    return wanted not in record.lineage(given) and wanted not in lookup.family(given)
