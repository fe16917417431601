"""A command's results on the console as they come, and its report at the end."""

from collections.abc import Callable, Sequence

from ..core.launch import Blender
from ..core.results import Report, Result, Run
from ..reports.commands import quoted
from ..reports.console import Console
from .conclusion import conclude
from .outputs import Outputs


class Follower:
    """`repeat` spells the command that runs again on one Blender."""

    def __init__(self, command: str, files: Outputs, verbose: bool, repeat: Callable[[Blender], Sequence[str]]) -> None:
        self._files, self._repeat = files, repeat
        self._console = Console(files.console, command, None, verbose)

    def show(self, blender: Blender, run: Run, result: Result) -> None:
        result.command = quoted(self._repeat(blender))
        self._console.progress(run, result)

    def finish(self, report: Report) -> int:
        """Write the report, and return the exit code."""
        self._files.conclude(report, self._console)
        if report.interrupted:
            raise KeyboardInterrupt
        return conclude(report.tally())
