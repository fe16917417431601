"""Running a suite's unittest cases where there is no pytest. They get the names that pytest gives them."""

import importlib
import os
import sys
import unittest
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from types import ModuleType

from ...core.discovery import project_files
from ...core.results import Result, Status
from ...runner.suite import Suite
from .. import desktop
from ..script_tests import Recorder, blame, cases_in
from .files import holds_cases
from .progress import Progress


def run(suite: Suite, progress: Progress) -> None:
    for path, chosen in _files(suite.paths or ["."]):
        name = Path(os.path.relpath(path, suite.folder)).as_posix()
        if name in progress.done or (module := _imported(path, name, progress)) is None:
            continue
        recorder = Recorder(path, progress, prefix=f"{name}::")
        wanted = f"{name}::{chosen}::" if chosen else ""
        cases = [each for each in cases_in(module) if f"{recorder.name_of(each)}::".startswith(wanted)]
        if chosen and not cases and f"{name}::{chosen}" not in progress.done:
            recorder.never_run(f"{name}::{chosen}", 1, "the file has no unittest case of that name")
        with desktop.in_viewport():
            recorder.run([each for each in cases if recorder.name_of(each) not in progress.done])
        # A setUpClass or setUpModule that fails or skips has a result of its own, which accounts for its tests.
        is_explained = any(each.witness.startswith(f"{name}::setUp") for each in recorder.results)
        for test in map(recorder.name_of, cases):
            if test not in progress.done and not is_explained:
                recorder.never_run(test, 1, "unittest stopped before it")
        for test, value in vars(module).items():
            code = getattr(value, "__code__", None)
            is_for_pytest = (code and test.startswith("test")) or (isinstance(value, type) and test.startswith("Test"))
            is_case = isinstance(value, type) and issubclass(value, unittest.TestCase)
            if is_for_pytest and not is_case and f"{name}::{test}" not in progress.done and not chosen:
                recorder.never_run(f"{name}::{test}", code.co_firstlineno if code else 1, "it needs pytest")


def _files(paths: list[str]) -> Iterator[tuple[Path, str]]:
    for given in paths:
        place, _, chosen = given.partition("::")
        path = Path(place).resolve()
        for each in project_files(path) if path.is_dir() else [path]:
            if each == path or fnmatch(each.name, "test_*.py") or fnmatch(each.name, "*_test.py") or holds_cases(each):
                yield each, chosen


def _imported(path: Path, name: str, progress: Progress) -> ModuleType | None:
    """From above its outermost package, so that relative imports work."""
    root = next(each for each in path.parents if not (each.name.isidentifier() and (each / "__init__.py").is_file()))
    sys.path.insert(0, str(root))
    result = Result(name, status=Status.PASS, path=str(path), line=1)
    progress.begin(result)
    try:
        module = importlib.import_module(".".join(path.relative_to(root).with_suffix("").parts))
        if Path(module.__file__ or "") != path:
            raise ImportError(f"another module is called {module.__name__} too: {module.__file__}")
    except unittest.SkipTest as reason:
        result.status, result.message = Status.SKIP, str(reason)
    except BaseException as error:
        blame(result, error)
        result.status = Status.ERROR
    else:
        progress.withdraw()
        return module
    progress.end(result)
    return None
