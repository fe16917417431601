"""Bytes to text. This is the one place that knows byte-order marks: Notepad writes UTF-8's, and PowerShell UTF-16's."""

# UTF-32's mark starts with UTF-16's, so it comes first.
_MARKS = {"\ufeff".encode(name): name for name in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")}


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
