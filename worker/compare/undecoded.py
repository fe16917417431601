"""Data of an unknown format, and of formats that only some Blenders bring a library for."""

import hashlib
import importlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import bpy
import numpy as np
from numpy.typing import NDArray

from ...addons.compare.mismatch import Mismatch
from .stamps import without_stamps
from .values import Leaf, Place, mismatches

_AT_ONCE = 1 << 16
_NEIGHBOURS = np.array([-4, -3, -2, -1, 1, 2, 3, 4])


@dataclass
class Bytes(Leaf):
    data: bytes

    @classmethod
    def of(cls, data: bytes) -> Self:
        return cls(without_stamps(data.decode("latin-1")).encode("latin-1"))

    def mismatches(self, got: Self, place: Place) -> Iterator[Mismatch]:
        old, new = (np.frombuffer(each.data, np.uint8) for each in (self, got))
        if len(old) != len(new):
            yield Mismatch((*place, "size"), f"{len(old):,} bytes", f"{len(new):,} bytes")
        first, quiet = None, len(old) == len(new)
        common = min(len(old), len(new))
        for start in range(0, common, _AT_ONCE):
            span = slice(start, min(start + _AT_ONCE, common))
            offsets = start + np.flatnonzero(old[span] != new[span])
            if len(offsets):
                first = offsets[0] if first is None else first
                offsets = offsets[~_is_rounding(self.data, got.data, offsets)] if quiet else offsets
                if len(offsets):
                    first, quiet = offsets[0], False
                    break
        if first is not None:
            step = f"{'rounding of the number' if quiet else 'data'} at byte {first}"
            was, now = (each.data[first : first + 8].hex(" ") for each in (self, got))
            yield Mismatch((*place, step), was, now, quiet)


def _is_rounding(old: bytes, new: bytes, offsets: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether each byte lies in a little-endian float that has hardly changed.

    Any bytes can be read as a float, so the alignment is the one at which most of the neighbours are everyday numbers.
    An integer reads as a float far smaller than what rounding leaves of a zero. Doubles are not tried: a count
    or a float followed by another float would pass for one.
    """

    def floats(data: bytes, starts: NDArray[Any]) -> NDArray[Any]:
        every = np.ndarray(len(data) - 3, "<f4", data, strides=(1,))
        return np.where((starts >= 0) & (starts < len(every)), every[starts.clip(0, len(every) - 1)], np.nan)

    if len(old) < 4:
        return np.zeros(len(offsets), bool)
    with np.errstate(all="ignore"):
        starts = offsets[:, None] - np.arange(4)
        around = abs(floats(old, starts[..., None] + 4 * _NEIGHBOURS))
        votes = ((around > 1e-4) & (around < 1e6)).sum(axis=2)
        pair = np.stack([floats(old, starts), floats(new, starts)])
        are_floats = ((pair == 0) | ((abs(pair) > 1e-20) & (abs(pair) < 1e9))).all(axis=0)
        close = np.isclose(pair[0], pair[1], rtol=1e-6, atol=1e-6)
    return np.asarray((are_floats & close & (votes >= votes.max(axis=1, keepdims=True).clip(1))).any(axis=1))


@dataclass
class Decoded(Leaf):
    """`content` is None where this Blender lacks the library that decodes it."""

    content: Any
    checksum: str

    @classmethod
    def of(cls, content: Any, data: bytes) -> Self:
        return cls(content, hashlib.sha256(Bytes.of(data).data).hexdigest()[:12])

    def mismatches(self, got: Self, place: Place) -> Iterator[Mismatch]:
        if self.content is not None and got.content is not None:
            yield from mismatches(self.content, got.content, place)
        elif self.content is None and got.content is None:
            yield Mismatch((*place, "checksum"), self.checksum, got.checksum)
        elif self.checksum != got.checksum:
            states = ("not readable" if each.content is None else "readable" for each in (self, got))
            yield Mismatch((*place, "content"), next(states), next(states), quiet=True)


def bundled(name: str) -> Any:
    """A library that most builds of Blender bring, or None. A wheel keeps them off the path, and so it stays."""
    path = sys.path[:]
    try:
        if hasattr(bpy.utils, "expose_bundled_modules"):
            bpy.utils.expose_bundled_modules()
        return importlib.import_module(name)
    except ImportError:
        return None
    finally:
        sys.path[:] = path
