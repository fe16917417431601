"""The one walk through a person's folders, which says what it could not read."""

import os
from collections.abc import Callable
from pathlib import Path

from .ledger import Ledger


def files_under(
    folder: Path,
    suffixes: tuple[str, ...] = ("",),
    ledger: Ledger | None = None,
    is_excluded: Callable[[Path], bool] = lambda path: False,
) -> list[Path]:
    """The files with one of these endings, each folder's own before its subfolders'. Hidden names are never listed.

    A folder that cannot be read is a gap in the ledger. A broken link with a wanted ending is listed, so that its
    reader reports it.
    """
    ledger = ledger or Ledger()
    top, found = Path(os.path.realpath(folder)), []

    def unreadable(error: OSError) -> None:
        ledger.gaps.append(f"cannot read {error.filename}: {error.strerror}")

    for place, folders, names in os.walk(folder, onerror=unreadable):
        inner, files = (
            [Path(place, name) for name in sorted(each) if not name.startswith(".")] for each in (folders, names)
        )
        try:
            os.stat(os.path.join(place, os.curdir))  # A folder may let itself be listed, and not entered.
        except OSError as error:
            unreadable(OSError(error.errno, error.strerror, place))
            inner, files = [], []
        inner = [each for each in inner if not is_excluded(each)]
        folders[:] = [each.name for each in inner]
        for link in filter(os.path.islink, inner):
            if not Path(os.path.realpath(link)).is_relative_to(top):
                ledger.left_out.append(f"{link} is a link to a folder elsewhere; name it to have it checked")
        for file in files:
            if not file.name.lower().endswith(suffixes):
                if not file.suffix and not os.path.exists(file) and not is_excluded(file):
                    ledger.left_out.append(f"{file} is a broken link")
            elif is_excluded(file):
                continue
            elif os.path.isfile(file) or not os.path.exists(file):
                found.append(file)
            else:
                ledger.left_out.append(f"{file} is not a regular file")
    return found


def is_environment(path: Path) -> bool:
    """Whether it is a folder of installed or compiled code, which is not the project's own."""
    return path.name in ("__pycache__", "node_modules", "site-packages") or os.path.exists(path / "pyvenv.cfg")
