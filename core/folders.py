"""The one walk through a person's folders, which says what it could not read."""

import os
from collections.abc import Callable
from pathlib import Path

from .tally import Tally


def files_under(
    folder: Path,
    suffixes: tuple[str, ...] = ("",),
    tally: Tally | None = None,
    is_excluded: Callable[[Path], bool] = lambda path: False,
    *,
    hidden: bool = False,
    closed: bool = False,
    links: bool = False,
) -> list[Path]:
    """The files with one of these endings, each folder's own before its subfolders'. Hidden names need `hidden`.

    A folder that cannot be read is a gap in the tally, or with `closed` is listed. A broken link with a wanted ending
    is listed, so that its reader reports it. With `links`, a link to a folder is followed unless it leads back up.
    """
    tally = tally or Tally()
    top, found = Path(os.path.realpath(folder)), []

    def unreadable(error: OSError) -> None:
        if closed:
            found.append(Path(error.filename))
        else:
            tally.gaps.append(f"cannot read {error.filename}: {error.strerror}")

    for place, folders, names in os.walk(folder, onerror=unreadable, followlinks=links):
        inner, files = (
            [Path(place, name) for name in sorted(each) if hidden or name[0] != "."] for each in (folders, names)
        )
        try:
            require_open(place)
        except OSError as error:
            unreadable(OSError(error.errno, error.strerror, place))
            inner, files = [], []
        inner = [each for each in inner if not is_excluded(each)]
        for link in list(filter(os.path.islink, inner)):
            target = os.path.realpath(link)
            if links and any(Path(os.path.realpath(each)).is_relative_to(target) for each in link.parents):
                inner.remove(link)
                tally.left_out.append(f"{link} is a link to a folder that holds it")
            elif not links and not Path(target).is_relative_to(top):
                tally.left_out.append(f"{link} is a link to a folder elsewhere; name it to have it checked")
        folders[:] = [each.name for each in inner]
        for file in files:
            if not file.name.lower().endswith(suffixes):
                if not file.suffix and not os.path.exists(file) and not is_excluded(file):
                    tally.left_out.append(f"{file} is a broken link")
            elif is_excluded(file):
                continue
            elif os.path.isfile(file) or not os.path.exists(file):
                found.append(file)
            else:
                tally.left_out.append(f"{file} is not a regular file")
    return found


def require_open(folder: Path | str) -> None:
    """Raise an OSError unless the folder can be both listed and entered."""
    os.scandir(os.path.join(folder, os.curdir)).close()


def is_environment(path: Path) -> bool:
    """Whether it is a folder of installed or compiled code, which is not the project's own."""
    return path.name in ("__pycache__", "node_modules", "site-packages") or os.path.exists(path / "pyvenv.cfg")
