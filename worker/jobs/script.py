"""Run a person's script as Blender would, or the unittest cases in it."""

import ast
import os
import sys
import time
import unittest
from pathlib import Path
from types import ModuleType

import bpy

from ...core.errors import shortened
from ...core.results import Result, Status
from ...runner.steps import StepWriter
from .. import desktop
from ..script_tests import PlainTests, Recorder, blame, cases_in


def run(path: str, arguments: list[str], folder: str, steps_file: str) -> None:
    script, steps = Path(path), StepWriter(steps_file)
    # As `blender --background --factory-startup --python SCRIPT -- ARGUMENTS`: the cube is there.
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    sys.argv = [path, "--background", "--python", path, "--", *arguments]
    sys.path.append(str(script.parent))
    sys.dont_write_bytecode = True
    os.chdir(folder)

    whole = Result(script.name, status=Status.PASS, path=path, line=1)
    started, recorder = time.perf_counter(), Recorder(script, steps)
    steps.begin(whole)
    try:
        with desktop.in_viewport():
            _run(script, recorder)
    except unittest.SkipTest as reason:
        whole.status, whole.message = Status.SKIP, shortened(str(reason))
    except BaseException as error:
        blame(whole, error)
    if whole.status is not Status.PASS or not recorder.results:
        whole.seconds = round(time.perf_counter() - started - sum(each.seconds for each in recorder.results), 4)
        steps.end(whole)


def _run(script: Path, recorder: Recorder) -> None:
    tree = ast.parse(script.read_bytes(), script)
    if len(tree.body) == (ast.get_docstring(tree) is not None):
        raise unittest.SkipTest("it holds no code")
    plain_tests, module = PlainTests(tree), None
    plain_tests.watch()
    if _has_test_cases(tree):
        module = _execute(script, script.stem if script.stem not in sys.modules else f"_{script.stem}", recorder)
    if module is None or not (recorder.results or cases_in(module)):
        module = _execute(script, "__main__", recorder)
    recorder.run_the_rest(module)
    for name, line in plain_tests.never_called(module):
        recorder.never_run(name, line, "nothing calls it, and of tests `try` runs only unittest's cases")
    if not recorder.results:
        for name, value in vars(module).items():
            if isinstance(value, type) and issubclass(value, unittest.TestCase) and value.__module__ == module.__name__:
                recorder.never_run(name, 1, "none of its methods has a name that starts with test")


def _has_test_cases(tree: ast.Module) -> bool:
    return any(
        "TestCase" in ast.unparse(base) or any(getattr(item, "name", "").startswith("test") for item in node.body)
        for node in ast.walk(tree)
        if isinstance(node, ast.ClassDef)
        for base in node.bases
    )


def _execute(script: Path, name: str, recorder: Recorder) -> ModuleType:
    """The module as it stands when it has ended or exited."""
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(script)
    recorder.install(module)
    try:
        exec(compile(script.read_bytes(), script, "exec", dont_inherit=True), vars(module))
    except SystemExit as leaving:
        # An exit for tests that failed says nothing that their results do not.
        explained = any(each.status not in (Status.PASS, Status.SKIP) for each in recorder.results)
        if leaving.code not in (0, None) and not explained:
            raise
    return module
