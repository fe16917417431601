"""Running a suite with the real pytest, and a result for each of its tests."""

import contextlib
import io
import os
from collections.abc import Generator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import pytest

from ...core.errors import UsageError, one_line, shortened
from ...core.results import Result, Status
from ...runner.suite import REFUSED, Suite
from .. import desktop
from ..script_tests import why_never_run
from .files import holds_cases
from .progress import Progress

_LONGEST_OUTPUT = 20_000


def run(suite: Suite, progress: Progress, scratch: Path) -> None:
    own = ["-p", "no:faulthandler", "-p", "no:witness", "-o", f"cache_dir={scratch / 'pytest'}", "--color=no"]
    plugin = _Plugin(progress, suite.folder)
    with contextlib.redirect_stderr(io.StringIO()) as complaints:
        code = pytest.main([*own, "--continue-on-collection-errors", *suite.paths, *suite.arguments], [plugin])
    lines = [line.removeprefix("E   ") for line in complaints.getvalue().splitlines() if line.strip()]
    print(*lines, sep="\n")
    if code in (pytest.ExitCode.USAGE_ERROR, pytest.ExitCode.INTERNAL_ERROR) and not plugin.stopped_by:
        cause = next((line for line in reversed(lines) if "rror" in line or "ERROR" in line), "see its output")
        if not (progress.failures and "not found" in cause):  # An id in a file that has already been reported.
            is_usage = code == pytest.ExitCode.USAGE_ERROR and "conftest" not in "".join(lines[:1])
            raise UsageError((REFUSED if is_usage and not progress.done else "pytest stopped: ") + cause)
    failed = progress.failures > 0
    why = plugin.stopped_by or ("pytest stopped after a failure" if failed else "pytest ended before it")
    never_run = plugin.skip_the_rest(why)
    if failed:
        return
    # No test accounts for these, so the session gets a result of its own.
    if plugin.stopped_by or never_run:
        raise UsageError(plugin.stopped_by or f"pytest ended without running {never_run} of its tests")
    if code != pytest.ExitCode.OK and (code != pytest.ExitCode.NO_TESTS_COLLECTED or progress.done):
        raise UsageError(
            f"no test failed, but pytest exited with {int(code)}: a plugin or a conftest.py failed the run"
        )


def _stop_reason(error: BaseException) -> str:
    cause = f"pytest.exit({error.msg!r})" if isinstance(error, pytest.exit.Exception) else one_line(error)
    return f"{cause} ended the session"


class _Plugin:
    """`stopped_by` says what ended the session early, such as `pytest.exit`."""

    def __init__(self, progress: Progress, folder: str) -> None:
        self._progress, self._folder = progress, folder
        self._result = Result("")
        self._was_called = False
        self._waiting: dict[pytest.Item, None] = {}
        self.stopped_by = ""

    def skip_the_rest(self, why: str) -> int:
        """Give each test that was collected and never started a result, and count them."""
        for result in map(self._new_result, self._waiting):
            result.status, result.message = Status.SKIP, f"it was never run: {why}"
            self._progress.end(result)
        return len(self._waiting)

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.stopped_by = _stop_reason(excinfo.value)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> pytest.Dir | None:
        """pytest would import the `__init__.py` of a clone such as `my-addon` as a loose file, which fails."""
        return None if path.name.isidentifier() else pytest.Dir.from_parent(parent, path=path)

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Module | None:
        patterns = parent.config.getini("python_files")
        is_taken = parent.session.isinitpath(file_path) or any(fnmatch(file_path.name, each) for each in patterns)
        is_default = patterns == ["test_*.py", "*_test.py"]
        return (
            pytest.Module.from_parent(parent, path=file_path)
            if is_default and not is_taken and holds_cases(file_path)
            else None
        )

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> pytest.CollectReport | None:
        """Importing a file can end Blender too."""
        if self._name(collector) in self._progress.done:
            return pytest.CollectReport(collector.nodeid, "passed", None, [])
        self._result = self._new_result(collector)
        if isinstance(collector, pytest.Module):
            self._progress.begin(self._result)
        return None

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.passed:
            self._progress.withdraw()
        else:
            self._note(report, Status.ERROR)
            self._progress.end(self._result)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]) -> None:
        items[:] = [each for each in items if self._name(each) not in self._progress.done]
        if 0 < (config.option.maxfail or 0) <= self._progress.failures:
            self._waiting, items[:] = dict.fromkeys(items), []

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        if not session.config.option.collectonly:
            self._waiting |= dict.fromkeys(session.items)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        result = self._result = self._new_result(item)
        self._was_called = False
        self._waiting.pop(item, None)
        self._progress.begin(result)
        try:
            outcome = yield
        except (pytest.exit.Exception, KeyboardInterrupt) as error:
            if result.status in (Status.PASS, Status.SKIP):
                result.status, result.message = Status.ERROR, _stop_reason(error)
            self._progress.end(result)
            raise
        if result.status is Status.PASS and not self._was_called:
            result.status, result.message = (
                Status.SKIP,
                f"it was never run: {result.message or 'pytest did not call it'}",
            )
        elif result.status is Status.PASS and (why := why_never_run(getattr(item, "instance", None))):
            result.status, result.message = Status.ERROR, f"it was never run: {why}"
        self._progress.end(result)
        return outcome

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self) -> Generator[None, None, None]:
        with desktop.in_viewport():
            return (yield)

    pytest_runtest_call = pytest_runtest_teardown = pytest_runtest_setup

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[Any]) -> Generator[None, Any, Any]:
        report = yield
        error = call.excinfo.value if call.excinfo else None
        if report.failed and error is not None and self._result.status is Status.PASS:
            is_assertion = isinstance(error, AssertionError | pytest.fail.Exception) and call.when == "call"
            self._result.status = Status.FAIL if is_assertion else Status.ERROR
            self._result.message = one_line(error)
            frames = [each for each in call.excinfo.traceback if str(each.path) == self._result.path]  # type: ignore[union-attr]
            self._result.line = frames[-1].lineno + 1 if frames else self._result.line
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._result.seconds = round(self._result.seconds + report.duration, 4)
        self._result.log = shortened(report.capstdout + report.capstderr, _LONGEST_OUTPUT) or self._result.log
        self._was_called |= report.when == "call"
        if hasattr(report, "wasxfail") and report.skipped:
            self._result.message = "it failed, as expected" if self._was_called else "it is expected to fail"
        elif not report.passed:
            self._note(report, Status.FAIL)

    def _note(self, report: pytest.CollectReport | pytest.TestReport, failure: Status) -> None:
        result = self._result
        if report.failed:
            result.traceback = shortened(result.traceback + report.longreprtext, _LONGEST_OUTPUT)
            lines = report.longreprtext.splitlines() or [""]
            cause = next((line[1:].strip() for line in reversed(lines) if line.startswith("E ")), lines[-1])
            if result.status in (Status.PASS, Status.SKIP):
                result.status, result.message = failure, shortened(cause)
        elif result.status is Status.PASS and not hasattr(report, "context"):  # One subtest's skip is not the test's.
            reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else ""
            result.status, result.message = Status.SKIP, reason.removeprefix("Skipped: ")

    def _new_result(self, node: pytest.Item | pytest.Collector) -> Result:
        line = (node.location[1] or 0) + 1 if isinstance(node, pytest.Item) else 1
        return Result(self._name(node), status=Status.PASS, path=str(node.path), line=line)

    def _name(self, node: pytest.Item | pytest.Collector) -> str:
        """Its id from the working folder, which can be given back as a path."""
        path = str(node.path)
        with contextlib.suppress(ValueError):  # On another drive.
            path = os.path.relpath(path, self._folder)
        return Path(path).as_posix() + "".join(node.nodeid.partition("::")[1:])
