"""What changed between two reports: between two Blenders, or between two runs on the same ones."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..core.bounds import show
from ..core.errors import UsageError
from ..core.results import GateResult, Report, Result, Run, Status
from ..core.tally import Tally
from .wording import cause, verdict

# Below these a reading has only float noise to show.
_RELATIVE_NOISE, _ABSOLUTE_NOISE = 1e-4, 1e-6


@dataclass(frozen=True)
class RunDifference:
    """`kind` is broke, mended, status, added, removed, expectation or value."""

    before: str
    after: str
    check: str
    kind: str
    text: str


def changes(first: Report, second: Report) -> list[RunDifference]:
    if (first.command == "falsify") != (second.command == "falsify"):
        raise UsageError("a falsify report can only be compared with another")
    found = []
    for before, after in _pairs(first.runs, second.runs):
        old, new = ({result.title: result for result in run.results} for run in (before, after))
        for title in {**old, **new}:
            differences = _differences(first, old.get(title), new.get(title))
            found += [RunDifference(before.title, after.title, title, kind, text) for kind, text in differences]
    return found


def tally(first: Report, second: Report) -> Tally:
    """A check counts where the second report has a verdict on it, and the first has it too or it is broken."""
    found = Tally(gaps=[*second.tally().gaps, *(["the second report is incomplete"] if second.interrupted else [])])
    for before, after in _pairs(first.runs, second.runs):
        old = {result.title: result for result in before.results}
        for new in (result for result in after.results if result.status is not Status.SKIP):
            broke = any(kind == "broke" for kind, _ in _differences(first, old.get(new.title), new))
            if broke or new.title in old:
                found.count(not broke)
    if found.is_empty:
        found.gaps.append("no check of the first report came to a verdict in the second")
    return found


def _pairs(first: list[Run], second: list[Run]) -> list[tuple[Run, Run]]:
    """A single Blender is compared with each of the others; otherwise each release with itself."""

    if len(first) == 1 or len(second) == 1:
        pairs = [(before, after) for before in first for after in second]
        return [pair for pair in pairs if pair[0].version.release == pair[1].version.release] or pairs
    pairs, unmatched = [], list(second)
    for before in first:
        alike = [run for run in unmatched if run.version.release == before.version.release]
        after = next((run for run in alike if run.title == before.title), alike[0] if alike else Run("nothing"))
        unmatched = [run for run in unmatched if run is not after]
        pairs.append((before, after))
    return pairs + [(Run("nothing"), after) for after in unmatched]


def _differences(judge: Report, old: Result | None, new: Result | None) -> Iterator[tuple[str, str]]:
    def is_bad(result: Result | None) -> bool:
        return result is not None and judge.outcome(result) not in (Status.PASS, Status.SKIP)

    if new is None:
        yield "removed", "no longer checked"
        return
    if old is None or verdict(old) != verdict(new):
        kind = {(False, True): "broke", (True, False): "mended"}.get((is_bad(old), is_bad(new)))
        if kind == "mended" and new.status is Status.SKIP:
            kind = None
        why = f": {cause(new)}" if cause(new) else ""
        yield kind or ("status" if old else "added"), f"{verdict(old) if old else 'not checked'} -> {verdict(new)}{why}"
        return
    before, after = ({gate.name: gate for gate in result.gates} for result in (old, new))
    for name in {**before, **after}:
        yield from _gate_differences(name, before.get(name), after.get(name))
    said, says = ("; ".join([each.message, *map(str, each.faults)]) for each in (old, new))
    if not (old.gates or new.gates) and said != says:
        yield "value", f"{said} -> {says}"


def _gate_differences(name: str, old: GateResult | None, new: GateResult | None) -> Iterator[tuple[str, str]]:
    if old is None or new is None:
        yield "expectation", f"{name}: measured only {'before' if old else 'after'}"
    elif not _alike(old.value, new.value):
        # An array reports its worst element, which may be another one each time.
        is_worst_element = bool(old.note or new.note) and old.note != new.note
        kind = "expectation" if old.expected != new.expected and not is_worst_element else "value"
        yield kind, f"{name}: {show(old.value)} ({old.expected}) -> {show(new.value)} ({new.expected})"


def _alike(old: Any, new: Any) -> bool:
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_alike, old, new))
    if float in (type(old), type(new)) and {type(old), type(new)} <= {int, float}:
        return math.isclose(old, new, rel_tol=_RELATIVE_NOISE, abs_tol=_ABSOLUTE_NOISE)
    return bool(old == new)
