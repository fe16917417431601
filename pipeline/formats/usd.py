"""What a USD file names, and what USD could not find of it."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..limits import Unreadable
from .text import file_name

_LOST_LAYER = re.compile(rb"Could not (?:open asset|load sublayer) @([^@\n]+)@")


def assets(path: Path) -> list[str]:
    """The layers and pictures that it names as plain files: not by a pattern, an address or a search path."""
    names = (file_name(found) for found in re.findall(rb"@([^@\n<>\[`]+)@", path.read_bytes()))
    return list(dict.fromkeys(name for name in names if name.startswith(("./", "../"))))


@contextmanager
def requiring_layers() -> Iterator[None]:
    """Around an import, which succeeds without a layer that it cannot open. Only USD's standard error tells of it."""
    with tempfile.TemporaryFile() as captured:
        original = os.dup(2)
        os.dup2(captured.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(original, 2)
            os.close(original)
            captured.seek(0)
            os.write(2, said := captured.read())
    if lost := _LOST_LAYER.search(said):
        raise Unreadable(f"its layer {file_name(lost[1])} is missing or damaged")
