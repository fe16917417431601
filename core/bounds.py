"""Comparing a measured value, or every element of an array, with its bound."""

import math
import numbers
from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import Any

from .errors import DeclarationError

# A tuple of counts up to this long reads better whole than as its worst element.
_SHOWN_WHOLE = 6
_LONGEST_TEXT = 2000


@dataclass(frozen=True)
class Verdict:
    """`slack` is the room left before the bound, in units that let readings of one gate be ranked."""

    value: Any
    expected: str
    ok: bool
    slack: float = math.inf
    note: str = ""


def plain(value: Any) -> Any:
    """`value` as strict JSON can hold it."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if value is None or isinstance(value, bool | int):
        return value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, Set):
        return sorted((plain(item) for item in value), key=str)
    if _is_sequence(value):
        return [plain(item) for item in value]
    return (value if isinstance(value, str) else repr(value))[:_LONGEST_TEXT]


def show(value: Any) -> str:
    """A plain value as a person reads it."""
    if isinstance(value, float):
        return f"{value + 0.0:.6g}"
    if isinstance(value, list):
        return "(" + ", ".join(map(show, value)) + ")"
    return '""' if value == "" else str(value)


def _is_sequence(value: Any) -> bool:
    if isinstance(value, str | bytes | Mapping | Set):
        return False
    return hasattr(value, "__len__") and hasattr(value, "__getitem__")


def _as_numbers(value: Any) -> Any:
    """`value` as a numeric array, or None. numpy is imported late, since the command line runs without it."""
    import numpy as np

    if not (isinstance(value, numbers.Real | np.generic) or _is_sequence(value)):
        return None
    try:
        array = np.asarray(value)
    except (ValueError, TypeError):
        return None
    return array if array.dtype.kind in "biuf" else None


@dataclass(frozen=True)
class Bound:
    sign: str
    within: float = 0.0
    relative: float = 0.0

    def text(self, limit: Any) -> str:
        if self.sign == "between":
            return "between ..." if limit is ... else f"{show(plain(limit[0]))} to {show(plain(limit[1]))}"
        tolerances = [show(self.within)] if self.within else []
        tolerances += [f"{show(self.relative * 100)}%"] if self.relative else []
        return " +/- ".join([f"{self.sign} {'...' if limit is ... else show(plain(limit))}", *tolerances])

    def judge(self, value: Any, limit: Any) -> Verdict:
        exact = self.sign in ("==", "!=") and not (self.within or self.relative)
        measured = _as_numbers(value)
        limits = [_as_numbers(end) for end in (limit if self.sign == "between" else [limit])]
        numeric = measured is not None and all(end is not None for end in limits)
        short = isinstance(value, tuple | list) and len(value) <= _SHOWN_WHOLE and _is_sequence(limit)
        if exact and (self.sign == "!=" or short or not numeric):
            if _holds_nan(_comparable(value)) or _holds_nan(_comparable(limit)):  # It differs from everything.
                return Verdict(plain(value), self.text(limit), False, note="not a number")
            same = _comparable(value) == _comparable(limit)
            return Verdict(plain(value), self.text(limit), bool(same) == (self.sign == "=="))
        if any(end is None for end in limits):
            raise DeclarationError(f"the bound {self.text(limit)} is not a number")
        if measured is None:
            return Verdict(plain(value), self.text(limit), False, note="not a number")
        return self._judge_elements(measured, limits)

    def _judge_elements(self, measured: Any, limits: list[Any]) -> Verdict:
        import numpy as np

        # One row may stand for all rows, but a short measurement is never stretched to fit.
        for end in limits:
            if end.ndim and end.shape != measured.shape[-end.ndim :]:
                return Verdict(f"shape {measured.shape}", f"shape {end.shape}", False)
        if measured.size == 0:
            return Verdict("no elements", "at least one element", False)

        values = measured.astype(float)
        ends = [np.broadcast_to(end, measured.shape) for end in limits]
        with np.errstate(all="ignore"):
            room, scale = self._room(values, [end.astype(float) for end in ends])
            slack = np.where(np.isnan(room), -np.inf, room / np.where(scale > 0, scale, 1.0))
        worst = np.unravel_index(np.argmin(slack), measured.shape)
        ok = bool(room[worst] > 0 if self.sign in "<>" else room[worst] >= 0)

        notes = [f"worst of {measured.size}, at {[int(index) for index in worst]}"] if measured.ndim else []
        if self.sign == "==" and measured.dtype.kind == "f" and values[worst] != ends[0][worst]:
            notes.append(f"off by {abs(values[worst] - ends[0][worst]):.2g}")
        limit = [end[worst] for end in ends] if self.sign == "between" else ends[0][worst]
        return Verdict(plain(measured[worst]), self.text(limit), ok, float(slack[worst]), ", ".join(notes))

    def _room(self, values: Any, ends: list[Any]) -> tuple[Any, Any]:
        """How far inside the bound each element lies, and the size to measure that against."""
        import numpy as np

        if self.sign == "==":
            tolerance = self.within + self.relative * abs(ends[0])
            return tolerance - abs(values - ends[0]), tolerance
        if self.sign == "between":
            return np.minimum(values - ends[0], ends[1] - values), ends[1] - ends[0]
        return (values - ends[0] if self.sign[0] == ">" else ends[0] - values), abs(ends[0])


def _holds_nan(value: Any) -> bool:
    if isinstance(value, Mapping | list | Set):
        return any(_holds_nan(_comparable(item)) for item in (value.values() if isinstance(value, Mapping) else value))
    return isinstance(value, float) and math.isnan(value)


def _comparable(value: Any) -> Any:
    """Sequences of any type as lists, so that a Vector can equal a tuple."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return [_comparable(item) for item in value] if _is_sequence(value) else value
