"""What the text formats share."""

import re

from ...core.text import byte_order_mark
from ..limits import Unreadable

# The rest of a line that holds a number which is not finite, in lower case. `1.#inf` is how Visual C wrote one.
NOT_FINITE = rb"[^\n#]*?(?:nan|inf|\d\.#)[^\n]*"
_DECIMAL_COMMA = re.compile(rb"^[ \t]*(?:(?:v|vt|vn|vertex)[ \t]|(?=-?\d))[^\n#]*\d,\d", re.M | re.I)


def is_plain(data: bytes) -> bool:
    """Whether Blender's importers take it as it is: they know neither byte-order marks nor old Mac line ends."""
    return not (byte_order_mark(data)[0] or re.search(rb"\r[^\r\n]", data))


def require_points(head: bytes, first_line: int = 1) -> None:
    """The importers would read 1,5 as 1, and say nothing."""
    if b"," in head and (found := _DECIMAL_COMMA.search(head)):
        line = head.count(b"\n", 0, found.start()) + first_line
        raise Unreadable(f"has a decimal comma on line {line}; export it again with decimal points")


def file_name(written: bytes) -> str:
    return written.decode("utf-8", "replace").strip('"').replace("\\", "/")
