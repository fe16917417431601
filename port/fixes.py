"""`--fix`: puts a name's other spelling in its place, where that one works on every target release."""

from collections import Counter
from collections.abc import Callable

from ..lint.findings import Finding, LintReport
from .edits import Change, Splice
from .rounds import Rounds, Sources

__all__ = ["Sources", "fix"]


def fix(sources: Sources, report: LintReport, lint: Callable[[Sources], LintReport]) -> tuple[Sources, LintReport]:
    rounds = Rounds(sources, report, lint, _change_of, _leaves_fewer_errors)
    rounds.run()
    rounds.report.fixed = len(rounds.mended)
    return rounds.sources, rounds.report


def _change_of(finding: Finding) -> Change | None:
    if finding.edit is None:
        return None
    line, column, old, new = finding.edit
    return Change((Splice((line, column - 1), (line, column - 1 + len(old)), new),))


def _leaves_fewer_errors(before: list[Finding], after: list[Finding]) -> bool:
    was, now = (Counter(each.rule for each in found if each.severity == "error") for found in (before, after))
    return now.total() < was.total() and not now - was
