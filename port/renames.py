"""`--fix`: puts a name's other spelling in its place, where that one works on every target release."""

from collections import Counter
from collections.abc import Callable

from ..lint.findings import Finding, LintReport, Rewrite, Splice
from .rounds import Rounds, Sources


def rename(sources: Sources, lint: Callable[[Sources], LintReport]) -> Rounds:
    rounds = Rounds(sources, lint, _rewrite_of, _leaves_fewer_errors).run()
    rounds.report.fixed = len(rounds.mended)
    return rounds


def _rewrite_of(finding: Finding) -> Rewrite | None:
    if finding.edit is None:
        return None
    line, column, old, new = finding.edit
    return Rewrite((Splice((line, column - 1), (line, column - 1 + len(old)), new),))


def _leaves_fewer_errors(before: list[Finding], after: list[Finding]) -> bool:
    was, now = (Counter(each.rule for each in found if each.severity == "error") for found in (before, after))
    return now.total() < was.total() and not now - was
