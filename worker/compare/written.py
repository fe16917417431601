"""The contents of a file that a case wrote, by its kind."""

from pathlib import Path
from typing import Any

from .values import Text


def read_written(path: Path) -> Any:
    """A tree or a leaf of a reading."""
    return Text.of(path.read_bytes().decode("utf-8", "backslashreplace"))
