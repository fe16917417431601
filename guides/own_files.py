"""Writing whole files that a later export can tell from a person's own, and from ones that a person has edited."""

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..core.errors import UsageError
from ..core.paths import require_writable, write_whole
from ..core.text import plain

_STAMP = "\n<!-- Written by `witness guides export`, which will not replace it once edited. {} -->\n"
_STAMPED = re.compile(r"(.*)\n<!-- Written by `witness guides export`[^\n]* ([0-9a-f]{16}) -->\s*", re.DOTALL)


def write_own_files(files: Mapping[Path, str], earlier: Iterable[Path]) -> dict[Path, str]:
    """What became of each file. Of `earlier`, those that an export wrote and this one does not are removed.

    Nothing is written unless everything can be.
    """
    changes = {}
    for path, text in files.items():
        present = _own_text(path)
        if present is None and os.path.lexists(path):
            raise UsageError(f"{path} is not as an export left it, so nothing was written; move it, or delete it")
        changes[path] = "unchanged" if present == text else "written"
        if present != text:
            require_writable(path)
    for path in earlier:
        if path not in files and _own_text(path) is not None:
            changes[path] = "removed"
    for path, change in changes.items():
        if change == "written":
            write_whole(path, files[path] + _STAMP.format(_digest(files[path])))
        elif change == "removed":
            path.unlink()
    return changes


def _own_text(path: Path) -> str | None:
    if not path.is_file():
        return None
    # Git may have changed the line endings, which is no edit.
    match = _STAMPED.fullmatch(plain(path.read_bytes()).decode("utf-8", "replace"))
    return match[1] if match and _digest(match[1]) == match[2] else None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
