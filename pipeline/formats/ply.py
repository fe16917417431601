"""PLY, binary and text."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ...core.text import plain
from ..limits import Unreadable, require_count
from .text import NOT_FINITE

# Each type, by both of its names, as numpy spells it: the digit is its size.
_TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4"}
_TYPES |= {"int8": "i1", "uint8": "u1", "int16": "i2", "uint16": "u2", "int32": "i4", "uint32": "u4"}
_TYPES |= {"float": "f4", "double": "f8", "float32": "f4", "float64": "f8"}
_END = re.compile(rb"^end_header[ \t]*(?:\r?\n|\Z)", re.M)
_ELEMENT = re.compile(r"^element[ \t]+(\w+)[ \t]+(\d{1,30})(.*?)(?=^element|\Z)", re.M | re.S)
_PROPERTY = re.compile(r"^property[ \t]+(?:list[ \t]+(\w+)[ \t]+(\w+)|(\w+))[ \t]+(\S+)", re.M)


@dataclass(frozen=True)
class Element:
    """`fields` are each property's name and type. A list stands there as its length, which is all that it must hold.

    `lists` has the type of each list's items.
    """

    name: str
    count: int
    fields: list[tuple[str, str]]
    lists: dict[str, str]


@dataclass(frozen=True)
class Header:
    """`size` is in bytes, and 0 if the header does not end within what was parsed."""

    format: str
    elements: list[Element]
    size: int

    @classmethod
    def parse(cls, head: bytes) -> "Header":
        end = _END.search(head)
        text = head[: end.start() if end else None].decode("latin-1")
        elements = [
            Element(
                name,
                int(count),
                [(field, _TYPES.get(length or kind, "f4")) for length, _, kind, field in _PROPERTY.findall(body)],
                {field: _TYPES.get(item, "f4") for _, item, _, field in _PROPERTY.findall(body) if item},
            )
            for name, count, body in _ELEMENT.findall(text)
        ]
        named = re.search(r"^format[ \t]+(\w+)", text, re.M)
        return cls(named[1] if named else "", elements, end.end() if end else 0)

    @property
    def is_text(self) -> bool:
        return self.format == "ascii"

    @property
    def byte_order(self) -> Literal["<", ">"]:
        return ">" if self.format == "binary_big_endian" else "<"

    def least_size(self) -> int:
        """Of the whole file. As text, a number and its separator take two bytes; the last needs no separator."""
        sizes = (sum(2 if self.is_text else int(kind[1]) for _, kind in each.fields) for each in self.elements)
        rows = sum(each.count * size for each, size in zip(self.elements, sizes, strict=True))
        return self.size + rows - self.is_text


def is_text(head: bytes) -> bool:
    return Header.parse(plain(head)).is_text


def is_padded(head: bytes) -> bool:
    """The importer takes no blank after these two words."""
    return bool(re.search(rb"^(ply|end_header)[ \t]", head, re.M))


def without_padding(text: bytes) -> bytes:
    return re.sub(rb"[ \t]+\n", b"\n", text)


def require_whole(path: Path, head: bytes, size: int) -> None:
    header = Header.parse(head)
    if not header.size and size <= len(head):
        raise Unreadable("is truncated: its header does not end")
    for element in header.elements:
        require_count(element.count, f"{element.name} elements")
    if size < (least := header.least_size()):
        raise Unreadable(f"is truncated: it has {size:,} of at least {least:,} bytes")
    if header.is_text and (filled := [each for each in header.elements if each.count]):
        require_lines(path, sum(each.count for each in filled), filled[-1].name == "face")


def require_lines(path: Path, elements: int, ends_with_faces: bool) -> None:
    """As text, each element is a line."""
    body = plain(path.read_bytes()).partition(b"end_header")[2].rstrip()
    if (lines := body.count(b"\n")) < elements:
        raise Unreadable(f"is truncated: it has {lines:,} of {elements:,} lines of data")
    size, *corners = body[body.rfind(b"\n") + 1 :].split() or [b""]
    if ends_with_faces and size.isdigit() and len(corners) < int(size[:9]):
        raise Unreadable("is truncated: its last line is incomplete")


def non_finite_in_text(vertices: Element, body: bytes) -> int:
    """The different vertices that are not finite, where `body` starts with their lines."""
    columns = [index for index, (field, _) in enumerate(vertices.fields) if field in ("x", "y", "z")]
    rows = [line.split() for line in body.lower().split(b"\n", vertices.count)[:-1] if b"n" in line or b"#" in line]
    places = {b" ".join(row[column] for column in columns) for row in rows}
    return sum(bool(re.match(NOT_FINITE, place)) for place in places)
