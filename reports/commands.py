"""The command line that repeats a check, quoted for this system's shell."""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from ..core.description import dashed
from ..core.paths import CATALOGUE_FOLDER
from ..core.results import Result

# What `quoted` writes for, as a block of Markdown names it.
SHELL = "powershell" if os.name == "nt" else "sh"


def quoted(words: Sequence[str]) -> str:
    return for_powershell(words) if os.name == "nt" else shlex.join(words)


def for_powershell(words: Sequence[str]) -> str:
    """Less a leading `&`, cmd.exe reads it alike, unless a word needs single quotes."""
    line = " ".join(map(_powershell_word, words))
    # Without the call operator, a quoted program is only a string.
    return f"& {line}" if line.startswith(("'", '"')) else line


def _powershell_word(word: str) -> str:
    # PowerShell splits a bare `-a.b` or `-a:b` in two.
    if re.fullmatch(r"[\w.:=\\/-]+", word) and not re.match(r"-[^-].*[.:]", word):
        return word
    if " " in word:  # Or the backslash that ends a folder's name would escape the quote after it.
        word = re.sub(r"(\\+)$", r"\1\1", word)
    # Double quotes expand $ and `, and typographic quotes count as plain ones.
    if re.search('[$`"\u201c-\u201e]', word):
        return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"
    return f'"{word}"'


def repeat_command(program: Sequence[str], result: Result, options: Sequence[str] = ()) -> str:
    """Spelled with `--set` and `--falsifier`, which no witness's own flag can clash with."""
    built_in = Path(result.path).is_relative_to(CATALOGUE_FOLDER)
    words = [result.witness] if built_in else [f"{result.path}::{result.witness}"]
    words += ["--falsifier", result.falsifier] if result.falsifier else []
    for name, value in result.params.items():
        words += ["--set", f"{dashed(name)}={value}"]
    return quoted([*program, "run", *words, *options])
