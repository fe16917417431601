"""GitHub Actions: annotations on the lines that failed, and a job summary."""

import contextlib
import os
import re

from ..core.paths import in_repository
from ..core.results import Report, Result, Status
from ..core.text import printable
from .wording import cause, evidence, summary

_SIGNS = {Status.PASS: "\N{WHITE HEAVY CHECK MARK}", Status.SKIP: "\N{HEAVY MINUS SIGN}"}
_FAILED_SIGN = "\N{CROSS MARK}"
# GitHub drops a summary of more than 1 MiB altogether.
_SUMMARY_BYTES = 900_000


def in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def disarmed(text: str) -> str:
    """For the log of a job, where a line of a person's output could otherwise pass for a workflow command."""
    return re.sub(r"(?m)^(\s*:)(?=:)|(#)(?=#\[)", r"\1\2 ", text) if in_actions() else text


def annotation(level: str, message: str, path: str = "", line: int = 0, title: str = "") -> str:
    """One workflow command. `level` is error, warning or notice."""
    properties = {"file": _in_workspace(path) if path else "", "line": str(line or ""), "title": title}
    listed = ",".join(
        f"{name}={_escape(value).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value
    )
    return f"::{level}{' ' if listed else ''}{listed}::{_escape(message)}"


def annotations(report: Report) -> list[str]:
    lines = []
    for run in report.runs:
        for result in run.results:
            title = f"{result.title} on Blender {run.title}"
            if report.outcome(result) not in (Status.PASS, Status.SKIP):
                lines.append(annotation("error", evidence(result, 10), result.path, result.line, title))
            for each in result.diagnostics:
                place = (each.path, each.line) if each.path else (result.path, result.line)
                if not each.is_error:
                    lines.append(annotation("warning", str(each), *place, title))
                elif place != (result.path, result.line):  # The evidence there names it already.
                    lines.append(annotation("error", str(each), *place, title))
    return lines


def write_summary(report: Report) -> None:
    if target := os.environ.get("GITHUB_STEP_SUMMARY"):
        text = job_summary(report).encode("utf-8")
        if len(text) > _SUMMARY_BYTES:
            text = text[:_SUMMARY_BYTES].rpartition(b"\n")[0] + b"\n\nThe rest is cut; see the log.\n"
        with contextlib.suppress(OSError), open(target, "ab") as file:
            file.write(text)


def job_summary(report: Report) -> str:
    """Markdown: the failures with their causes, then the whole matrix, folded."""
    lines = [f"### Witness {_text(report.command)}: {summary(report, report.results())}", ""]
    lines += [f"> {_text(note)}\n" for note in report.remarks]
    lines += [
        f"- **{_text(result.title)}** on {_text(run.title)}: {_text(cause(result))}"
        for run in report.runs
        for result in run.results
        if report.outcome(result) not in (Status.PASS, Status.SKIP)
    ]
    columns = [{result.title: result for result in run.results} for run in report.runs]
    rows = [["Check", *(_text(run.title) for run in report.runs)], ["---"] * (len(columns) + 1)]
    rows += [
        [_text(title), *(_cell(report, column.get(title)) for column in columns)]
        for title in dict.fromkeys(result.title for result in report.results())
    ]
    table = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([*lines, "", "<details><summary>Matrix</summary>", "", *table, "", "</details>", "", ""])


def _cell(report: Report, result: Result | None) -> str:
    if result is None:
        return ""
    outcome = report.outcome(result)
    return f"{_SIGNS.get(outcome, _FAILED_SIGN)} {outcome.value}"


def _text(text: str) -> str:
    """As entities, so that neither Markdown nor HTML finds anything to act on."""
    return re.sub(r"[\\`*_\[\]<>|&~$@#!]", lambda match: f"&#{ord(match[0])};", " ".join(printable(text).split()))


def _escape(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")


def _in_workspace(path: str) -> str:
    relative = in_repository(path)
    return relative.as_posix() if relative else path
