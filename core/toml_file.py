"""Reading a TOML file that a person wrote."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from .errors import UsageError, suggestion
from .text import plain


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return parse_toml(path.read_bytes(), str(path))
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None


def parse_toml(data: bytes, where: str) -> dict[str, Any]:
    """Takes a byte-order mark, any line ending, and the UTF-16 that PowerShell writes."""
    text = plain(data)
    try:
        return tomllib.loads(text.decode())
    except UnicodeDecodeError as error:
        line = text[: error.start].count(b"\n") + 1
        raise UsageError(f"{where}:{line}: not UTF-8 text; save the file as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"{where} is not valid TOML: {error}{_unseen_cause(text, error)}") from None


def _unseen_cause(text: bytes, error: Exception) -> str:
    """Text copied from a web page holds characters that look like TOML's spaces and quotes."""
    place = re.search(r"line (\d+), column (\d+)", str(error))
    character = text.decode().split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1] if place else ""
    return "" if character.isascii() else f"; the character there is {unicodedata.name(character, ascii(character))}"


def check_keys(table: Mapping[str, Any], known: Iterable[str], where: object) -> None:
    """A mistyped key is an error, since ignoring it would silently leave a setting at its default."""
    names = list(known)
    for key in table:
        if key not in names:
            hint = suggestion(key, names) or f"; the keys are {', '.join(names)}"
            raise UsageError(f"{where}: unknown key {key!r}{hint}")
