"""Errors that are shown to a person as one line."""

import difflib
from collections.abc import Iterable


class UsageError(Exception):
    """Bad input. The command line prints it and exits 2; an operator reports it."""


class DeclarationError(Exception):
    """A witness that is declared or written wrongly."""


class Skip(BaseException):
    """Ends a check as skipped. Not an `Exception`, so that a witness's own `except` lets it pass."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """Return "; did you mean ...?" for the nearest known name, or nothing."""
    names = list(known)
    wanted = name.lower()
    containing = [other for other in names if len(wanted) > 2 and wanted in other.lower()]
    nearest = (
        difflib.get_close_matches(wanted, names, 1, 0.8)
        or sorted(containing, key=len)
        or difflib.get_close_matches(wanted, names, 1, 0.5)
    )
    return f"; did you mean {nearest[0]}?" if nearest else ""


def shortened(text: str, most: int = 2000) -> str:
    """With its middle left out. An exception may quote a whole mesh."""
    if len(text) <= most:
        return text
    return f"{text[: most // 2]} [{len(text) - most:,} characters left out] {text[-most // 2 :]}"


def one_line(error: BaseException) -> str:
    """The exception's type and the first line of its message."""
    lines = str(error).strip().splitlines()
    return f"{type(error).__name__}: {shortened(lines[0])}" if lines else type(error).__name__
