"""The types that annotations declare."""

import ast
import contextlib

from ..api_record import record
from . import lookup
from .definitions import OwnClass
from .state import Walk
from .trace import last_name
from .values import (
    DECLARED,
    NONE,
    PROVED,
    UNKNOWN,
    Evidence,
    Items,
    Mapping,
    Module,
    Value,
    join,
    many,
    only,
    restrict,
    tentative,
)

_CONTAINERS = {"list", "List", "set", "Set", "Sequence", "Iterable", "Iterator", "Collection", "frozenset", "tuple"}
_MAPPINGS = {"dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "DefaultDict", "OrderedDict"}
_MAYBE_NONE = tentative(NONE)


def value_of(walk: Walk, node: ast.expr, is_lazy: bool = False) -> Value:
    """A value of the type that an annotation names. One that Python never evaluates cannot fail."""
    if isinstance(node, ast.Constant):
        if isinstance(node.value, str):
            with contextlib.suppress(SyntaxError, ValueError):
                return value_of(walk, ast.parse(node.value.strip(), mode="eval").body, True)
        return _MAYBE_NONE if node.value is None else UNKNOWN
    if isinstance(node, ast.BinOp):
        return join([value_of(walk, node.left, is_lazy), value_of(walk, node.right, is_lazy)])
    if isinstance(node, ast.Subscript):
        return _of_generic(walk, node, is_lazy)
    if not isinstance(node, (ast.Name, ast.Attribute)):
        return UNKNOWN
    is_tainted, try_guards = walk.is_tainted, walk.frame.try_guards
    if is_lazy or walk.trace.has_lazy_annotations:
        walk.is_tainted, walk.frame.try_guards = True, ()
    walk.frame.is_in_annotation = True
    named = walk.evaluate(node)
    walk.is_tainted, walk.frame.try_guards, walk.frame.is_in_annotation = is_tainted, try_guards, False
    return join(restrict(instance_of(atom, DECLARED), mask) for atom, mask in named)


def _of_generic(walk: Walk, node: ast.Subscript, is_lazy: bool) -> Value:
    """`list[Object]`, `Optional[Mesh]`, `tuple[Bone, ...]`"""
    parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    generic = last_name(node.value)
    if generic == "Literal":
        return UNKNOWN
    is_open = bool(parts) and getattr(parts[-1], "value", None) is Ellipsis
    if generic in ("ClassVar", "Final", "Annotated", "InitVar") and parts:
        return value_of(walk, parts[0], is_lazy)
    types = [value_of(walk, part, is_lazy) for part in (parts[:-1] if is_open else parts)]
    if generic in ("tuple", "Tuple") and not is_open:
        return only(Items(tuple(types)))
    if generic in _MAPPINGS and len(types) == 2:
        return UNKNOWN if types[1] is UNKNOWN else only(Mapping({}, False, types[1]))
    if generic in ("Optional", "Union"):
        return join(types)
    return many(join(types)) if generic in _CONTAINERS else UNKNOWN


def instance_of(cls: object, evidence: Evidence = PROVED) -> Value:
    if isinstance(cls, Module) and cls.is_class:
        # What a collection holds is not in its class, and without it the record knows too little.
        if (record.members(cls.name, "new") and "." not in cls.name) or cls.name.startswith("bpy_prop"):
            return lookup.collection_type(cls.name, evidence)
        return lookup.of_type(cls.name, evidence)
    return cls.instance if isinstance(cls, OwnClass) else UNKNOWN
