"""USD as text."""

import re
from pathlib import Path

from .text import file_name


def assets(path: Path) -> list[str]:
    """The layers and pictures that it names as plain files: not by a pattern, an address or a search path."""
    names = (file_name(found) for found in re.findall(rb"@([^@\n<>\[`]+)@", path.read_bytes()))
    return list(dict.fromkeys(name for name in names if name.startswith(("./", "../"))))
