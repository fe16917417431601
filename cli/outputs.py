"""The report files that a command was asked for."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from ..core.errors import UsageError
from ..core.paths import require_writable, write_whole
from ..core.results import Report
from ..reports import github, json_report, junit, matrix
from ..reports.console import Console

STANDARD_OUTPUT = "-"
_FORMATS = {"json": json_report.render, "junit": junit.render, "html": matrix.render}
_SOURCE_SUFFIXES = (".py", ".blend", ".toml")


def add_options(parser: argparse.ArgumentParser, html: str = "write the version matrix as one HTML file") -> None:
    parser.add_argument("--json", metavar="FILE", help="write a JSON report (- for standard output)")
    parser.add_argument("--junit", metavar="FILE", help="write JUnit XML")
    parser.add_argument("--html", metavar="FILE", help=html)


def require_target(target: str, inputs: Iterable[Path] = ()) -> None:
    """Refuse, before any work, a file that cannot or must not be written."""
    if target == STANDARD_OUTPUT:
        return
    path = Path(target)
    # `--json check.py`, with the report's name forgotten, must not cost a person their file.
    if path.suffix.lower() in _SOURCE_SUFFIXES or path.resolve() in {each.resolve() for each in inputs}:
        raise UsageError(f"will not write a report to {target}: it names an input or a source file")
    require_writable(path)


def write(target: str, text: str) -> None:
    if target == STANDARD_OUTPUT:
        sys.stdout.write(text)
        return
    try:
        write_whole(Path(target), text)
    except OSError as error:
        raise UsageError(f"cannot write {target}: {error.strerror}") from None


class Outputs:
    def __init__(self, arguments: argparse.Namespace, inputs: Iterable[Path] = ()) -> None:
        self._targets = {name: target for name in _FORMATS if (target := getattr(arguments, name)) is not None}
        protected = list(inputs)
        for target in self._targets.values():
            require_target(target, protected)
        if len({Path(target).resolve() for target in self._targets.values()}) < len(self._targets):
            raise UsageError("two reports cannot be written to the same file")

    @property
    def console(self) -> TextIO:
        """Where the lines for people go: out of the way of a report on standard output."""
        return sys.stderr if STANDARD_OUTPUT in self._targets.values() else sys.stdout

    def write(self, report: Report, **own: str) -> None:
        """`own` is the text of each format that the command renders itself."""
        for name, target in self._targets.items():
            write(target, own.get(name) or _FORMATS[name](report))

    def annotate(self, report: Report) -> None:
        if github.in_actions():
            print(*github.annotations(report), sep="\n", file=self.console, flush=True)
            github.write_summary(report)

    def conclude(self, report: Report, console: Console) -> None:
        """Write the files, then the console's summary, which a file that cannot be written does not prevent."""
        try:
            self.write(report)
        finally:
            console.finish(report)
            self.annotate(report)
