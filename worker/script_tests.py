"""The tests in a person's script: recording unittest's, and noticing those that nothing ran."""

import ast
import inspect
import sys
import time
import unittest
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, Protocol, cast

from ..core.errors import DeclarationError
from ..core.results import Result, Status
from ..core.tracebacks import explain


class Steps(Protocol):
    def begin(self, result: Result) -> None: ...

    def end(self, result: Result) -> None: ...


def blame(result: Result, error: BaseException, where: str = "") -> None:
    message, details, line = explain(error, Path(result.path))
    result.traceback += f"{where}\n{details}" if where else details
    if result.status is Status.PASS:
        result.status = Status.FAIL if isinstance(error, AssertionError | SystemExit) else Status.ERROR
        result.message, result.line = message, line or result.line


class Recorder:
    """A result for each test, written as it ends, whether the script runs it or we do."""

    def __init__(self, script: Path, steps: Steps, prefix: str = "") -> None:
        """With a `prefix`, tests are named as pytest names them."""
        self._prefix = prefix
        self.results: list[Result] = []
        self._script, self._steps = script, steps
        self._seen: set[str] = set()
        self._current: Result | None = None
        self._started = 0.0

    def install(self, module: ModuleType) -> None:
        """The worker ends with this job, so nothing is put back."""
        _RecordedResult.recorder = self
        unittest.TextTestRunner.resultclass = _RecordedResult  # type: ignore[assignment]
        program = unittest.TestProgram

        def main(*arguments: Any, **options: Any) -> unittest.TestProgram:
            given = inspect.signature(program).bind(*arguments, **options).arguments
            given["argv"] = given.get("argv") or [self._script.name]  # Not Blender's own arguments.
            if given.get("module", "__main__") == "__main__":
                given["module"] = module
            if module.__name__ != "__main__":  # Outside the guard. More cases may follow.
                given["exit"] = False
            return program(**given)

        vars(unittest)["main"] = main

    def run_the_rest(self, module: ModuleType) -> None:
        """The module's cases, its own or imported, that it did not run itself."""
        self.run(test for test in cases_in(module) if test.id() not in self._seen)

    def run(self, tests: Iterable[unittest.TestCase]) -> None:
        _RecordedResult.recorder = self
        unittest.TestSuite(tests).run(_RecordedResult(cast(Any, sys.stderr), False, 0))

    def name_of(self, test: unittest.TestCase) -> str:
        parts = test.id().split(".")[-2:] if isinstance(test, unittest.TestCase) else [str(test)]
        return self._prefix + ("::" if self._prefix else ".").join(parts)

    def never_run(self, name: str, line: int, why: str) -> None:
        self.results.append(Result(name, message=f"it was never run: {why}", path=str(self._script), line=line))
        self._steps.end(self.results[-1])

    def start(self, test: unittest.TestCase) -> None:
        self._current = Result(self.name_of(test), status=Status.PASS, path=str(self._script), line=1)
        self._started = time.perf_counter()
        self._steps.begin(self._current)

    def stop(self) -> None:
        if self._current:
            self._current.seconds = round(time.perf_counter() - self._started, 4)
            self._steps.end(self._current)
            self.results.append(self._current)
        self._current = None

    def note(self, test: unittest.TestCase, error: BaseException | None = None, text: str = "") -> None:
        # What goes wrong in setUpClass or setUpModule belongs to no test that was started.
        if stands_alone := self._current is None:
            if test.id() in self._seen:
                return
            self.see(test)
            self.start(test)
        assert self._current is not None
        if error:
            blame(self._current, error, text)
        elif self._current.status is Status.PASS:
            self._current.status, self._current.message = Status.SKIP, text
        if stands_alone:
            self.stop()

    def see(self, test: unittest.TestCase) -> None:
        self._seen.add(test.id())


class _RecordedResult(unittest.TextTestResult):
    """The script still gets the result that it expects, to print or to exit by."""

    recorder: Recorder

    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self.recorder.see(test)
        self.recorder.start(test)

    def stopTest(self, test: unittest.TestCase) -> None:
        super().stopTest(test)
        self.recorder.stop()

    def addSuccess(self, test: unittest.TestCase) -> None:
        super().addSuccess(test)
        if why := why_never_run(test):
            self.recorder.note(test, DeclarationError(f"it was never run: {why}"))

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        super().addError(test, err)
        self.recorder.note(test, err[1])

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        super().addFailure(test, err)
        self.recorder.note(test, err[1])

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        super().addSubTest(test, subtest, err)
        if err:
            self.recorder.note(test, err[1], str(subtest))

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        super().addSkip(test, reason)
        self.recorder.note(test, text=reason)

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        super().addUnexpectedSuccess(test)
        self.recorder.note(test, AssertionError("it passed, and is marked as an expected failure"))

    def printErrors(self) -> None:
        """Each result has its own traceback."""


def why_never_run(test: object) -> str:
    """unittest calls a generator or a coroutine method, which runs none of it, and counts a pass."""
    method = getattr(test, getattr(test, "_testMethodName", ""), None)
    if inspect.isgeneratorfunction(method) or inspect.isasyncgenfunction(method):
        return "it is a generator; use self.subTest() in place of yield"
    if inspect.iscoroutinefunction(method) and not isinstance(test, unittest.IsolatedAsyncioTestCase):
        return "it is async; derive its class from unittest.IsolatedAsyncioTestCase"
    return ""


def cases_in(module: ModuleType) -> list[unittest.TestCase]:
    def flat(suite: Any) -> Iterator[unittest.TestCase]:
        for test in suite:
            yield from flat(test) if isinstance(test, unittest.TestSuite) else [test]

    found = flat(unittest.defaultTestLoader.loadTestsFromModule(module))
    # `from unittest import *` brings a FunctionTestCase, which older Pythons take for a test.
    return [test for test in found if not isinstance(getattr(test, "_testFunc", None), str)]


class PlainTests:
    """Functions and classes written for pytest, which running the file only defines."""

    def __init__(self, tree: ast.Module) -> None:
        nodes = list(ast.walk(tree))
        self._mentioned = {node.id for node in nodes if isinstance(node, ast.Name)}
        self._called: set[tuple[str, str]] = set()
        # Tracing slows a script, so only one that may have such tests is traced.
        self._is_wanted = any(str(getattr(node, "name", "")).startswith(("test_", "Test", "*")) for node in nodes)

    def watch(self) -> None:
        def on_call(frame: FrameType, event: str, argument: object) -> None:
            if frame.f_code.co_name.startswith("test"):
                self._called.add((frame.f_code.co_filename, frame.f_code.co_qualname))

        if self._is_wanted and sys.gettrace() is None:
            sys.settrace(on_call)
        else:
            self._is_wanted = False

    def never_called(self, module: ModuleType) -> Iterator[tuple[str, int]]:
        """Each one's name and line. One that the script mentions is a helper that it may call or not."""
        if not self._is_wanted:
            return
        sys.settrace(None)
        found = {name: value for name, value in vars(module).items() if name not in self._mentioned}
        functions = {name: value for name, value in found.items() if name.startswith("test_")}
        for name, value in found.items():
            if name.startswith("Test") and isinstance(value, type) and not issubclass(value, unittest.TestCase):
                functions |= {f"{name}.{key}": each for key, each in vars(value).items() if key.startswith("test")}
        for name, function in functions.items():
            if inspect.isfunction(function := inspect.unwrap(function)):
                code = function.__code__
                if (code.co_filename, code.co_qualname) not in self._called:
                    yield name, code.co_firstlineno if code.co_filename == module.__file__ else 1
