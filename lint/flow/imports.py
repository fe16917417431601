"""`import` and `from ... import`."""

import ast

from .. import record
from ..masks import EVERY
from ..trace import Miss
from . import checks, lookup
from .state import Walk
from .values import FOREIGN, UNKNOWN, Module, OwnModule, Value, module

# The record has every module of these packages, so one that it lacks does not exist.
_WHOLLY_KNOWN = ("bpy", "bpy_extras", "bmesh", "gpu", "gpu_extras", "mathutils")


def plain(walk: Walk, node: ast.Import) -> None:
    walk.note(node)
    for alias in node.names:
        value = module_named(walk, alias, alias.name)
        top = alias.name.partition(".")[0]
        if alias.asname or top == alias.name:
            walk.bind(alias.asname or top, value)
        else:
            walk.bind(top, ((module(top), record.exists(top)),) if isinstance(value[0][0], Module) else FOREIGN)


def names_from(walk: Walk, node: ast.ImportFrom) -> None:
    walk.note(node)
    path = node.module or ""
    if path == "__future__":
        walk.has_lazy_annotations |= any(alias.name == "annotations" for alias in node.names)
    source = walk.load(path, node.level) if node.level else module_named(walk, node, path)
    first = source[0][0]
    for alias in node.names:
        if alias.name == "*":
            _bind_all(walk, source)
        elif isinstance(first, Module):
            walk.bind(alias.asname or alias.name, checks.read_attribute(walk, alias, source, alias.name, "import"))
        elif isinstance(first, OwnModule) and alias.name in first.variables:
            walk.bind(alias.asname or alias.name, first.variables[alias.name])
        elif node.level or first is not FOREIGN[0][0]:
            walk.bind(alias.asname or alias.name, walk.load(f"{path}.{alias.name}".lstrip("."), node.level))
        else:
            walk.bind(alias.asname or alias.name, FOREIGN)


def _bind_all(walk: Walk, source: Value) -> None:
    first = source[0][0]
    if isinstance(first, OwnModule):
        walk.scope.variables.update(first.variables)
    elif isinstance(first, Module):
        for name in record.member_names(first.name):
            found = lookup.attribute(first, name)
            walk.bind(name, found.value if found else UNKNOWN)


def module_named(walk: Walk, node: ast.AST, path: str) -> Value:
    top = path.partition(".")[0]
    standard = record.items("(python)", "modules").get(top, 0)
    if standard == EVERY:
        return FOREIGN
    if top not in _WHOLLY_KNOWN and walk.trace.project.has_module(top):
        return walk.load(path, 0)
    space = record.namespace(path)
    known = standard or (space.mask if space and (space.sort in ("module", "script") or "." in path) else 0)
    is_open = top not in _WHOLLY_KNOWN
    if known or not is_open:
        walk.count(node, True)
    if not (path.startswith("bpy.ops.") or "._" in path):
        miss = Miss("import", node, "", "", path, known, "ModuleNotFoundError", node, is_open=is_open)
        walk.fail(miss, ~known)
    return ((module(path), known),) if known and not standard else FOREIGN
