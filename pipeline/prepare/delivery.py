"""Where an asset's files go: a folder of its own, which gets them all or none, and never over a stranger's file."""

import json
import os
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Collection, Iterable
from itertools import count
from pathlib import Path
from typing import Any

from ...core.errors import UsageError

_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)", re.IGNORECASE)


def safe_name(text: str, most_bytes: int = 120) -> str:
    """A file name, without a suffix, that stays in its folder on every system."""
    name = re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFC", text))
    name = name.encode()[:most_bytes].decode(errors="ignore").strip("_-") or "asset"
    return f"{name}_" if _DEVICES.fullmatch(name) else name


def unique_name(text: str, taken: set[str]) -> str:
    """A safe name that differs from those taken by more than its case. It is added to them."""
    base = safe_name(text)
    name = next(name for n in count(1) if (name := f"{base}_{n}" if n > 1 else base).casefold() not in taken)
    taken.add(name.casefold())
    return name


def report_name(name: str) -> str:
    return f"{name}.report.json"


def folder_for(out: Path, stem: str, source: str, taken: set[str]) -> Path:
    """`out/stem`, or `out/stem_2` and so on while that holds anything but an earlier result for the same source."""
    while True:
        folder = out / unique_name(safe_name(stem, 48), taken)
        if not os.path.lexists(folder) or _report_in(folder, folder.name).get("source") == source:
            return folder
        if folder.is_dir() and not any(folder.iterdir()):
            return folder


def earlier_files(folder: Path) -> list[Path]:
    """What an earlier run wrote into this folder, by its report."""
    names = _report_in(folder, folder.name).get("files")
    if not isinstance(names, list):
        return []
    return [path for path in folder.iterdir() if path.name in (*names, report_name(folder.name))]


def deliver(made: Path, folder: Path, inputs: Iterable[Path] = ()) -> None:
    """Move the files in `made` to `folder`. Of those already there, only an earlier run's are replaced or removed,
    so the .meta and .import files that an engine keeps beside them stay."""
    try:
        names = sorted((path.name for path in made.iterdir()), key=lambda name: name == report_name(folder.name))
        earlier = earlier_files(folder)
        _require_same_source(made, folder)
        _require_free([folder / name for name in names], earlier, inputs)
        folder.parent.mkdir(parents=True, exist_ok=True)
        # Copied to the same disk first, so that all that is left to do is to rename.
        with tempfile.TemporaryDirectory(prefix=".witness-", dir=folder.parent) as nearby:
            # Made anew, since a copy would keep the scratch folder's mode, which shuts others out.
            (ready := Path(nearby, "new")).mkdir()
            for name in names:
                shutil.copyfile(made / name, ready / name)
            if folder.exists():
                _exchange([ready / name for name in names], earlier, folder, Path(nearby))
            else:
                ready.rename(folder)
    except OSError as error:
        raise UsageError(f"cannot write {folder}: {error.strerror or error}") from None


def _require_same_source(made: Path, folder: Path) -> None:
    """Another run may have taken the folder since it was chosen."""
    theirs, ours = (_report_in(each, folder.name).get("source") for each in (folder, made))
    if theirs not in (None, ours):
        raise UsageError(f"cannot write {folder}: another run has just put {theirs} there; run this one again")


def _require_free(targets: list[Path], earlier: Collection[Path], inputs: Iterable[Path]) -> None:
    protected = {os.path.realpath(path) for path in inputs}
    for path in (*targets, *earlier):
        if os.path.realpath(path) in protected:
            raise UsageError(f"cannot write {path}: it is an input")
        if os.path.lexists(path) and path not in earlier:
            raise UsageError(f"cannot write {path}: a file that `prepare` did not make is in the way")


def _exchange(new: list[Path], old: list[Path], folder: Path, aside: Path) -> None:
    moves = [(path, aside / f"old-{path.name}") for path in old] + [(path, folder / path.name) for path in new]
    done = []
    try:
        for source, target in moves:
            source.rename(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.rename(source)
        raise


def _report_in(folder: Path, name: str) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / report_name(name)).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
