"""Collecting and running the items of the pytest plugin."""

import contextlib
import re
from collections.abc import Generator, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from ..addons.source import MANIFEST, AddonSource
from ..core.description import WitnessInfo
from ..core.discovery import mentions_witness
from ..core.errors import UsageError
from ..core.launch import Blender
from ..core.paths import CATALOGUE_FOLDER
from ..core.results import Report, Result, Status
from ..core.settings import Settings
from ..core.tally import Tally
from ..core.versions import Version
from ..core.witness_sources import derives_from_witness
from ..reports.commands import repeat_command
from ..reports.wording import evidence, verdict
from ..runner import blenders, catalogue
from ..runner.checks import Conditions, Request, falsifier_requests
from ..runner.pool import Pool
from ..runner.protocol import DEFAULT_TIMEOUT

_IMPORTS_THE_FRAMEWORK = re.compile(rb"^\W*(from witness(\.core)? import|import witness\b)", re.MULTILINE)
_DERIVES = re.compile(rb"^class \w+\(", re.MULTILINE)


class WitnessSession:
    """The hooks, and what the items of one pytest process share."""

    def __init__(self, config: pytest.Config, project: Settings) -> None:
        addon = config.getoption("witness_addon") or project.addon
        self._specs: list[str] = config.getoption("witness_blender") or project.blenders
        self._test_files: list[str] = [*config.getini("python_files"), "conftest.py"]
        self._homes = [*project.existing_paths(), CATALOGUE_FOLDER]
        self._conditions = Conditions(
            project.timeout or DEFAULT_TIMEOUT, str(AddonSource.find(Path(addon)).path) if addon else None
        )
        self._pool = Pool(1)
        self._tally = Tally(may_be_empty=True)
        self._warm: Blender | None = None
        self._described: dict[Path, list[WitnessInfo]] = {}
        # Now, so that a bad name is one line and a download is seen, and happens once for all of xdist's workers.
        self._blenders = blenders.resolve(self._specs)

    @cached_property
    def columns(self) -> dict[str, tuple[Blender, Version]]:
        """Each Blender and its version, by the label that it has in an item's id."""
        columns: dict[str, tuple[Blender, Version]] = {}
        for blender in self._blenders:
            version = blender.version or self._pool.versions([blender])[0]
            columns[f"{version}-{len(columns) + 1}" if str(version) in columns else str(version)] = (blender, version)
        return columns

    def witnesses_in(self, path: Path) -> list[WitnessInfo]:
        def describe(paths: Sequence[Path]) -> list[WitnessInfo]:
            conditions = self._conditions
            return catalogue.describe_on_workers(
                self._pool, self._blenders, paths, conditions.addon, conditions.timeout
            )

        source = self._home_of(path) or path
        if source not in self._described:
            self._described[source] = catalogue.without_duplicates(catalogue.load(source, describe))
        return [info for info in self._described[source] if Path(info.path) == path]

    def check(self, blender: Blender, request: Request) -> Result:
        if request.info.problem:
            return request.result_without_check(Status.ERROR, request.info.problem)
        if self._warm not in (None, blender):
            self._pool.close()  # The items go one Blender after the other, so this one's memory can go.
        self._warm = blender
        self._pool.versions([blender])
        result = request.result_from(self._pool.call(blender, request.check_job(self._conditions)))
        options = ["--blender", blender.spec] if blender.spec else []
        options += ["--addon", self._conditions.addon] if self._conditions.addon else []
        result.command = repeat_command(["witness"], result, options)
        return result

    def _home_of(self, path: Path) -> Path | None:
        return next((home for home in self._homes if path.is_relative_to(home)), None)

    def _holds_witnesses(self, path: Path) -> bool:
        if path.suffix != ".py" or path.name.startswith("_"):
            return False
        if any(path.match(pattern) for pattern in self._test_files):
            return False
        if self._home_of(path):
            return not path.name.startswith(".") and mentions_witness(path)
        text = path.read_bytes()
        if _IMPORTS_THE_FRAMEWORK.search(text):
            return bool(b"Witness" in text or _DERIVES.search(text))
        return derives_from_witness(path)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        """pytest imports the `__init__.py` of a package, and an add-on's needs `bpy`."""
        is_addon = False
        with contextlib.suppress(OSError):
            is_addon = (path / MANIFEST).exists() or re.search(
                rb"\b(bpy|bl_info)\b", (path / "__init__.py").read_bytes()
            ) is not None
        return pytest.Dir.from_parent(parent, path=path) if is_addon or self._home_of(path.resolve()) else None

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Generator[None, list[Any], list[Any]]:
        collectors = yield
        # In place of the others: pytest would import a file that is named on its command line.
        if self._holds_witnesses(file_path.resolve()):
            return [WitnessFile.from_parent(parent, path=file_path, shared=self)]
        return collectors

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items.sort(key=lambda item: self._blenders.index(item.blender) if isinstance(item, WitnessItem) else -1)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.skipped and "witness" in report.keywords:
            self._tally.may_be_empty = False
        elif report.when == "call" and not report.skipped:
            self._tally.count(report.passed)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """pytest is green when every item skips."""
        if self._tally.is_empty and not session.exitstatus and not hasattr(session.config, "workerinput"):
            session.exitstatus = pytest.ExitCode.NO_TESTS_COLLECTED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._tally.is_empty:
            terminalreporter.write_line("witness: every check was skipped, so nothing was checked", red=True)

    def pytest_unconfigure(self) -> None:
        self._pool.close()


class WitnessFile(pytest.File):
    def __init__(self, *, shared: WitnessSession, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.shared = shared

    def collect(self) -> Iterator[pytest.Item]:
        try:
            infos, columns = self.shared.witnesses_in(self.path.resolve()), self.shared.columns
        except UsageError as error:
            raise self.CollectError(f"witness: {error}") from None
        for label, (blender, version) in columns.items():
            for info in infos:
                for request in [Request(info), *([] if info.problem else falsifier_requests(info, version, {}))]:
                    name = f"{info.name}--{request.falsifier}" if request.falsifier else info.name
                    name += f"[{label}]"
                    # Spelled out, so that pytest 9.2 parses it as it parses those that --lf has stored.
                    nodeid = f"{self.nodeid}::{name}"
                    yield WitnessItem.from_parent(
                        self, name=name, nodeid=nodeid, shared=self.shared, blender=blender, request=request
                    )


class WitnessItem(pytest.Item):
    def __init__(self, *, shared: WitnessSession, blender: Blender, request: Request, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.blender = blender
        self._shared, self._check = shared, request
        self.add_marker("witness")
        if request.falsifier:
            self.add_marker("falsifier")
        self.extra_keyword_matches.update(request.info.tags)

    def runtest(self) -> None:
        try:
            result = self._shared.check(self.blender, self._check)
        except UsageError as error:
            pytest.fail(f"witness: {error}", pytrace=False)
        outcome = Report(command="falsify" if result.falsifier else "run").outcome(result)
        if outcome is Status.SKIP:
            raise pytest.skip.Exception(result.message, _use_item_location=True)
        if outcome is not Status.PASS:
            pytest.fail(f"{verdict(result)}: {evidence(result, 25)}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._check.info.line - 1, self.name
