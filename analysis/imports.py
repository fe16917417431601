"""`import` and `from ... import`."""

import ast

from ..api_record import record
from ..api_record.masks import EVERY
from . import checks, lookup, modules
from .definitions import OwnModule
from .state import Walk
from .trace import FailedLookup
from .values import FOREIGN, UNKNOWN, Module, Value, module, only

# The record has every module of these packages, so one that it lacks does not exist.
_WHOLLY_KNOWN = ("bpy", "bpy_extras", "bmesh", "gpu", "gpu_extras", "mathutils")


def plain(walk: Walk, node: ast.Import) -> None:
    walk.record_site(node)
    for alias in node.names:
        value = module_named(walk, alias, alias.name)
        top, atom = alias.name.partition(".")[0], value[0][0]
        if alias.asname or top == alias.name:
            walk.bind(alias.asname or top, value)
        elif isinstance(atom, OwnModule):
            walk.bind(top, modules.load(walk, top, 0, walk.trace.path))
        else:
            walk.bind(top, ((module(top), record.exists(top)),) if isinstance(atom, Module) else FOREIGN)


def names_from(walk: Walk, node: ast.ImportFrom) -> None:
    walk.record_site(node)
    path = node.module or ""
    if path == "__future__":
        walk.trace.has_lazy_annotations |= any(alias.name == "annotations" for alias in node.names)
    source = modules.load(walk, path, node.level, walk.trace.path) if node.level else module_named(walk, node, path)
    atom = source[0][0]
    for alias in node.names:
        name = alias.asname or alias.name
        if isinstance(atom, OwnModule):
            _bind_from_project(walk, atom, alias.name, name)
        elif isinstance(atom, Module) and name == "*":
            for each in record.member_names(atom.name):
                found = lookup.attribute(atom, each)
                walk.bind(each, found.value if found else UNKNOWN)
        elif isinstance(atom, Module):
            value = checks.read_attribute(walk, alias, source, alias.name, "import")
            is_class_of_rna = path == "bpy_types" and record.exists(alias.name)
            walk.bind(name, only(module(alias.name, True)) if is_class_of_rna else value)
        elif name != "*":
            walk.bind(name, source)


def _bind_from_project(walk: Walk, source: OwnModule, wanted: str, name: str) -> None:
    """`from .utils import wanted as name`. In a package, `wanted` may be a submodule."""
    variables = source.scope.variables
    value = variables.get(wanted)
    if wanted == "*":
        walk.scope.variables.update(variables)
    elif source.path and source.path.name == "__init__.py" and (not value or isinstance(value[0][0], OwnModule)):
        inner = modules.load(walk, wanted, 1, source.path)
        walk.bind(name, value or inner)
    else:
        is_changed = source.trace is not None and wanted in source.trace.index.outer_names
        walk.bind(name, value if value and not is_changed else UNKNOWN)
    if not source.has_run:
        walk.worklist.circular_imports.append((walk.scope, name, source, wanted))


def module_named(walk: Walk, node: ast.AST, path: str) -> Value:
    """An absolute import: of Python's library, of the project, of Blender, or else FOREIGN."""
    top = path.partition(".")[0]
    standard = record.items("(python)", "modules").get(top, 0)
    if standard == EVERY:
        return FOREIGN
    importer = walk.trace.path
    if top not in _WHOLLY_KNOWN and (walk.project.file_of(top, 0, importer) or walk.project.file_of(path, 0, importer)):
        return modules.load(walk, path, 0, importer)
    space = record.namespace(path)
    known = standard or (space.mask if space and (space.sort in ("module", "script") or "." in path) else 0)
    is_open = top not in _WHOLLY_KNOWN
    if known or not is_open:
        walk.count_use(node, True)
    if not (path.startswith("bpy.ops.") or "._" in path):
        failure = FailedLookup("import", node, "", "", path, known, "ModuleNotFoundError", node, is_open=is_open)
        walk.fail(failure, ~known)
    return ((module(path), known),) if known and not standard else FOREIGN
