"""Text formats as editors and other programs leave them. Blender's importers take only plain UTF-8."""

import os
from pathlib import Path

from ..core.text import plain
from .formats import gltf, obj, ply, stl
from .formats.text import is_plain
from .limits import Unreadable


def is_text(head: bytes, suffix: str) -> bool:
    return (
        suffix in (".obj", ".gltf")
        or (suffix == ".ply" and ply.is_text(head))
        or (suffix == ".stl" and stl.is_text(head))
    )


def needs_copy(head: bytes, suffix: str) -> bool:
    """Whether the importer would refuse the file as it is or, worse, skip its first line."""
    padded = suffix == ".ply" and ply.is_padded(head)
    capitals = suffix == ".stl" and b"VERTEX" in head
    return (not is_plain(head) or padded or capitals) and is_text(head, suffix)


def write_copy(path: Path, folder: Path) -> Path:
    """A plain copy of the same name, which still finds the files that the original names."""

    def from_folder(file: Path) -> str:
        try:
            return os.path.relpath(file.parent.resolve() / file.name, folder.resolve())
        except ValueError:  # On another drive.
            raise Unreadable("has a byte-order mark or old Mac line ends; save it as plain UTF-8 text") from None

    match path.suffix.lower():
        case ".gltf":
            text = gltf.relocated(path, from_folder)
        case ".obj":
            text = obj.relocated(path, folder, from_folder)
        case ".ply":
            text = ply.without_padding(plain(path.read_bytes()))
        case _:
            text = plain(path.read_bytes()).lower()
    (folder / path.name).write_bytes(text)
    return folder / path.name
