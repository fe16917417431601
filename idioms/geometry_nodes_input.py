"""An input of a Geometry Nodes modifier, by the name that the interface shows."""

from collections.abc import Iterator, Mapping
from typing import Any

import bpy


def input_identifier(modifier: bpy.types.NodesModifier, name: str) -> str:
    """A modifier keys its inputs by identifier, such as `Socket_2`, never by name."""
    for item in modifier.node_group.interface.items_tree:
        if item.item_type == "SOCKET" and item.in_out == "INPUT" and item.name == name:
            return str(item.identifier)
    raise KeyError(f"{modifier.node_group.name} has no input called {name!r}")


def get_input(modifier: bpy.types.NodesModifier, name: str) -> Any:
    identifier = input_identifier(modifier, name)
    if bpy.app.version >= (5, 2):
        return getattr(modifier.properties.inputs, identifier).value
    return modifier[identifier]


def set_input(modifier: bpy.types.NodesModifier, name: str, value: Any) -> None:
    identifier = input_identifier(modifier, name)
    if bpy.app.version >= (5, 2):
        # Not `inputs[identifier] = value`, which raises nothing and does not set the input.
        getattr(modifier.properties.inputs, identifier).value = value
    else:
        modifier[identifier] = value
    # Before 5.3 the write alone does not evaluate the modifier again.
    modifier.id_data.update_tag()


class ModifierInputs(Mapping[str, Any]):
    """The keys that a modifier had before 5.2: `Socket_2`, `Socket_2_use_attribute` and `Socket_2_attribute_name`."""

    def __init__(self, modifier: Any) -> None:
        self._modifier = modifier
        self._places: dict[str, tuple[Any, str]] = {}
        suffixes = {"value": "", "type": "_use_attribute", "attribute_name": "_attribute_name"}
        for item in modifier.node_group.interface.items_tree if getattr(modifier, "node_group", None) else ():
            if item.item_type == "SOCKET":
                side = modifier.properties.inputs if item.in_out == "INPUT" else modifier.properties.outputs
                socket = getattr(side, item.identifier, None)
                self._places |= {item.identifier + suffixes[n]: (socket, n) for n in suffixes if hasattr(socket, n)}

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, key: str) -> Any:
        socket, name = self._places[key]
        if name == "type":
            return socket.type == "ATTRIBUTE"
        value, described = getattr(socket, name), socket.bl_rna.properties[name]
        return described.enum_items[value].value if described.type == "ENUM" else value  # A menu was a number.

    def __setitem__(self, key: str, value: Any) -> None:
        socket, name = self._places[key]
        described = socket.bl_rna.properties[name]
        if name == "type":
            value = "ATTRIBUTE" if value else "VALUE"
        elif described.type == "ENUM":
            value = next((each.identifier for each in described.enum_items if each.value == value), value)
        setattr(socket, name, value)
        self._modifier.id_data.update_tag()


def modifier_inputs(modifier: Any) -> Any:
    """What takes a Geometry Nodes modifier's subscripts: before 5.2, the modifier itself."""
    return ModifierInputs(modifier) if bpy.app.version >= (5, 2) else modifier
