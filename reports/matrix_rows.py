"""What the version matrix holds, whatever it is written as: checks against Blenders, and what changes between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..core.description import FalsifierInfo, WitnessInfo
from ..core.results import GateResult, Report, Result, Run, Status
from ..core.versions import VersionRange
from .wording import verdict


@dataclass
class Cell:
    """One check on one Blender, with the falsified runs of the same witness there, by falsifier."""

    result: Result
    outcome: Status
    word: str
    falsified: dict[str, Result] = field(default_factory=dict)

    @property
    def sound(self) -> bool:
        return self.outcome in (Status.PASS, Status.SKIP)

    @property
    def missed(self) -> list[Result]:
        """The falsified runs that did not fail at their own gate."""
        return [each for each in self.falsified.values() if not each.caught and each.status is not Status.SKIP]

    def gate(self, name: str) -> GateResult | None:
        return next((gate for gate in self.result.gates if gate.name == name), None)


@dataclass
class VersionDifference:
    """Something that is not the same on every Blender. `spans` gives each run of columns and what holds there.

    A mistake names its `falsifier`.
    """

    text: str
    is_mistake: bool
    spans: list[tuple[int, str]]
    falsifier: str = ""

    @property
    def words(self) -> list[str]:
        """What holds in each column."""
        return [word for width, word in self.spans for _ in range(width)]


BREAKS, NOT_CAUGHT, NOT_RUN = "breaks", "not caught", "not run"


@dataclass
class Row:
    title: str
    columns: Sequence[Run]
    cells: list[Cell | None]
    info: WitnessInfo | None = None

    def gate_text(self, gate: GateResult) -> str:
        declared = (each.text for each in (self.info.gates if self.info else ()) if each.name == gate.name)
        return gate.text or next(declared, gate.name)

    def falsifier_text(self, name: str) -> str:
        return next((each.text for each in (self.info.falsifiers if self.info else ()) if each.name == name), name)

    def changes(self) -> list[VersionDifference]:
        return [*self._mistakes(), *self._expectations()]

    def _mistakes(self) -> Iterator[VersionDifference]:
        """The falsifiers that are a mistake on some of these Blenders only, though their gate holds on the others."""
        for falsifier in self.info.falsifiers if self.info else ():
            measured = [cell is not None and cell.gate(falsifier.trips) is not None for cell in self.cells]
            for versions, text in falsifier.by_version():
                here = [run.version in VersionRange(versions) for run in self.columns]
                words = [_fate(falsifier, cell) if on else "" for cell, on in zip(self.cells, here, strict=True)]
                spared = any(was and not applies for was, applies in zip(measured, here, strict=True))
                if spared and {BREAKS, NOT_CAUGHT} & set(words):
                    yield VersionDifference(text, True, _spans(words), falsifier.name)

    def _expectations(self) -> Iterator[VersionDifference]:
        gates = {gate.name: gate for cell in self.cells if cell for gate in cell.result.gates if gate.by_version}
        for name, gate in gates.items():
            readings = [cell.gate(name) if cell else None for cell in self.cells]
            words = [reading.expected.removeprefix("== ") if reading else "" for reading in readings]
            if len(set(words) - {""}) > 1:
                yield VersionDifference(self.gate_text(gate), False, _spans(words))


def _fate(falsifier: FalsifierInfo, cell: Cell | None) -> str:
    result = cell.falsified.get(falsifier.name) if cell else None
    if result is None:
        return NOT_RUN
    return "" if result.status is Status.SKIP else BREAKS if result.caught else NOT_CAUGHT


def _spans(words: Sequence[str]) -> list[tuple[int, str]]:
    spans: list[tuple[int, str]] = []
    for word in words:
        width = spans.pop()[0] if spans and spans[-1][1] == word else 0
        spans.append((width + 1, word))
    return spans


def rows_of(report: Report, falsified: Report | None = None, infos: Sequence[WitnessInfo] = ()) -> list[Row]:
    """A row for each check of `report`, and for each of `infos` even where it never ran."""
    known = {info.name: info for info in infos}
    rows = {name: Row(name, report.runs, [None] * len(report.runs), info) for name, info in known.items()}
    for column, run in enumerate(report.runs):
        for result in run.results:
            blank = Row(result.title, report.runs, [None] * len(report.runs), known.get(result.witness))
            word = verdict(result) if report.command == "falsify" else result.status.value
            rows.setdefault(result.title, blank).cells[column] = Cell(result, report.outcome(result), word)
        for twin in (each for each in (falsified.runs if falsified else ()) if each.title == run.title):
            for result in twin.results:
                if result.falsifier and result.witness in rows and (cell := rows[result.witness].cells[column]):
                    cell.falsified[result.falsifier] = result
    return list(rows.values())
