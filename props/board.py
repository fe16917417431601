"""What the sidebar shows: the witnesses and their latest results, kept across restarts."""

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import bpy

from ..core.description import WitnessInfo
from ..core.errors import UsageError
from ..core.paths import user_folder, write_whole
from ..core.results import Report, Result, Run
from ..core.versions import Version
from ..reports import json_report

NOT_RUN = "not run"
RUNNING = "running"
# Results are kept for each Blender under its name in the preferences; the running one has none.
HERE = ""


@dataclass
class Board:
    witnesses: dict[str, WitnessInfo] = field(default_factory=dict)
    results: dict[tuple[str, str], Result] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    running: set[tuple[str, str]] = field(default_factory=set)
    # A falsified run is shown, and remembered beside its button, but leaves the badge alone.
    falsified: dict[tuple[str, str], Result] = field(default_factory=dict)
    latest: dict[str, Result] = field(default_factory=dict)

    def set_witnesses(self, infos: Iterable[WitnessInfo]) -> None:
        self.witnesses = {info.name: info for info in infos}

    def status(self, name: str, blender: str = HERE) -> str:
        if (blender, name) in self.running:
            return RUNNING
        if self.witnesses[name].problem:
            return "error"
        result = self.results.get((blender, name))
        return result.status.value if result else NOT_RUN

    def record(self, blender: str, result: Result) -> None:
        if result.falsifier:
            self.falsified[result.witness, result.falsifier] = result
        else:
            self.results[blender, result.witness] = result
        if blender == HERE:
            self.latest[result.witness] = result

    def forget(self, names: Iterable[str]) -> None:
        gone = set(names)
        self.results = {key: result for key, result in self.results.items() if key[1] not in gone}
        self.falsified = {key: result for key, result in self.falsified.items() if key[0] not in gone}
        self.latest = {name: result for name, result in self.latest.items() if name not in gone}

    def save(self) -> None:
        """As an ordinary JSON report. Badges are a convenience, so a folder that cannot be written is no error."""
        runs = {blender: Run(self.versions.get(blender, ""), label=blender) for blender, _ in self.results}
        for (blender, _), result in self.results.items():
            runs[blender].results.append(result)
        with contextlib.suppress(OSError):
            write_whole(_results_file(), json_report.render(Report(list(runs.values()))))

    def load(self) -> None:
        self.versions[HERE] = str(Version(bpy.app.version))
        with contextlib.suppress(UsageError):
            for run in json_report.read(_results_file()).runs:
                # What another build of Blender proved says nothing of this one.
                if self.versions.setdefault(run.label, run.blender) == run.blender:
                    for result in run.results:
                        self.record(run.label, result)

    def clear(self) -> None:
        vars(self).update(vars(Board()))


def _results_file() -> Path:
    return user_folder() / "results.json"


board = Board()
