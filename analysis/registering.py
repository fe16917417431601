"""Tells the registry of each way in which code adds to Blender."""

import ast
import re

from ..api_record.masks import EVERY
from . import annotations, lookup
from .definitions import Function, OwnClass
from .index import FileIndex
from .registry import ANY
from .state import Walk
from .trace import last_name
from .values import (
    INFERRED,
    TAINT,
    UNKNOWN,
    Const,
    Items,
    Module,
    Property,
    Value,
    alternatives,
    constants,
    is_all,
    join,
    many,
    only,
    sole,
)

_LOOKUP_HOOKS = ("__getattribute__", "__getattr__")


def new_property(function: str, kind: Value) -> Value:
    """What a function of `bpy.props` gives."""
    held = join([annotations.instance_of(atom) for atom in alternatives(kind)])
    return only(Property({"PointerProperty": held, "CollectionProperty": many(held)}.get(function, UNKNOWN)))


def note_store(walk: Walk, owner: Value, name: str, value: Value, written: ast.AST | None) -> None:
    """`owner.name = value`, or `setattr`. The name is ANY if it is not known."""
    if name == "bl_idname":
        note_identifier(walk, value, written)
    held = join([atom.held for atom, _ in value if isinstance(atom, Property)]) if is_all(value, Property) else None
    if held is None and last_name(written).endswith("Property"):  # From a wrapper around `bpy.props`.
        held = UNKNOWN
    for atom, mask in owner:
        if isinstance(atom, Module):
            for each in _names_served(value) if name in _LOOKUP_HOOKS else (name,):
                walk.registry.add(atom.name, each, walk.live & mask, held)
            if held is not None:
                note_callbacks(walk, annotations.instance_of(atom, INFERRED), name, written)
        elif isinstance(atom, OwnClass):
            walk.registry.members.add(name)
        elif atom is TAINT or lookup.is_unknown(only(atom)) or getattr(atom, "is_guess", False):
            if held is not None:
                walk.registry.add(ANY, name, EVERY)
            else:
                walk.registry.stored.add(name)


def note_callbacks(walk: Walk, owner: Value, name: str, written: ast.AST | None) -> None:
    """In `size: FloatProperty(update=resize)`, the `self` of `resize` is the property's owner."""
    for keyword in getattr(written, "keywords", ()):
        if keyword.arg in ("get", "set"):
            walk.registry.computed.add(name)
        if isinstance(function := sole(walk.trace.values.get(keyword.value, UNKNOWN)), Function):
            function.property_of = join((function.property_of or (), owner))


def _names_served(hook: Value) -> list[str]:
    """A `__getattribute__` that the project puts on a type of Blender's serves the names that it spells out."""
    functions = [atom for atom in alternatives(hook) if isinstance(atom, Function)]
    texts = [each.value for f in functions for each in ast.walk(f.node) if isinstance(each, ast.Constant)]
    return [each for each in texts if isinstance(each, str) and each.isidentifier()] or [ANY]


def note_class(walk: Walk, node: ast.ClassDef, cls: OwnClass) -> None:
    registry = walk.registry
    registry.identifiers.add(node.name)
    registry.members.update(cls.members)
    value = cls.members.get("bl_idname")
    if value is not None and not is_all(value, Function):
        assigned = [each for each in node.body if isinstance(each, ast.Assign | ast.AnnAssign)]
        written = [each.value for each in assigned if "bl_idname" in FileIndex([each]).names]
        note_identifier(walk, value, written[0] if written else None)


def note_identifier(walk: Walk, value: Value | None, written: ast.AST | None) -> None:
    """A `bl_idname`. One that is put together, as `f"mesh.add_{shape}"`, is kept as a pattern."""
    known = constants(value or UNKNOWN)
    if known is not None:
        walk.registry.identifiers.update(text for text, _ in known if isinstance(text, str))
    if known is None or (isinstance(written, (ast.JoinedStr, ast.BinOp, ast.Call)) and walk.frame.depth):
        walk.registry.add_pattern(_known_parts(walk, written).split("\0"))  # A factory may be given other arguments.


def _known_parts(walk: Walk, node: ast.AST | None) -> str:
    """A text that is put together, with a null for each part that is not known."""
    if isinstance(node, ast.JoinedStr):
        return "".join(_known_parts(walk, each) for each in node.values)
    if isinstance(node, ast.FormattedValue):
        return _known_parts(walk, node.value)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return _known_parts(walk, node.left) + _known_parts(walk, node.right)
    if isinstance(node, ast.BinOp) or (isinstance(node, ast.Call) and last_name(node) == "format"):
        template = node.left if isinstance(node, ast.BinOp) else getattr(node.func, "value", None)
        return re.sub(r"%[sd]|\{[^}]*\}", "\0", _known_parts(walk, template))
    atom = walk.trace.values.get(node, UNKNOWN)[0][0]
    is_fixed = isinstance(node, ast.Constant) or not walk.frame.depth
    return atom.value if is_fixed and isinstance(atom, Const) and isinstance(atom.value, str) else "\0"


def note_registered(walk: Walk, classes: Value) -> None:
    """The argument of `register_class`, or of `register_classes_factory`."""
    for atom, mask in lookup.item_of(classes) if is_all(classes, Items) else classes:
        if isinstance(atom, OwnClass):
            for each in atom.lineage:
                each.registered_on |= walk.live & mask
        else:
            walk.registry.registers_on |= walk.live & mask
