"""`witness api --diff`: what went and what came between two releases."""

from collections.abc import Iterator
from typing import NamedTuple

from . import record, replacements
from .flow import hints
from .replacements import Key


class Change(NamedTuple):
    kind: str
    name: str
    replacement: str = ""


def only_in(release: int, other: int) -> list[Change]:
    """What one release has and another lacks. The members of a type that is itself listed are left out."""
    changes: dict[str, Change] = {}
    for kind, name, key in _differences(release, other):
        listed = replacements.find(*key)
        changes[name] = Change(kind, name, listed.entry.write if listed else "")  # A node is a type too.
    return sorted(changes.values())


def _differences(release: int, other: int) -> Iterator[tuple[str, str, Key]]:
    def differs(mask: int) -> bool:
        return bool(mask & release) and not mask & other

    for name in record.names():
        space = record.namespace(name)
        assert space is not None
        if differs(space.mask) and not name.startswith("bpy.ops."):
            kind = {"module": "module", "script": "module", "ui": "interface class"}.get(space.sort, "type")
            yield kind, name, Key("", "", name)
            continue
        for member, own in space.members.items():
            forms = record.members(name, member)
            if differs(record.mask_of_members(forms)) and record.mask_of_members(own) & release:
                kind = "operator" if own[0].style == "op" else "function" if own[0].style else "property"
                yield kind, f"{name}.{member}", Key(name, "", member)
            here, there = (
                [form for form in forms if form.mask & each and form.style != "doc"] for each in (release, other)
            )
            if here and there and here[0].owner == name:
                for keyword in (
                    record.parameters(here[0].signature).keys() - record.parameters(there[0].signature).keys()
                ):
                    yield "keyword", f"{name}.{member}({keyword})", Key(name, member, keyword)
        for slot in space.enums.keys() - {"fixed", "most", "nodes"}:
            items = record.items(name, slot)
            # The icons are the same for every function that takes one.
            if not any(mask & other for mask in items.values()) or ("icon" in slot and slot != "label(icon)"):
                continue
            for item in (item for item, mask in items.items() if differs(mask) and item != record.ANY_ITEM):
                is_socket = slot in ("inputs", "outputs")
                spelled = f'{name}.{slot}["{item}"]' if is_socket else f"{name}.{slot}={item}"
                yield "socket" if is_socket else "enum item", spelled, Key(name, slot, item)
    nodes: dict[str, int] = {}
    for tree in hints.NODE_TREES:
        for node, mask in record.items(tree, "nodes").items():
            nodes[node] = nodes.get(node, 0) | mask
    yield from (("node", node, Key("", "", node)) for node, mask in nodes.items() if differs(mask))
    standard = record.items("(python)", "modules")
    yield from (("module of Python", name, Key("", "", name)) for name, mask in standard.items() if differs(mask))
