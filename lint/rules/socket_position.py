"""A socket's number that means different sockets on the target versions."""

import ast
import json
from collections.abc import Iterator

from ...analysis.trace import Site, Trace
from ...analysis.values import Instance
from ...api_record import record
from ...api_record.masks import spans
from ..rule import Rule, Violation

_ITEM = "item"


def _layouts(node: str, side: str, live: int) -> list[tuple[list[str], int]]:
    """A new node's sockets, oldest first. The blank one that ends a list of items stands for the first few of those."""
    space = record.namespace(node)
    layouts = []
    for listed, mask in space.sockets.get(side, []) if space else []:
        names = [each.rpartition(":")[0] for each in listed]
        if names[-1:] == [""]:
            names[-1:] = [f"{_ITEM} {number}" for number in range(1, 17)]
        layouts += [(names, mask & live)] if mask & live else []
    return sorted(layouts, key=lambda layout: layout[1] & -layout[1])


def _names_at(layouts: list[tuple[list[str], int]], place: int) -> dict[str, int]:
    """The sockets that have this place, if one of them has another place on another release."""
    names: dict[str, int] = {}
    for listed, mask in layouts:
        if place < len(listed):
            names[listed[place]] = names.get(listed[place], 0) | mask
    # A socket that was only renamed is best asked for by its number.
    has_moved = any(name in listed and listed[place : place + 1] != [name] for name in names for listed, _ in layouts)
    return names if has_moved else {}


def _advice(node: str, side: str, name: str, live: int) -> str:
    if name.startswith(f"{_ITEM} "):
        return f"Ask by the name that the item was given, as in {side}[item.name]."
    if live & ~record.items(node, side).get(name, 0):
        return "Choose the socket by bpy.app.version: its name differs too."
    return f'Ask by name, as in {side}["{name}"].'


def _violation(site: Site, node: str, side: str, place: int, live: int) -> Violation | None:
    layouts, subject = _layouts(node, side, live), f"{node}.{side}[{place}]"
    # Where the sockets never change, a number that is too high is the rule `socket`'s.
    counts = [(int(item[len(side) + 1 :]), mask) for item, mask in record.items(node, "most").items() if side in item]
    if (beyond := sum(mask for count, mask in counts if place >= count) & live) and not site.catches("IndexError"):
        meant = next((listed[place] for listed, _ in layouts if place < len(listed)), "")
        advice = _advice(node, side, meant, live) if meant else "Ask by name."
        return Violation(site, f"{subject} is missing on {spans(beyond)}", advice, beyond, "error")
    if len(names := _names_at(layouts, place)) < 2:
        return None
    first = next(iter(names))
    meanings = ", ".join(
        f"{name if name.startswith(f'{_ITEM} ') else json.dumps(name)} on {spans(mask)}" for name, mask in names.items()
    )
    return Violation(site, f"{subject} is {meanings}", _advice(node, side, first, live), live & ~names[first])


def check(trace: Trace) -> Iterator[Violation]:
    for site in trace.sites[ast.Subscript]:
        node = site.node
        assert isinstance(node, ast.Subscript)
        place, sockets = getattr(node.slice, "value", None), trace.atoms(node.value)
        if type(place) is not int or len(sockets) != 1 or not isinstance(owner := sockets[0], Instance):
            continue
        if owner.name in ("NodeInputs", "NodeOutputs") and not owner.is_guess:
            side = owner.name.removeprefix("Node").lower()
            live = site.live & dict(trace.values[node.value])[owner]
            if violation := _violation(site, owner.detail, side, place, live):
                yield violation


RULE = Rule(
    name="socket-position",
    severity="warning",
    summary="Ask for a socket by name where its place differs between versions.",
    reason="""
        New inputs are put among the old ones, so the same number is another socket on another version. The wrong one
        takes the value silently if its type fits. A number beyond a node's last socket is an error.
    """,
    bad="""
        import bpy

        node = bpy.data.node_groups.new("Wax", "ShaderNodeTree").nodes.new("ShaderNodeBsdfPrincipled")
        node.inputs[20].default_value = 0.5
    """,
    good="""
        import bpy

        node = bpy.data.node_groups.new("Wax", "ShaderNodeTree").nodes.new("ShaderNodeBsdfPrincipled")
        node.inputs["Coat Roughness"].default_value = 0.5
    """,
    witness="gn-socket-rename",
    idiom="socket_by_name",
    check=check,
)
