"""A reading, and how two of them are compared.

A reading is a tree of dictionaries, whose keys are the steps of a `Mismatch`'s place. Its leaves are plain values,
tuples of them, or a `Leaf`. Equal trees are equal by `==`, so only what differs is looked into.
"""

import difflib
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...addons.compare.mismatch import ABSENT, PRESENT, Mismatch

Place = tuple[str, ...]
Tree = dict[str, Any]
TOLERANCE = 1e-4  # Absolute up to 1, and relative beyond.
_NUMBER = re.compile(r"(-?\d+(?:\.\d+(?:[eE][-+]?\d+)?|[eE][-+]\d+)?)")
# A worker's folder has a random name, and the add-on's place in it depends on whether it is an extension.
_SCRATCH = re.compile(r"(?:[A-Za-z]:)?[/\\](?:[^\n\"'/\\:]+[/\\]+){0,24}?witness-\w{8}[/\\]+worker-\w{8}")
_INSTALLED = re.compile(
    r"<scratch>[/\\]+profile[/\\]+(extensions[/\\]+user_default|scripts[/\\]+addons)[/\\]+[^/\\\n]+"
)
_LONGEST_SHOWN = 100
_MOST_LINES = 10
_ALIGNED_LINES = 2000  # Finding inserted lines takes quadratic time.


class Leaf:
    """A value that knows how it differs from another of its class."""

    def mismatches(self, got: Self, place: Place) -> Iterator[Mismatch]:
        raise NotImplementedError


@dataclass(eq=False)
class Numbers(Leaf):
    """An array whose rows are each an `element`, such as a vertex or a pixel."""

    array: NDArray[Any]
    element: str = "item"
    tolerance: float = TOLERANCE

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Numbers) and np.array_equal(self.array, other.array)

    def mismatches(self, got: Self, place: Place) -> Iterator[Mismatch]:
        old, new = self.array, got.array
        if old.shape != new.shape:
            yield Mismatch((*place, "size"), " by ".join(map(str, old.shape)), " by ".join(map(str, new.shape)))
        elif old.size and len(rows := np.flatnonzero(~self.close(old, new).reshape(len(old), -1).all(axis=1))):
            row = rows[0]
            step = f"{self.element} {row}" + (f" (one of {len(rows):,} that differ)" if len(rows) > 1 else "")
            yield Mismatch((*place[:-1], step, place[-1]), shown(old[row].tolist()), shown(new[row].tolist()))

    def close(self, old: NDArray[Any], new: NDArray[Any]) -> NDArray[np.bool_]:
        if "f" in (old.dtype.kind, new.dtype.kind):
            return np.isclose(old, new, TOLERANCE, self.tolerance, equal_nan=True)
        return np.asarray(old == new)


@dataclass
class Text(Leaf):
    """Lines, whose decimal numbers are held to the tolerance."""

    lines: list[str]

    @classmethod
    def of(cls, text: str) -> Self:
        return cls(without_scratch(text).splitlines())

    def mismatches(self, got: Self, place: Place) -> Iterator[Mismatch]:
        count = 0
        for number, old, new in _paired(self.lines, got.lines):
            if old is None or new is None or not _same_text(old, new):
                yield Mismatch((*place, f"line {number}"), *_excerpts(old, new))
                if (count := count + 1) == _MOST_LINES:
                    return


def mismatches(expected: Any, got: Any, place: Place = ()) -> Iterator[Mismatch]:
    """Of something that only one side has, nothing further is said."""
    if expected == got:
        return
    if isinstance(expected, dict) and isinstance(got, dict):
        for key in expected | got:
            if key in expected and key in got:
                yield from mismatches(expected[key], got[key], (*place, key))
            elif key.startswith(".") and isinstance(expected.get(key, got.get(key)), dict):
                yield from mismatches(expected.get(key, {}), got.get(key, {}), (*place, key))
            else:
                old, new = (shown(each[key]) if key in each else ABSENT for each in (expected, got))
                yield Mismatch((*place, key), old, new)
    elif isinstance(expected, Leaf) and type(got) is type(expected):
        yield from expected.mismatches(got, place)
    elif isinstance(expected, dict | Leaf) and isinstance(got, dict | Leaf):
        was, now = (type(each).__name__.lower().replace("dict", "structure") for each in (expected, got))
        yield Mismatch((*place, "kind"), was, now)
    elif not _same_value(expected, got):
        yield Mismatch(place, shown(expected), shown(got))


def shown(value: Any) -> str:
    if isinstance(value, dict | Leaf):
        return _brief(repr(value.lines[0])) if isinstance(value, Text) and value.lines else PRESENT
    if isinstance(value, float):
        return repr(float(f"{value:.6g}") + 0.0)
    if isinstance(value, set | frozenset):
        return _brief(f"{{{', '.join(sorted(map(shown, value)))}}}")
    if isinstance(value, tuple | list):
        return shown(value[0]) if len(value) == 1 else _brief(f"({', '.join(map(shown, value))})")
    return _brief(repr(without_scratch(value) if isinstance(value, str) else value))


def without_scratch(text: str) -> str:
    return _INSTALLED.sub("<add-on>", _SCRATCH.sub("<scratch>", text)) if "worker-" in text else text


def _same_value(old: Any, new: Any) -> bool:
    if isinstance(old, tuple | list) and isinstance(new, tuple | list):
        return len(old) == len(new) and all(map(_same_value, old, new))
    if isinstance(old, float | int) and isinstance(new, float | int) and float in (type(old), type(new)):
        return math.isclose(old, new, rel_tol=TOLERANCE, abs_tol=TOLERANCE) or (old != old and new != new)
    if isinstance(old, str) and isinstance(new, str):
        return without_scratch(old) == without_scratch(new)
    return bool(old == new)


def _same_text(old: str, new: str) -> bool:
    if old == new:
        return True
    one, other = _NUMBER.split(old), _NUMBER.split(new)
    return one[::2] == other[::2] and all(map(_same_number, one[1::2], other[1::2]))


def _same_number(old: str, new: str) -> bool:
    """Rounding to three places or more may tip either way. A 1 may stand for 0.9999999, but two integers are exact."""
    if old == new or (old + new).replace("-", "").isdigit():
        return old == new or {old, new} == {"0", "-0"}
    places = len(old.partition(".")[2])
    rounding = 1.01 * 10.0**-places if places >= 3 else 0.0
    return math.isclose(float(old), float(new), rel_tol=TOLERANCE, abs_tol=max(TOLERANCE, rounding))


def _paired(old: list[str], new: list[str]) -> Iterator[tuple[int, str | None, str | None]]:
    """Each line's number, with its counterpart."""
    spans = [(0, len(old), 0, len(new))]
    if len(old) != len(new) and max(len(old), len(new)) <= _ALIGNED_LINES:
        spans = [each[1:] for each in difflib.SequenceMatcher(None, old, new).get_opcodes() if each[0] != "equal"]
    for start, end, new_start, new_end in spans:
        for number, (one, other) in enumerate(zip_longest(old[start:end], new[new_start:new_end]), start + 1):
            yield number, one, other


def _excerpts(old: str | None, new: str | None) -> tuple[str, str]:
    """Long lines are shown from just before where they part."""
    start = 0
    if old and new and max(len(old), len(new)) > _LONGEST_SHOWN:
        parting = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
        start = max(0, parting - _LONGEST_SHOWN // 3)
    one, other = (ABSENT if each is None else shown(("..." if start else "") + each[start:]) for each in (old, new))
    return one, other


def _brief(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else f"{text[: _LONGEST_SHOWN - 3]}..."
