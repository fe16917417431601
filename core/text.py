"""Bytes to text, and text that is safe to print.

This is the one place that knows byte-order marks: Notepad writes UTF-8's, and PowerShell UTF-16's.
"""

import re
from collections.abc import Iterable

# UTF-32's mark starts with UTF-16's, so it comes first.
_MARKS = {"\ufeff".encode(name): name for name in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")}

# What neither a terminal nor XML can be given: control characters, lone surrogates and non-characters.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def byte_order_mark(data: bytes) -> tuple[bytes, str]:
    """The mark that the data starts with, if any, and the encoding of what follows it."""
    return next((pair for pair in _MARKS.items() if data.startswith(pair[0])), (b"", "utf-8"))


def plain(data: bytes) -> bytes:
    """As UTF-8 with no mark, and with line feeds. Bytes that claim no encoding are otherwise left as they are."""
    mark, encoding = byte_order_mark(data)
    body = data[len(mark) :]
    if encoding != "utf-8":
        body = body.decode(encoding, "replace").encode()
    return body.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def listed(names: Iterable[object], most: int = 5) -> str:
    """Names for a note or a verdict, cut short if there are many."""
    ordered = sorted(map(str, names))
    return ", ".join(ordered[:most]) + (f" and {len(ordered) - most} more" if len(ordered) > most else "")
