"""Blender releases, ranges of them, and values that differ between them."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Generic, TypeVar

from .errors import DeclarationError

T = TypeVar("T")
Release = tuple[int, int]

# Every release that Witness knows, with the Python that it runs on. The tests, the matrix and the action follow this.
PYTHON_OF: dict[Release, str] = {
    (4, 2): "3.11",
    (4, 3): "3.11",
    (4, 4): "3.11",
    (4, 5): "3.11",
    (5, 0): "3.11",
    (5, 1): "3.13",
    (5, 2): "3.13",
    (5, 3): "3.13",
}
RELEASES = tuple(PYTHON_OF)
LTS_RELEASES: tuple[Release, ...] = ((4, 2), (4, 5), (5, 2))
DEFAULT_RELEASE: Release = (5, 2)

_COMPARISONS: dict[str, Callable[[Release, Release], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "": operator.eq,
}


def parse_version(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in text.split("."))


def format_version(version: Sequence[int]) -> str:
    return ".".join(map(str, version))


def python_of(version: Sequence[int]) -> str:
    """A Blender that Witness does not know is taken to keep the newest Python."""
    return PYTHON_OF.get((version[0], version[1]), PYTHON_OF[RELEASES[-1]])


class VersionRange:
    """A set of releases: `4.5`, `4.2-5.0`, `>=5.1`, `<5.2`, or several joined by `or`. Empty is all.

    Ranges are inclusive and ignore the patch number: 5.0.1 is in `4.2-5.0`.
    """

    def __init__(self, text: str = "") -> None:
        self.text = text.strip()
        self._alternatives = [self._terms(part.strip()) for part in self.text.split(" or ")]

    def _terms(self, part: str) -> list[tuple[str, Release]]:
        if not self.text:
            return []
        if span := re.fullmatch(r"(\d+)\.(\d+)\s*-\s*(\d+)\.(\d+)", part):
            first, last = (int(span[1]), int(span[2])), (int(span[3]), int(span[4]))
            if first > last:
                raise ValueError(f"the version range {part} runs backwards")
            return [(">=", first), ("<=", last)]
        if term := re.fullmatch(r"([<>]=?|)\s*(\d+)\.(\d+)", part):
            return [(term[1], (int(term[2]), int(term[3])))]
        raise ValueError(f"{self.text!r} is not a version range such as 4.5, 4.2-5.0 or >=5.1")

    def __contains__(self, version: Sequence[int]) -> bool:
        release = (version[0], version[1])
        return any(all(_COMPARISONS[sign](release, limit) for sign, limit in terms) for terms in self._alternatives)

    def __str__(self) -> str:
        return self.text

    def releases(self) -> list[Release]:
        return [release for release in RELEASES if release in self]


class ByVersion(Generic[T]):
    """A value that differs between releases: `ByVersion({"<5.0": 0.0, ">=5.0": 1.0})`."""

    def __init__(self, values: Mapping[str, T]) -> None:
        self.cases = [(VersionRange(text), value) for text, value in values.items()]

    def at(self, version: Sequence[int]) -> T:
        # A Blender newer than any we know is held to the newest expectations.
        for candidate in (version, min((version[0], version[1]), RELEASES[-1])):
            for versions, value in self.cases:
                if candidate in versions:
                    return value
        raise DeclarationError(f"ByVersion has no value for Blender {format_version(version[:2])}")
