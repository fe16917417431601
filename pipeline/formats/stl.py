"""STL, binary and text."""

import re

from ...core.text import plain
from ..limits import Unreadable, require_count
from .text import NOT_FINITE

HEADER_SIZE = 84
# A binary triangle, as numpy spells it.
RECORD = [("normal", "<f4", 3), ("corners", "<f4", 9), ("spare", "<u2")]
_RECORD_SIZE = 50


def binary_triangles(head: bytes) -> int:
    return int.from_bytes(head[80:HEADER_SIZE], "little") if len(head) >= HEADER_SIZE else 0


def binary_size(head: bytes) -> int:
    """A binary file starts with 80 free bytes, even "solid", so only its size tells it from text."""
    return HEADER_SIZE + _RECORD_SIZE * binary_triangles(head)


def is_text(head: bytes) -> bool:
    start = plain(head)
    return b"\0" not in start and b"facet" in start.lower()


def require_whole(head: bytes, tail: bytes, size: int) -> None:
    if b"\0" not in head and binary_size(head) != size:
        if not head.lstrip().lower().startswith(b"solid"):
            raise Unreadable("is mislabelled or damaged: it does not start as a .stl file does")
        if b"endsolid" not in tail.lower():
            raise Unreadable("is truncated: its end marker is missing")
    elif size < binary_size(head):
        raise Unreadable(f"is truncated: it has {size:,} of {binary_size(head):,} bytes")
    else:
        require_count(binary_triangles(head), "triangles")


def text_counts(data: bytes) -> tuple[int, int]:
    """The triangles, and the different vertices that are not finite."""
    text = plain(data).lower()
    return text.count(b"endfacet"), len(set(re.findall(rb"\n\s*vertex\s" + NOT_FINITE, text)))
