"""The folder and the files of a File Output node, as they were set before 5.0."""

from collections.abc import Iterator
from typing import Any

import bpy


def _with_one_file(node: Any) -> Any:
    """From 5.0 a new node has no input, and writes one multilayer file that is named after the .blend."""
    if not node.file_output_items and node.file_name:
        node.file_name = ""
        if node.format.media_type != "IMAGE":
            node.format.media_type, node.format.file_format = "IMAGE", "PNG"
        node.file_output_items.new("RGBA", "Image")
    return node


class FileSlot:
    """An item of `file_output_items`, under the names of a slot."""

    def __init__(self, item: Any) -> None:
        vars(self)["item"] = item

    def __getattr__(self, name: str) -> Any:
        if name == "use_node_format":
            return not self.item.override_node_format
        return getattr(self.item, "name" if name == "path" else name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "use_node_format":
            name, value = "override_node_format", not value
        setattr(self.item, "name" if name == "path" else name, value)


class FileSlots:
    def __init__(self, node: Any) -> None:
        self._node, self._items = node, _with_one_file(node).file_output_items

    def values(self) -> list[FileSlot]:
        return [FileSlot(each) for each in self._items]

    def __iter__(self) -> Iterator[FileSlot]:
        return iter(self.values())

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, key: int | str) -> FileSlot:
        return FileSlot(self._items[key])

    def new(self, name: str) -> Any:
        self._items.new("RGBA", name)
        return self._node.inputs[len(self._items) - 1]

    def remove(self, socket: Any) -> None:
        self._items.remove(self._items[list(self._node.inputs).index(socket)])

    def clear(self) -> None:
        self._items.clear()


def file_slots_of(node: Any) -> Any:
    """`node.file_slots`. From 5.0 a still's file has its frame's number only where its path has `####`."""
    return FileSlots(node) if bpy.app.version >= (5, 0) else node.file_slots


def base_path_of(node: Any) -> str:
    return str(node.directory if bpy.app.version >= (5, 0) else node.base_path)


def set_base_path(node: Any, path: str) -> None:
    if bpy.app.version >= (5, 0):
        _with_one_file(node).directory = path
    else:
        node.base_path = path
