"""`--fix`: puts a name's other spelling in its place, where that one works on every target release."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from .findings import Edit, LintReport
from .sources import Source

_MOST_ROUNDS = 12
Sources = dict[str, Source]  # By what findings call each file.


def fix(sources: Sources, report: LintReport, lint: Callable[[Sources], LintReport]) -> tuple[Sources, LintReport]:
    """The linter itself judges each edit: it must leave its line with fewer errors, and none that is new.

    A round tries one edit on every line at once, so the cost does not grow with the number of edits.
    """
    fixed = 0
    refused: set[tuple[str, int, str, str]] = set()
    for _ in range(_MOST_ROUNDS):  # A mended line may let the linter see the next mistake.
        by_line = {
            (each.path, edit.line): edit
            for each in report.findings
            if (edit := each.edit)
            and each.path in sources
            and (each.path, edit.line, edit.old, edit.new) not in refused
        }
        if not by_line:
            break
        attempt = _edited(sources, by_line.items())
        after = lint(attempt)
        was, now = _errors_by_line(report), _errors_by_line(after)
        undone = {(each.path, *each.edit[:3]) for each in after.findings if each.edit}
        good = {
            place: edit
            for place, edit in by_line.items()
            if now[place].total() < was[place].total()
            and not now[place] - was[place]
            and (place[0], edit.line, edit.column, edit.new) not in undone
        }
        refused |= {(*place, edit.old, edit.new) for place, edit in by_line.items() if place not in good}
        if good:
            sources = _edited(sources, good.items())
            report, fixed = after if len(good) == len(by_line) else lint(sources), fixed + len(good)
    report.fixed = fixed
    return sources, report


def _errors_by_line(report: LintReport) -> dict[tuple[str, int], Counter[str]]:
    errors: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    for each in report.findings:
        if each.severity == "error":
            errors[each.path, each.edit.line if each.edit else each.line][each.rule] += 1
    return errors


def _edited(sources: Sources, edits: Iterable[tuple[tuple[str, int], Edit]]) -> Sources:
    lines: dict[str, list[str]] = {}
    for (name, _), edit in edits:
        if name not in lines:
            lines[name] = re.split(r"(?<=\n)|(?<=\r)(?!\n)", sources[name].original)
        line, start = lines[name][edit.line - 1], edit.column - 1
        if line.startswith(edit.old, start):
            lines[name][edit.line - 1] = line[:start] + edit.new + line[start + len(edit.old) :]
    return sources | {name: sources[name]._replace(original="".join(each)) for name, each in lines.items()}
