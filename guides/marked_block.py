"""Keeping one marked block up to date in a person's Markdown file, and every other byte as it is."""

import os
import re
import stat
from pathlib import Path

from ..core.errors import UsageError
from ..core.paths import require_writable, write_whole
from ..core.text import byte_order_mark

BEGIN, END = "<!-- witness:begin -->", "<!-- witness:end -->"
_LINE = re.compile(r"[^\r\n]+")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})(.*)")
_LIKE_A_MARKER = re.compile(r"witness\s*:\s*(begin|end)\b", re.IGNORECASE)


def write_block(path: Path, content: str) -> str:
    """Returns "written" or "unchanged". Without a block, the file gets one at its end."""
    if os.path.lexists(path) and not path.is_file():
        raise UsageError(f"cannot write {path}: it is not a file")
    exists = path.exists()
    before = path.read_bytes() if exists else b""
    try:
        after = with_block(before, content)
    except ValueError as error:
        raise UsageError(f"{path} was left alone: {error}") from None
    if after == before:
        return "unchanged"
    require_writable(path)
    mode = stat.S_IMODE(path.stat().st_mode) if exists else None
    write_whole(path, after)
    if mode is not None:
        path.chmod(mode)
    return "written"


def with_block(data: bytes, content: str) -> bytes:
    mark, encoding = byte_order_mark(data)
    if encoding == "utf-8":
        encoding = "latin-1"  # It keeps any bytes, and the block is ASCII.
    text = data[len(mark) :].decode(encoding, "surrogatepass")
    if "\0" in text:
        raise ValueError("it is not text, or is UTF-16 with no byte-order mark; save it as UTF-8")
    span = _block_span(text)
    ending = re.compile(r"\r\n|\r|\n").search(text, span[0] if span else 0)
    newline = ending[0] if ending else "\n"
    block = f"{BEGIN}\n{content}{END}".encode("ascii", "xmlcharrefreplace").decode().replace("\n", newline)
    if span:
        text = text[: span[0]] + block + text[span[1] :]
    else:
        gap = 0 if not text or text.endswith(newline * 2) else 1 if text.endswith(("\n", "\r")) else 2
        text += newline * gap + block + newline
    return mark + text.encode(encoding, "surrogatepass")


def _block_span(text: str) -> tuple[int, int] | None:
    markers = _marker_lines(text)
    if not markers:
        return None
    if [line[0].strip() for line in markers] != [BEGIN, END]:
        numbers = [str(len(re.findall(r"\r\n|\r|\n", text[: line.start()])) + 1) for line in markers]
        raise ValueError(
            f"its markers are damaged (line{'s' if len(numbers) > 1 else ''} {', '.join(numbers)}); "
            f"it needs one line {BEGIN} and a later one {END}, or neither"
        )
    return text.index(BEGIN, markers[0].start()), text.index(END, markers[1].start()) + len(END)


def _marker_lines(text: str) -> list[re.Match[str]]:
    """The lines that are, or once were, markers. One that is quoted as code is only being talked about."""
    found: list[re.Match[str]] = []
    fence, before_fence = "", 0
    for line in _LINE.finditer(text):
        if edge := _FENCE.match(line[0]):
            if not fence:
                fence, before_fence = edge[1], len(found)
            elif edge[1].startswith(fence) and not edge[2].strip():
                fence = ""
                del found[before_fence:]  # Only now: a fence that is never closed must not hide our block.
        elif _LIKE_A_MARKER.search(re.sub(r"`[^`]*`", "", line[0])):
            found.append(line)
    return found
