"""What went and what came between releases, for `witness api --diff`, the search and the site."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from . import record, replacements
from .masks import EVERY, union
from .replacements import Key


class NameDifference(NamedTuple):
    kind: str
    name: str
    replacement: str = ""


class Varying(NamedTuple):
    """A name that the releases of `mask` have. Outside `within`, what holds it is missing too."""

    kind: str
    name: str
    key: Key
    mask: int
    within: int = EVERY


def only_in(release: int, other: int) -> list[NameDifference]:
    """What one release has and another lacks. The members of a type that is itself listed are left out."""
    changes = []
    for each in varying_names():
        if each.mask & release and each.within & ~each.mask & other:
            listed = replacements.find(*each.key)
            changes.append(NameDifference(each.kind, each.name, listed.entry.write if listed else ""))
    return sorted(changes)


@cache
def varying_names() -> list[Varying]:
    found = [*(each for name in record.names() for each in _in_namespace(name)), *_nodes_and_modules()]
    return list({each.name: each for each in found if each.within & ~each.mask}.values())  # A node is a type too.


def _in_namespace(name: str) -> Iterator[Varying]:
    space = record.namespace(name)
    assert space is not None
    within = EVERY if name.startswith("bpy.ops.") else space.mask
    kind = {"module": "module", "script": "module", "ui": "interface class"}.get(space.sort, "type")
    yield Varying(kind, name, Key("", "", name), within)
    for member, own in space.members.items():
        forms = record.members(name, member)
        kind = "operator" if own[0].style == "op" else "function" if own[0].style else "property"
        yield Varying(kind, f"{name}.{member}", Key(name, "", member), record.mask_of_members(forms), within)
        described = [form for form in forms if form.style not in ("", "doc")]
        keywords = (each for form in described if form.owner == name for each in record.parameters(form.signature))
        for keyword in dict.fromkeys(keywords) if len(described) > 1 else ():
            having = record.taking(described, keyword)
            masks = record.mask_of_members(having), record.mask_of_members(described)
            yield Varying("keyword", f"{name}.{member}({keyword})", Key(name, member, keyword), *masks)
    for slot in space.enums:
        # The icons are the same for every function that takes one.
        if slot in ("fixed", "most", "nodes") or ("icon" in slot and slot != "label(icon)"):
            continue
        items, is_socket = record.items(name, slot), slot in ("inputs", "outputs")
        listed_on = union(items.values()) & within
        for item, mask in items.items():
            if item != record.ANY_ITEM and listed_on & ~mask:
                spelled = f'{name}.{slot}["{item}"]' if is_socket else f"{name}.{slot}={item}"
                yield Varying("socket" if is_socket else "enum item", spelled, Key(name, slot, item), mask, listed_on)


def _nodes_and_modules() -> Iterator[Varying]:
    nodes: dict[str, int] = {}
    for tree in record.NODE_TREES:
        for node, mask in record.items(tree, "nodes").items():
            nodes[node] = nodes.get(node, 0) | mask
    for kind, masks in (("node", nodes), ("module of Python", record.items("(python)", "modules"))):
        yield from (Varying(kind, name, Key("", "", name), mask) for name, mask in masks.items())
