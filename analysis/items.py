"""`collection[key]`: the sockets of a node, the inputs of a modifier, and what any other collection holds."""

import ast
from typing import Any

from ..api_record import record, replacements
from ..api_record.masks import mask_of
from . import hints, lookup
from .nodes import node_named, socket
from .state import Walk
from .trace import FailedLookup, last_name
from .values import (
    GUESSED,
    INFERRED,
    TAINTED,
    Absent,
    Const,
    Instance,
    Value,
    instance,
    join,
    only,
    restrict,
    sole,
    text_of,
)

_PRINCIPLED = "ShaderNodeBsdfPrincipled"
_WITHOUT_MODIFIER_INPUTS = mask_of(">=5.2")


def read_item(
    walk: Walk, node: ast.AST, written: ast.AST | None, atom: Instance, key: Value, on: int, is_get: bool = False
) -> Value:
    """`collection[key]`, or `collection.get(key)`."""
    if atom.name in ("NodeInputs", "NodeOutputs"):
        return _read_socket(walk, node, written, atom, key, on, is_get)
    if lookup.is_a(atom, "Modifier"):
        check_modifier_inputs(walk, node, atom, on)
    if atom.name == "Nodes" and (name := text_of(key)) is not None:
        return node_named(atom, name)
    if not atom.item and (uv := uv_of_loop(written, key, is_loop=atom.name == "bmesh.types.BMLoop")) is not None:
        return uv
    return lookup.item_of(only(atom))


def uv_of_loop(written: ast.AST | None, key: Value, is_loop: bool) -> Value | None:
    """`loop[uv_layer]`. Only a loop of a bmesh takes a UV layer for a key."""
    layer = sole(key)
    if isinstance(layer, Instance) and layer.name == hints.UV_LAYER_KEY:
        return lookup.of_type(hints.UV_OF_LOOP, layer.evidence)
    name = last_name(written)
    is_named_so = "lay" in name and hints.UV_LAYER_WORDS.search(name) and not name.endswith(("name", "index", "idx"))
    return lookup.of_type(hints.UV_OF_LOOP, GUESSED) if lookup.is_unknown(key) and (is_loop or is_named_so) else None


def check_modifier_inputs(walk: Walk, node: ast.AST, atom: Instance, on: int) -> None:
    """`modifier["Socket_2"]`, which raises from 5.2."""
    failure = FailedLookup("modifier-input", node, "", "", "NodesModifier", 0, "TypeError", evidence=atom.evidence)
    walk.fail(failure._replace(problem="takes no subscript and has no keys"), on & _WITHOUT_MODIFIER_INPUTS)


def _as_principled(sockets: Instance, key: str | int) -> lookup.Found | None:
    """A node of no known type that is asked for an old input of the Principled BSDF is most likely one."""
    if sockets.detail in ("Node", "ShaderNode") and replacements.find(_PRINCIPLED, "inputs", str(key)):
        return socket(instance(sockets.name, sockets.item, _PRINCIPLED, GUESSED), "inputs", key)
    return None


def _read_socket(
    walk: Walk, node: ast.AST, written: ast.AST | None, atom: Instance, key: Value, on: int, is_get: bool
) -> Value:
    """`node.inputs["Color"]` or `node.outputs[0]`. Where it is missing, `get` gives an `Absent` and does not fail."""
    side = "inputs" if atom.name == "NodeInputs" else "outputs"
    values, failures, present = [], [], 0
    for each, mask in key:
        name: Any = each.value if isinstance(each, Const) else None
        is_key = type(name) in (str, int)
        found = socket(atom, side, name) if is_key else None
        if found is None and is_key and not is_get and side == "inputs":
            found = _as_principled(atom, name)
            atom = atom if found is None else instance(atom.name, atom.item, _PRINCIPLED, GUESSED)
        if found is None:
            present |= mask
            values.append(restrict(lookup.item_of(only(atom)), mask))
            # Whether a socket that came or went is there tells the version, whatever the node.
            if is_get and is_key and record.varies(name):
                return TAINTED
            continue
        present |= mask & found.mask
        values.append(restrict(found.value, mask))
        raises = "KeyError" if isinstance(name, str) else "IndexError"
        failure = FailedLookup(
            "socket", node, atom.detail, side, str(name), found.mask, raises, written, atom.evidence, found.is_open
        )
        if not (found.mask or getattr(each, "is_firm", True)):  # It may be a placeholder.
            failure = failure._replace(evidence=max(failure.evidence, INFERRED))
        failures.append((failure, mask & on & ~found.mask))
    walk.count_use(node, bool(failures))
    for failure, mask in failures:
        if not is_get:
            walk.fail(failure, mask & ~present)
        elif mask:
            values.append(((Absent(failure), mask),))
    return join(values)
