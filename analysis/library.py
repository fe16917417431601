"""Calls that are known by their name alone: the standard library's, and `new` on a tree that was not followed."""

import ast

from ..api_record.masks import EVERY
from . import annotations, api_calls, classes, imports, lookup, modules
from .api_calls import Arguments
from .definitions import OwnClass, OwnInstance
from .state import Walk
from .trace import last_name
from .values import (
    TAINTED,
    UNKNOWN,
    Items,
    Mapping,
    Partial,
    Value,
    constants,
    instance,
    is_all,
    join,
    many,
    only,
    text_of,
)


def call(walk: Walk, node: ast.Call, arguments: Arguments) -> Value | None:
    """None for a function that is not one of these."""
    name, first = last_name(node), arguments.get(0, "type")
    text = text_of(first) or ""
    if name == "partial" and arguments.positional and arguments.is_whole:
        return only(Partial(first, arguments.positional[1:], arguments.keywords))
    if name in ("import_module", "__import__") and text[:1].isalpha():
        return imports.module_named(walk, node, text if name == "import_module" else text.partition(".")[0])
    if name == "import_module" and text.startswith("."):
        return modules.load(walk, text.lstrip("."), len(text) - len(text.lstrip(".")), walk.trace.path)
    if name == "reload" and len(node.args) == 1:
        return first
    if name in ("replace", "copy", "deepcopy") and len(node.args) == 1 and is_all(first, OwnInstance):
        return first
    if name == "add_argument":
        options = [text_of(each) or "" for each in (*arguments.positional, arguments.keywords.get("dest", UNKNOWN))]
        walk.registry.members.update(each.lstrip("-").replace("-", "_") for each in options)
    if name == "defaultdict" and node.args and last_name(node.args[0]) in ("list", "set"):
        return only(Mapping({}, False, only(Items(()))))
    if name in ("SimpleNamespace", "Namespace"):
        cls = OwnClass([])
        cls.declared = list(arguments.keywords)
        fill_fields(walk, cls, arguments)
        return cls.instance
    if name == "namedtuple" and (fields := constants(arguments.get(1, "field_names"))):
        cls, names = OwnClass([]), fields[0][0]
        if isinstance(names, str | tuple):
            cls.declared = names.replace(",", " ").split() if isinstance(names, str) else list(names)
        return only(cls)
    # A default is what is used unless someone says otherwise. It is followed only where it may not work.
    if name in ("get", "getenv") and lookup.tells_version(text_of(arguments.get(1, "default"))):
        return arguments.get(1, "default")
    if name == "add_argument" and lookup.tells_version(text_of(default := arguments.keywords.get("default", UNKNOWN))):
        option = text_of(arguments.keywords.get("dest") or arguments.positional[-1]) if arguments.positional else None
        walk.parsed_arguments.fields[(option or "").lstrip("-").replace("-", "_")] = default
    if name == "parse_args" and walk.parsed_arguments.fields:
        return walk.parsed_arguments.instance
    if name == "find_spec" or (name in ("count", "index") and lookup.tells_version(text)):
        return TAINTED
    if name in ("chain", "from_iterable"):
        sources = arguments.positional if name == "chain" else [lookup.item_of(first)]
        return many(join(map(lookup.item_of, sources))) if arguments.is_whole else None
    if name == "cast" and len(node.args) == 2:
        stated = annotations.value_of(walk, node.args[0], True)
        return arguments.positional[-1] if stated is UNKNOWN else stated
    if name == "new" and text.startswith(api_calls.NODE_PREFIXES):
        return api_calls.new_node(walk, node, instance("Nodes", "Node"), first, EVERY)
    return None


def fill_fields(walk: Walk, cls: OwnClass, arguments: Arguments) -> None:
    """As the constructor of a dataclass or a named tuple does."""
    names = [name for each in reversed(cls.lineage) for name in each.declared]
    for name, value in (dict(zip(names, arguments.positional, strict=False)) | arguments.keywords).items():
        if name in names:
            classes.keep_field(walk, cls, name, value, stores=0)
