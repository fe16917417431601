"""Splitting a run across machines, and putting the parts' reports together again."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from ..core.errors import UsageError
from ..core.results import Report, Result, Run

T = TypeVar("T")


@dataclass(frozen=True)
class Shard:
    """Part `index` of `count`, from 1."""

    index: int
    count: int

    def of(self, checks: Sequence[T]) -> list[T]:
        """Dealt like cards, so that the slow witnesses of one topic do not land in one part."""
        return list(checks[self.index - 1 :: self.count])

    def stamp(self, titles: Sequence[str]) -> dict[str, Any]:
        """What a part's report says of itself. `titles` names every check of the whole run."""
        whole = hashlib.sha256("\n".join(titles).encode("utf-8", "replace")).hexdigest()[:16]
        return {"index": self.index, "count": self.count, "whole": whole}


def merge(reports: Mapping[str, Report]) -> Report:
    """One report of several, by file name. It is `interrupted`, and its notes say why, if a part is missing."""
    commands = {report.command for report in reports.values()}
    if "falsify" in commands and len(commands) > 1:
        raise UsageError("a falsify report cannot be merged with another kind: its failures are its successes")
    merged = Report(command=commands.pop() if len(commands) == 1 else "run")
    families: dict[object, dict[str, Report]] = defaultdict(dict)
    for name, report in reports.items():
        families[(report.shard["whole"], report.shard["count"]) if report.shard else name][name] = report
        merged.notes += [note for note in report.notes if note not in merged.notes]
        merged.gaps += [gap for gap in report.gaps if gap not in merged.gaps]
        merged.left_out += [each for each in report.left_out if each not in merged.left_out]
        if report.interrupted:
            merged.interrupted = True
            merged.notes.append(f"{name} is incomplete.")

    for parts in families.values():
        if missing := _missing(parts):
            merged.interrupted = True
            merged.notes.append(missing)
        for run in _joined(list(parts.values())):
            _add(merged, run, next(iter(parts)))
    merged.runs.sort(key=lambda run: run.version)
    return merged


def _missing(parts: Mapping[str, Report]) -> str:
    names_by_index: dict[int, str] = {}
    count = 0
    for name, part in parts.items():
        if part.shard:
            index, count = part.shard["index"], part.shard["count"]
            if names_by_index.setdefault(index, name) != name:
                raise UsageError(f"{names_by_index[index]} and {name} are both part {index}/{count} of one run")
    absent = [f"{index}/{count}" for index in range(1, count + 1) if index not in names_by_index]
    return f"Missing from the run that {next(iter(parts))} belongs to: part {', '.join(absent)}." if absent else ""


def _joined(parts: Sequence[Report]) -> list[Run]:
    """The runs of one whole, with the results back in the order in which they were dealt."""
    runs = [replace(run, results=[]) for run in parts[0].runs]
    dealt: list[tuple[int, int, int, Result]] = []
    for part in parts:
        hand = [(column, result) for column, run in enumerate(part.runs) for result in run.results]
        dealt += [(turn, part.shard["index"] if part.shard else 0, *card) for turn, card in enumerate(hand)]
    for _, _, column, result in sorted(dealt, key=lambda each: each[:2]):
        runs[column].results.append(result)
    return runs


def _add(merged: Report, run: Run, file_name: str) -> None:
    """The same checks on the same version, as from two systems, get a column each."""
    same = next((each for each in merged.runs if each.title == run.title), None)
    if same is None:
        merged.runs.append(run)
    elif {result.title for result in same.results} & {result.title for result in run.results}:
        merged.runs.append(replace(run, label=file_name))
    else:
        same.results += run.results
