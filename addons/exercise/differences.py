"""Where the same case went differently on two Blenders."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from .cases import Case, Cause, End, Kind, Outcome

# For each faulty line of each item, and for each operator that changes silently.
_REPEATS = 2
_QUIET_ENDS = {End.FINISHED: "finishes", End.CANCELLED: "is cancelled", End.REFUSED: "reports an error"}


def to_repeat(columns: Sequence[Mapping[Case, Outcome]]) -> list[Case]:
    """The cases on which a verdict would rest on a comparison, and those that lack one."""
    chosen: list[Case] = []
    counts: Counter[object] = Counter()
    for case in dict.fromkeys(case for column in columns for case in column):
        outcomes = [column.get(case) for column in columns]
        known = [each for each in outcomes if each]
        works = any(each.works for each in known)
        doubts: list[object] = []
        if works or len(known) < len(outcomes):
            faults = [fault for each in known for fault in each.faults if fault.cause != Cause.CODE]
            doubts += [(case.item, fault.file, fault.line, works) for fault in faults]
        if case.kind == Kind.OPERATOR and any(silent_change(known[0], other) for other in known[1:]):
            doubts.append(case.item)
        if any(counts[each] < _REPEATS for each in doubts):
            chosen.append(case)
            counts.update(doubts)
    return chosen


def silent_change(one: Outcome, other: Outcome) -> list[tuple[str, str, str]]:
    """What differs between two runs of an operator that raised in neither: the fact, and how each left it."""
    if one.faults or other.faults or End.FINISHED not in (one.end, other.end):
        return []
    if one.end != other.end:
        ends = [_QUIET_ENDS.get(End(each.end), "") for each in (one, other)]
        said = [f"{end} ({each.reason})" if each.reason else end for end, each in zip(ends, (one, other), strict=True)]
        return [("it", said[0], said[1])] if all(ends) else []
    return [
        (f"{fact}:", _shown(one.changes.get(fact)), _shown(other.changes.get(fact)))
        for fact in one.changes | other.changes
        if not _alike(one.changes.get(fact), other.changes.get(fact))
    ]


def _alike(one: Any, other: Any) -> bool:
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_alike, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=1e-3, abs_tol=2e-3)
    return bool(one == other)


def _shown(value: Any) -> str:
    text = "unchanged" if value is None else str(value)
    return text if len(text) < 120 else f"{text[:117]}..."
