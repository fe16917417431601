"""Wildcards in paths, which no Windows shell expands for a program."""

import glob
import os


def expand(word: str) -> list[str]:
    """The paths that `*`, `?` and `**` match, in order. A word that exists, or matches nothing, stays as it is."""
    if os.path.lexists(word):
        return [word]
    # Brackets are common in names, such as `chair [v2]`, and are no wildcard on Windows.
    matches = sorted(glob.glob(word.replace("[", "[[]"), recursive=True))
    return [os.path.join(os.curdir, each) if each.startswith("-") else each for each in matches] or [word]
