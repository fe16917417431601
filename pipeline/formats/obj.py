"""Wavefront OBJ, and its material libraries."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ...core.text import plain
from ..limits import Unreadable, require_count
from .text import NOT_FINITE, file_name, is_plain, require_points

_LIBRARY = re.compile(rb"^[ \t]*mtllib[ \t]+([^\n]*\S)", re.M)
_USED = re.compile(rb"usemtl[ \t]+([^\n]*\S)")  # Not anchored to a line's start, which would be far slower.
_DEFINED = re.compile(rb"^[ \t]*newmtl[ \t]+([^\n]*\S)", re.M)
_NO_MATERIAL = {b"(null)", b"None"}  # As exporters spell it.
_OPTION = rb"-(?:(?:[ost]|mm)(?:[ \t]+[-+.\d][-+.\de]*){1,3}|\w+[ \t]+\S+)[ \t]+"
_TEXTURE = re.compile(rb"^([ \t]*(?:map_\w+|bump|disp|decal|refl|norm)[ \t]+(?:%b)*)([^\n]*\S)" % _OPTION, re.M | re.I)
_BLOCK = 1 << 22


@dataclass(frozen=True)
class Libraries:
    """`undefined` are the materials that faces use and no library has, which the importer makes plain grey."""

    found: tuple[Path, ...]
    missing: tuple[str, ...]
    undefined: tuple[str, ...]
    are_plain: bool


def examine(path: Path, head: bytes, tail: bytes) -> Libraries:
    """`head` is as it is in the file."""
    require_whole(tail)
    names: list[str] = []
    used: dict[bytes, None] = {}
    faces, line = 0, 1
    for block in _blocks(path) if is_plain(head) else [plain(path.read_bytes())]:
        require_points(block, line)
        names += material_libraries(block)
        used |= dict.fromkeys(_USED.findall(block))
        faces += block.count(b"\nf ")
        line += block.count(b"\n")
    require_count(faces, "faces")
    missing = [name for name in names if not os.path.isfile(path.parent / name)]
    # The importer also reads a library of the model's own name, unasked.
    found = [each for each in (*map(path.parent.joinpath, names), path.with_suffix(".mtl")) if os.path.isfile(each)]
    texts = {library: library.read_bytes() for library in found}
    defined = {name for text in texts.values() for name in _DEFINED.findall(plain(text))} | _NO_MATERIAL
    undefined = [name.decode("utf-8", "replace") for name in used if name not in defined and found and not missing]
    return Libraries(tuple(texts), tuple(dict.fromkeys(missing)), tuple(undefined), all(map(is_plain, texts.values())))


def _blocks(path: Path) -> Iterator[bytes]:
    """Whole lines, a few megabytes at a time: searching them is many times faster than an import."""
    with path.open("rb") as file:
        yield from iter(lambda: file.read(_BLOCK) + file.readline(_BLOCK), b"")


def require_whole(tail: bytes) -> None:
    """The format has no end marker, so only a cut in the middle of a line shows."""
    kind, *values = tail.rpartition(b"\n")[2].partition(b"#")[0].split() or [b""]
    shapes = {(value.count(b"/"), value.endswith(b"/")) for value in values}
    if (kind in (b"v", b"vn", b"f") and len(values) < 3) or (kind == b"f" and len(shapes) > 1):
        raise Unreadable("is truncated: its last line is incomplete")


def material_libraries(head: bytes) -> list[str]:
    return [file_name(found) for found in _LIBRARY.findall(head)] if b"mtllib" in head else []


def counts(data: bytes) -> tuple[int, int, int]:
    """The faces, the vertices, and the vertices that are not finite."""
    text = b"\n" + plain(data)
    faces, vertices = (sum(1 for _ in re.finditer(rb"\n[ \t]*%b[ \t]" % kind, text)) for kind in (b"f", b"v"))
    non_finite = len(re.findall(rb"\n[ \t]*v[ \t]" + NOT_FINITE, text.lower()))
    # A curve's control points are vertices too, of no mesh.
    return faces, 0 if b"\ncstype" in text else vertices, non_finite


def relocated(path: Path, folder: Path, from_folder: Callable[[Path], str]) -> bytes:
    """The plain text for a copy in `folder`. A library that is not plain gets a copy there too."""
    text = plain(path.read_bytes())
    own = path.with_suffix(".mtl")
    if os.path.isfile(own) and own.name not in material_libraries(text):
        text += b"\nmtllib " + os.fsencode(own.name) + b"\n"

    def library_line(line: re.Match[bytes]) -> bytes:
        library = path.parent / file_name(line[1])
        if not os.path.isfile(library) or is_plain(data := library.read_bytes()):
            return b"mtllib " + os.fsencode(from_folder(library))
        copy = folder / f"library-{line.start()}.mtl"
        copy.write_bytes(_TEXTURE.sub(lambda found: texture_line(found, library), plain(data)))
        return b"mtllib " + os.fsencode(copy.name)

    def texture_line(line: re.Match[bytes], library: Path) -> bytes:
        named = library.parent / file_name(line[2])
        # The importer looks beside the library too, for a path from another machine.
        found = next((each for each in (named, library.parent / named.name) if os.path.isfile(each)), named)
        return line[1] + os.fsencode(from_folder(found))

    return _LIBRARY.sub(library_line, text)
