"""Progress while a run goes on, then its failures and a summary."""

import os
import textwrap
import time
from typing import TextIO

from ..core.results import Report, Result, Run, Status
from ..core.text import printable
from . import github
from .wording import cause, evidence, summary, verdict

_COLOURS = {Status.PASS: "32", Status.SKIP: "33", Status.FAIL: "31"}
_BROKEN_COLOUR = "35"
_LOG_LINES = 25


def paint(stream: TextIO, text: str, status: Status) -> str:
    # The classic Windows console shows escape codes as text.
    capable = os.name != "nt" or "WT_SESSION" in os.environ
    coloured = stream.isatty() and capable and not os.environ.get("NO_COLOR")
    return f"\033[{_COLOURS.get(status, _BROKEN_COLOUR)}m{text}\033[0m" if coloured else text


class Console:
    """`total` is the number of results to come: None if that is not known, 0 for a report of an earlier run."""

    def __init__(self, stream: TextIO, command: str, total: int | None, verbose: bool = False) -> None:
        self._stream = stream
        self._judge = Report(command=command)
        self._total = total
        self._done = 0
        self._verbose = verbose
        self._started = time.monotonic()

    def progress(self, run: Run, result: Result) -> None:
        self._done += 1
        count = f"[{self._done:>{len(str(self._total))}}/{self._total}] " if self._total else ""
        outcome = self._judge.outcome(result)
        plain_failure = self._judge.command == "run" and result.status is Status.FAIL
        word = self._paint(f"{'fail' if plain_failure else verdict(result):<7}", outcome)
        after = result.message if result.status is Status.SKIP else f"{result.seconds:.2f} s"
        self._print(f"{count}{word} {printable(f'{run.title:<7} {result.title}  ({after})')}")
        if self._verbose:
            lines = [f"{'ok  ' if gate.ok else 'FAIL'} {gate.name}: {gate}" for gate in result.gates]
            lines += [f"| {line}" for line in result.log.splitlines()]
            if lines:
                self._print(textwrap.indent(printable("\n".join(lines)), "    "))

    def finish(self, report: Report) -> None:
        for run in report.runs:
            for result in run.results:
                if (outcome := report.outcome(result)) not in (Status.PASS, Status.SKIP):
                    self._failure(run, result, outcome)
        self._warnings(report)
        self._print("")
        for note in report.notes:
            self._print(printable(note))
        if len(report.runs) > 1:
            for run in report.runs:
                self._print(f"Blender {printable(run.title)}: {summary(report, run.results)}")
        line = summary(report, report.results())
        line += f" on Blender {printable(report.runs[0].title)}" if len(report.runs) == 1 else ""
        line += f" in {time.monotonic() - self._started:.1f} s" if self._total != 0 else ""
        if report.interrupted:
            line += f"; interrupted with {self._total - self._done} to go" if self._total else "; incomplete"
        elif (tally := report.tally()).is_empty:
            line += "; nothing was checked"
        elif tally.gaps:
            line += "; not all was checked"
        self._print(self._paint(line, Status.FAIL if report.exit_code() or report.interrupted else Status.PASS))

    def _warnings(self, report: Report) -> None:
        versions_of: dict[str, list[str]] = {}
        for run in report.runs:
            for warning in (str(warning) for result in run.results for warning in result.warnings):
                versions_of.setdefault(warning, []).append(run.title)
        for index, (warning, versions) in enumerate(versions_of.items()):
            where = f" (on {', '.join(versions)})" if len(versions) < len(report.runs) else ""
            gap = "" if index else "\n"
            self._print(f"{gap}{self._paint('warning', Status.SKIP)} {printable(warning + where)}")

    def _failure(self, run: Run, result: Result, outcome: Status) -> None:
        falsifying = self._judge.command == "falsify"
        word = verdict(result) if falsifying else result.status.value
        heading = f"{self._paint(word.upper(), outcome)} {printable(result.title)} on Blender {printable(run.title)}"
        if result.caught and not falsifying:
            heading += " (caught: this falsifier is meant to fail here)"
        elif result.traceback and cause(result) not in result.traceback:
            heading += f": {printable(cause(result))}"
        self._print(f"\n{heading}")
        self._print(textwrap.indent(evidence(result, None if self._verbose else _LOG_LINES), "  "))

    def _paint(self, text: str, status: Status) -> str:
        return paint(self._stream, text, status)

    def _print(self, text: str) -> None:
        print(github.disarmed(text), file=self._stream, flush=True)
