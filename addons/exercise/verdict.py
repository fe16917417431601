"""From the outcomes on every Blender to the steps `draw`, `callbacks` and `operators` of each column."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ...core.results import Result, Status
from ..source import AddonSource
from . import reach
from .cases import Case, Cause, End, Fault, Kind
from .differences import silent_change
from .rounds import Column

STEPS = {
    "draw": (Kind.PANEL, Kind.MENU, Kind.HEADER, Kind.LIST, Kind.APPENDED, Kind.PREFERENCES, Kind.NODE),
    "callbacks": (Kind.HANDLER, Kind.TIMER, Kind.DRAW_HANDLER, Kind.UPDATE),
    "operators": (Kind.OPERATOR,),
}
# Blender calls these unasked, so one that works nowhere cannot be waiting for the right scene.
_UNASKED = (Kind.PANEL, Kind.HEADER, Kind.APPENDED, Kind.PREFERENCES, Kind.HANDLER, Kind.TIMER, Kind.DRAW_HANDLER)
_SCENES_NAMED = 3


@dataclass
class _Line:
    """The faults at one line, over all Blenders."""

    fault: Fault
    cases: list[Case] = field(default_factory=list)
    on: list[str] = field(default_factory=list)
    works_on: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        first_of_each = {case.item: case for case in reversed(self.cases)}
        names = defaultdict(list)
        for item in sorted(first_of_each):
            names[item[0]].append(first_of_each[item].call)
        items = "; ".join(f"{kind}{'s' * (len(calls) > 1)} {', '.join(calls)}" for kind, calls in names.items())
        scenes = list(dict.fromkeys(case.setting for case in self.cases))
        more = f" and {len(scenes) - _SCENES_NAMED} more" if len(scenes) > _SCENES_NAMED else ""
        works_on = [each for each in self.works_on if each not in self.on]
        versions = f"on {_listed(self.on)}" + (f", but works on {_listed(works_on)}" if works_on else "")
        where = f"scene{'s' * (len(scenes) > 1)} {', '.join(scenes[:_SCENES_NAMED])}{more}"
        return f"{self.fault.file}:{self.fault.line}: {self.fault.text} [{items}; {where}; {versions}]"


class Verdict:
    def __init__(self, source: AddonSource, columns: Sequence[Column]) -> None:
        self._source, self._columns = source, columns
        self._working = {
            column.title: {case.item for case, outcome in column.outcomes.items() if outcome.works}
            for column in columns
        }
        self._faults = {
            column.title: {(f.file, f.line, f.text) for outcome in column.outcomes.values() for f in outcome.faults}
            for column in columns
        }

    def result(self, step: str, column: Column) -> Result:
        result = Result(step, status=Status.PASS, path=self._source.declared_in, line=1)
        failing, doubtful = ([line for line in each if column.title in line.on] for each in self._lines(step))
        outcomes = {case: each for case, each in column.outcomes.items() if case.kind in STEPS[step]}
        result.faults = [*map(str, failing)]
        result.warnings = [*map(str, doubtful)]
        result.warnings += [
            f"{case.kind} {case.call}: {each.reason}" for case, each in outcomes.items() if each.end == End.HUNG
        ]
        result.warnings += self._silent_changes(column) if step == "operators" else []
        result.seconds = round(sum(each.seconds for each in outcomes.values()), 4)
        deprecated = {
            (each.file, each.line, each.text) for outcome in outcomes.values() for each in outcome.deprecations
        }
        result.warnings += [f"{file}:{line}: deprecated: {text}" for file, line, text in sorted(deprecated)]
        result.message = reach.counts(outcomes) or "the add-on has none"
        if failing:
            result.status = Status.FAIL
            result.message = f"{len(failing)} line{'s fail' if len(failing) > 1 else ' fails'}; {result.message}"
            result.log = failing[0].fault.traceback
            if not self._source.is_zip:
                root = self._source.path if self._source.path.is_dir() else self._source.path.parent
                result.path, result.line = str(root / failing[0].fault.file), failing[0].fault.line
        elif column.broken:
            result.status, result.message = column.broken.status, column.broken.message
            result.traceback, result.log = column.broken.traceback, column.broken.log
        elif not any(outcome.reached for outcome in outcomes.values()):
            result.status = Status.SKIP
        return result

    def _lines(self, step: str) -> tuple[list[_Line], list[_Line]]:
        """The lines that fail, and those that only warn. A line that fails on a Blender does not warn there too."""
        failing: dict[tuple[str, int], _Line] = {}
        doubtful: dict[tuple[str, int], _Line] = {}
        for column in self._columns:
            judged = [*self._judged(column, STEPS[step])]
            failed = {(fault.file, fault.line) for _, fault, fails, _ in judged if fails}
            for case, fault, fails, works_on in judged:
                place = (fault.file, fault.line)
                if fails or (place not in failed and fault.cause != Cause.HANDLED):
                    line = (failing if fails else doubtful).setdefault(place, _Line(fault))
                    line.cases.append(case)
                    line.on.append(column.title)
                    line.works_on += works_on if fails else []
        return [failing[place] for place in sorted(failing)], [doubtful[place] for place in sorted(doubtful)]

    def _judged(self, column: Column, kinds: Sequence[str]) -> Iterator[tuple[Case, Fault, bool, list[str]]]:
        """Each fault, whether it is a failure, and the Blenders on which the same case works."""
        for case, outcome in (column.repeated | column.outcomes).items():
            for fault in outcome.faults if case.kind in kinds else ():
                others = [other for other in self._columns if other is not column and _works(other, case)]
                # A line that fails there too, in another scene, shows how the scenes differ and not the Blenders.
                is_shared = any((fault.file, fault.line, fault.text) in self._faults[each.title] for each in others)
                works_on = [] if is_shared else [other.title for other in others]
                again = column.repeated.get(case)
                confirmed = again is not None and fault.line in (each.line for each in again.faults)
                fails = (
                    fault.cause == Cause.CODE or (confirmed and bool(works_on)) or self._hopeless(column, case, fault)
                )
                yield case, fault, fails, works_on

    def _hopeless(self, column: Column, case: Case, fault: Fault) -> bool:
        if case.item in self._working[column.title] or case.variant or fault.cause == Cause.HANDLED:
            return False
        if fault.cause == Cause.UNKNOWN:
            return case.kind in (*_UNASKED, Kind.MENU, Kind.UPDATE)
        # These two have all the context here that they ever get.
        return case.kind in (Kind.HANDLER, Kind.PREFERENCES) and fault.traceback != ""

    def _silent_changes(self, column: Column) -> list[str]:
        """One for each operator, from a case that went the same way twice on each Blender."""
        found: dict[str, str] = {}
        for case in (case for case in column.repeated if case.kind == Kind.OPERATOR):
            steady = [
                each
                for each in self._columns
                if case in each.repeated
                and not silent_change(each.outcomes.get(case, each.repeated[case]), each.repeated[case])
            ]
            for one, other in pairwise(steady):
                if facts := silent_change(one.repeated[case], other.repeated[case]):
                    listed = "; ".join(f"{fact} {a} on {one.title}, {b} on {other.title}" for fact, a, b in facts[:3])
                    file, line = one.repeated[case].place
                    found.setdefault(
                        case.name, f"{file}:{line}: silent change in {case.call}, scene {case.setting}: {listed}"
                    )
        return list(found.values())


def _works(column: Column, case: Case) -> bool:
    runs = [each[case] for each in (column.outcomes, column.repeated) if case in each]
    return bool(runs) and all(outcome.works for outcome in runs)


def _listed(titles: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(titles))
