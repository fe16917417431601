"""A comparison as the rows of a report, from which come its exit code, JUnit and annotations."""

from dataclasses import replace

from ...core.diagnostics import Diagnostic
from ...core.results import Result, Run, Status
from ..exercise.cases import Kind
from .comparison import Comparison
from .differences import Findings
from .pairing import Pair


def fill_rows(comparison: Comparison, found: Findings, folder: str, strict: bool) -> None:
    """A row for each item on each Blender, and one for the coverage."""
    runs: dict[str, Run] = {run.title: run for run in comparison.report.runs}
    rows: dict[tuple[str, str], Result] = {}
    proved = set(found.proved)

    def row(blender: str, name: str) -> Result:
        if (blender, name) not in rows:
            rows[blender, name] = Result(name, status=Status.SKIP, message="it differs from run to run")
            runs[blender].results.append(rows[blender, name])
        return rows[blender, name]

    def name_of(pair: Pair) -> str:
        return "opening a scene" if pair.case.kind == Kind.SCENE else pair.case.name

    def fail(result: Result, message: str, diagnostics: list[Diagnostic]) -> None:
        result.status, result.message = Status.FAIL, message
        result.diagnostics += diagnostics
        result.path, result.line = diagnostics[0].path, diagnostics[0].line

    for pair in (each for each in found.pairs if each.has_run):
        result = row(pair.reader.title, name_of(pair))
        result.seconds = round(result.seconds + pair.outcome.seconds, 4)
        if pair in proved:
            result.status, result.message = Status.PASS, ""
    for each in comparison.differences:
        for pair in each.pairs:  # Each item that it shows in fails, and the first says how.
            result = row(pair.reader.title, name_of(pair))
            if not result.faults:
                result.status, result.message = Status.FAIL, f"it differs as {each.case} does"
        fail(
            row(each.blender, name_of(each.pair)),
            "it differs from the baseline",
            [replace(each.diagnostic(), folder=folder)],
        )
    if rows:
        unproved = comparison.coverage.diagnostics(strict, folder)
        result = row(next(reversed(rows))[0], "coverage")
        result.status, result.message = Status.PASS, str(comparison.coverage)
        if unproved and strict:
            fail(result, f"{comparison.coverage}, and --strict is set", unproved)
        else:
            result.diagnostics += unproved
    comparison.report.runs = [run for run in runs.values() if run.results]
