"""Choosing witnesses by name, glob, path and tag."""

import fnmatch
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from ..core.description import WitnessInfo, dashed
from ..core.errors import UsageError, suggestion
from ..core.folders import files_under, is_environment
from ..core.paths import CATALOGUE_FOLDER
from ..core.tally import Tally
from .catalogue import without_duplicates

Load = Callable[[Path], list[WitnessInfo]]


def is_path(pattern: str) -> bool:
    return pattern.endswith(".py") or pattern in (".", "..") or any(mark in pattern for mark in ("/", os.sep, "::"))


def select(
    load: Load,
    patterns: Sequence[str],
    tags: Sequence[str] = (),
    skip_tags: Sequence[str] = (),
    home: Sequence[Path] = (),
    tally: Tally | None = None,
) -> list[WitnessInfo]:
    """The chosen witnesses, in the catalogue's order.

    A path chooses all that is in it, and `PATH::NAME` one of those. A name or glob is looked up in `home`,
    a project's own folders, and then in the built-in catalogue. No pattern at all chooses everything at
    home, or with no home the catalogue. The tally learns of the places where a chosen witness may lie unseen.
    """
    tally = tally or Tally()
    chosen: list[WitnessInfo] = []
    places = [list(home), [CATALOGUE_FOLDER]] if home else [[CATALOGUE_FOLDER]]
    loaded: dict[Path, list[WitnessInfo]] = {}

    def contents(sources: Sequence[Path]) -> list[WitnessInfo]:
        for source in sources:
            if source not in loaded:
                loaded[source] = load(source)
        return [info for source in sources for info in loaded[source]]

    for pattern in patterns:
        matches: list[WitnessInfo] = []
        if not is_path(pattern) and set(pattern) & set("*?["):
            for source in home:
                _walk(source, tally)
        for sources in () if is_path(pattern) else places:
            matches = matches or [info for info in contents(sources) if fnmatch.fnmatchcase(info.name, dashed(pattern))]
        if not matches and (is_path(pattern) or (pattern and os.path.exists(pattern))):
            # A folder's name may hold the separator too.
            path, _, name = (pattern, "", "") if os.path.exists(pattern) else pattern.rpartition("::")
            path, name = (path, name) if path else (pattern, "")
            if not os.path.exists(path):
                raise UsageError(f"no such file or folder: {path}")
            if not name:
                _walk(Path(path), tally)
            if not (inside := contents([Path(path).resolve()])):
                tally.require_no_gaps()
                raise UsageError(f"no witness in {path}")
            matches = [info for info in inside if info.problem or fnmatch.fnmatchcase(info.name, dashed(name) or "*")]
            pattern = name
        if not matches:
            known = [info.name for infos in loaded.values() for info in infos]
            raise UsageError(f"no witness is called {pattern!r}{suggestion(dashed(pattern), known)}")
        chosen += matches
    if not patterns:
        for source in home:
            _walk(source, tally)
        chosen = contents(places[0])
        if empty := [str(source) for source in places[0] if not loaded[source]]:
            tally.gaps.append(f"no witness is in {', '.join(empty)}")

    everything = [info for infos in loaded.values() for info in infos]
    known_tags = sorted({tag for info in everything for tag in info.tags})
    for tag in tags:
        if tag not in known_tags:
            raise UsageError(f"no witness has the tag {tag!r}{suggestion(tag, known_tags)}")
    # A file that did not load has no tags, and must not pass unnoticed because of that.
    selected = [
        info
        for info in without_duplicates(info for info in everything if info in chosen)
        if info.problem or ((not tags or set(tags) & set(info.tags)) and not set(skip_tags) & set(info.tags))
    ]
    if not selected:
        raise UsageError("nothing is selected")
    return selected


def _walk(source: Path, tally: Tally) -> None:
    if os.path.isdir(source):
        files_under(source, (".py",), tally, is_environment)
