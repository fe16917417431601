"""Holds an attribute or an enum item against the record, and reports what a release lacks."""

import ast
from collections.abc import Callable

from .. import record, replacements
from ..masks import EVERY
from ..record import Member
from ..trace import Miss
from . import hints, lookup, shapes
from .state import Walk
from .values import (
    ANYTHING,
    DOUBT,
    DOUBTFUL,
    FOREIGN,
    FOREIGN_MODULE,
    UNKNOWN,
    Absent,
    Atom,
    Bound,
    Const,
    Function,
    Instance,
    Items,
    Module,
    OwnClass,
    OwnInstance,
    OwnModule,
    Value,
    join,
    many,
    only,
    restrict,
)

_PYTHONS_OWN = frozenset(name for kind in (str, list, dict, set, bytes, float) for name in dir(kind))


def find(walk: Walk, atom: Atom, name: str) -> lookup.Found | None:
    """As `lookup.attribute`, allowing for what the project registers."""
    if not isinstance(atom, (Instance, Module)):
        return None
    found = lookup.attribute(atom, name)
    if found is not None and found.mask != EVERY and walk.trace.project.defines(atom.name, name, bool(found.mask)):
        return None
    return found


def read_attribute(
    walk: Walk, node: ast.AST, owner: Value, name: str, rule: str = "attribute", raises: str = ""
) -> Value:
    """`rule` is attribute, import or ui-name. `raises` is for a failure that is not the usual one of that rule."""
    if len(owner) == 1 and isinstance(atom := owner[0][0], (Instance, Module)) and (mask := owner[0][1]):
        found = lookup.attribute(atom, name)
        if found is not None and found.mask == EVERY:  # Nearly every use, so it takes a short way.
            walk.note_attribute(node, name, True)
            return found.value if mask == EVERY else restrict(found.value, mask)
    return _read_from_any(walk, node, owner, name, rule, raises)


def _read_from_any(walk: Walk, node: ast.AST, owner: Value, name: str, rule: str, raises: str) -> Value:
    values = []
    asked = present = 0
    missed: tuple[Instance | Module, lookup.Found] | None = None
    for atom, mask in owner:
        if isinstance(atom, Const):
            if isinstance(atom, Absent):
                report_absent(walk, node, owner, atom)
            elif atom.value is not None:
                present |= mask
                values.append(restrict(UNKNOWN, mask) if len(owner) == 1 else DOUBT)
            continue
        found = find(walk, atom, name)
        if found is None:
            present |= mask
            values.append(restrict(own_attribute(walk, atom, name), mask))
            continue
        asked |= mask
        present |= mask & found.mask
        values.append(restrict(found.value, mask))
        if mask & ~found.mask & walk.live and (missed is None or found.mask > missed[1].mask):
            missed = (atom, found)  # type: ignore[assignment]
    is_sure = bool(asked)
    if missed is not None:
        lacking, found = missed
        is_sure = bool(found.mask) or not found.is_open
        raises = raises or {"attribute": "AttributeError", "import": "ImportError"}.get(rule, "")
        is_guess = isinstance(lacking, Instance) and lacking.is_guess
        whose = lacking.detail if isinstance(lacking, Instance) and lacking.name == lookup.OPERATOR_PROPERTIES else ""
        is_open = found.is_open or (not found.mask and _may_be_of_another_type(walk, node, name))
        miss = Miss(rule, node, whose or lacking.name, "", name, found.mask, raises, node, 0, is_guess, is_open)
        walk.fail(miss, asked & ~present)
    if asked:
        walk.note_attribute(node, name, is_sure)
    elif ANYTHING in dict(owner):
        count_unresolved(walk, node, name)
    return values[0] if len(values) == 1 else join(values)


def _may_be_of_another_type(walk: Walk, node: ast.AST, name: str) -> bool:
    """A function may take several types, and tell them apart by a flag that is not followed.

    And an annotation may name Blender's type where the project's own wrapper is passed.
    """
    if "bpy.types" in walk.trace.source and walk.scope.parent is not None and walk.trace.project.has_method(name):
        return True
    function, owner = walk.scope.node, getattr(node, "value", None)
    if not (isinstance(function, ast.FunctionDef) and isinstance(owner, ast.Name)):
        return False
    if owner.id == "context" or owner.id not in [each.arg for each in function.args.args]:
        return False
    if not record.is_a_member(name):
        return False
    parents = walk.trace.parents(function)
    while node in parents and not isinstance(node, (ast.If, ast.IfExp, ast.BoolOp)):
        node = parents[node]
    return node is not function


def owner_by_member(walk: Walk, name: str) -> Value:
    if name not in hints.OWNERS or walk.trace.project.declares(name):
        return UNKNOWN
    return lookup.of_type(hints.OWNERS[name], True)


def _registered(walk: Walk, name: str) -> Value:
    """What a pointer or a collection that the project registers holds, if this file knows that class."""
    kind, is_collection = walk.trace.project.pointer(name)
    cls = (walk.look_up(kind) or UNKNOWN)[0][0] if kind else None
    value = (
        cls.instance if isinstance(cls, OwnClass) else lookup.of_type(kind) if "ID" in record.lineage(kind) else UNKNOWN
    )
    return many(value) if is_collection else value


def count_unresolved(walk: Walk, node: ast.AST, name: str) -> None:
    if name not in _PYTHONS_OWN:
        walk.count(node, False)


def report_absent(walk: Walk, node: ast.AST, value: Value, absent: Absent) -> None:
    fails = 0
    for atom, mask in value:
        fails |= mask if atom is absent else 0
    for atom, mask in value:
        fails &= ~mask if not isinstance(atom, Absent) else EVERY
    walk.fail(absent.miss._replace(node=node, raises="AttributeError"), fails)


def own_attribute(walk: Walk, atom: Atom, name: str) -> Value:
    if atom is DOUBTFUL or atom is FOREIGN_MODULE:
        return DOUBT if atom is DOUBTFUL or lookup.guess(name) is DOUBT else FOREIGN
    if isinstance(atom, OwnModule):
        return atom.variables.get(name) or lookup.guess(name)
    if not isinstance(atom, (OwnClass, OwnInstance)):
        if isinstance(atom, Instance):
            return _registered(walk, name)
        return lookup.guess_member(name) if atom is ANYTHING else UNKNOWN
    cls = atom if isinstance(atom, OwnClass) else atom.cls
    for each in cls.lineage():
        if (value := each.fields.get(name) or each.members.get(name)) is not None:
            function = value[0][0]
            if not isinstance(function, Function):
                return lookup.guess(name) if value is UNKNOWN else value
            name_function(walk, function)
            if "classmethod" in function.decorators:
                return only(Bound(function, only(cls)))
            return value if atom is cls or "staticmethod" in function.decorators else only(Bound(function, only(atom)))
    if cls.api_base and atom is not cls:
        found = find(walk, lookup.of_type(cls.api_base)[0][0], name)
        return found.value if found and found.mask == EVERY else UNKNOWN
    return lookup.guess(name)


def inherited(walk: Walk, name: str) -> Value:
    """`super().name`"""
    method = walk.functions.get(walk.scope.node)
    if method is None or method.owner is None or not method.node.args.args:
        return UNKNOWN
    for each in method.owner.lineage()[1:]:
        if isinstance(function := each.members.get(name, UNKNOWN)[0][0], Function):
            name_function(walk, function)
            return only(Bound(function, walk.scope.variables.get(method.node.args.args[0].arg, UNKNOWN)))
    return UNKNOWN


def name_function(walk: Walk, function: Function) -> None:
    """A function that is named only under a version test can only be called there."""
    function.named_on = (function.named_on or 0) | (0 if walk.doubt else walk.live)


def has_attribute(walk: Walk, owner: Value, name: str) -> tuple[int, int] | None:
    """The releases on which `hasattr` is true, and those on which it is false."""
    yes = no = 0
    for atom, mask in owner:
        if isinstance(atom, Const) and atom.value is None:
            no |= mask if len(owner) > 1 else 0
            continue
        if (found := find(walk, atom, name)) is None or (found.is_open and not found.mask):
            return None
        yes |= mask & found.mask
        no |= mask & ~found.mask
    return (yes, no & ~yes) if yes | no else None


def check_texts(walk: Walk, value: Value, on: int, miss_of: Callable[[str], Miss | None]) -> None:
    """Report each text that the value may be, but not where another that it may be looks like its fallback."""
    misses = [
        (miss_of(atom.value) if isinstance(atom, Const) and isinstance(atom.value, str) else None, atom, mask)
        for atom, mask in value
    ]
    for miss, _, mask in misses:
        if miss is not None:
            fails = on & mask & ~miss.known
            for other, atom, own in misses:
                if _may_stand_in(atom, miss):
                    fails &= ~own if other is None else ~(own & other.known)
            walk.fail(miss, fails)


def _may_stand_in(atom: Atom, miss: Miss) -> bool:
    if not (miss.known and isinstance(atom, Const) and isinstance(atom.value, str)):
        return True
    return record.varies(atom.value) or replacements.recommends(miss.name, atom.value)


def check_item(
    walk: Walk, node: ast.AST, written: ast.AST | None, owner: str, key: str, value: Value, on: int, is_guess: bool
) -> None:
    """An enum's item, or a set of them."""
    if value is UNKNOWN or not (items := record.items(owner, key)):
        return
    is_open = is_guess or bool(items.get(record.ANY_ITEM, 0) & on)
    on &= record.listed_on(owner, key)

    def miss_of(text: str) -> Miss | None:
        known = items.get(text, 0)
        if not on & ~known or (key == "engine" and walk.trace.project.has_identifier(text)):
            return None
        raises = "ValueError" if owner in ("bpy.props", "bpy_struct", "gpu.shader") else "TypeError"
        return Miss("enum-item", node, owner, key, text, known, raises, written, 0, is_guess, is_open)

    first = value[0][0]
    for each in first.values if len(value) == 1 and isinstance(first, Items) and first.is_exact else (value,):
        check_texts(walk, each, on & walk.live, miss_of)


def write_attribute(walk: Walk, node: ast.Attribute, owner: Value, value: Value, written: ast.AST | None) -> None:
    read_attribute(walk, node, owner, node.attr)
    walk.trace.writes[node.attr].append((walk.site(node), value))
    forms: list[tuple[Instance, Member, int]] = []
    for atom, mask in owner:
        if isinstance(atom, Instance) and (found := find(walk, atom, node.attr)):
            forms += [(atom, member, mask & member.mask) for member in found.members if mask & member.mask]
        elif not isinstance(atom, Const):
            return
    for atom, member, mask in forms:
        # Where it may be one of several types, what is wrong for one may be right for another.
        for _, other, others in forms:
            mask &= ~others if other is not member else EVERY
        if not mask or member.style:
            continue
        if "r" in member.flags and member.owner != "Context":
            miss = Miss("read-only", node, member.owner, "", member.name, 0, "AttributeError", is_guess=atom.is_guess)
            if not atom.is_guess:
                walk.fail(miss._replace(problem="is read-only"), mask)
        elif member.type in ("enum", "flags"):
            whose, key = (
                atom.detail.split(" ", 1)
                if " " in atom.detail and node.attr == "default_value"
                else (member.owner, member.name)
            )
            check_item(walk, node, written, whose, key, value, mask, atom.is_guess)
        elif not atom.is_guess and len(value) == 1:
            _check_shape(walk, node, atom, member, value[0][0], mask & value[0][1])


def _check_shape(walk: Walk, node: ast.Attribute, owner: Instance, member: Member, given: Atom, on: int) -> None:
    if not (problem := shapes.misfit(member.type, given)):
        return
    whose = owner.detail.replace(" ", ".", 1) if " " in owner.detail else member.owner
    raises = shapes.raised_by(member.type, given)
    walk.fail(Miss("value-shape", node, whose, "", member.name, 0, raises, problem=f"holds {problem}"), on)
