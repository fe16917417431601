"""Run a person's test suite, but for the tests that an earlier worker has done."""

import os
import site
import sys
from pathlib import Path
from typing import Any

import bpy

from ...runner.steps import StepWriter
from ...runner.suite import Suite
from .. import addons
from ..suites import by_unittest
from ..suites.files import source_folders
from ..suites.progress import Progress


def run(suite: dict[str, Any], packages: str | None, done: dict[str, str], steps_file: str) -> None:
    wanted = Suite(**suite)
    progress = Progress(StepWriter(steps_file), wanted.limit, done)
    sys.dont_write_bytecode = True
    if packages:
        site.addsitedir(packages)  # A project's folder is there as a .pth file.
    if wanted.addon:
        addons.install_and_enable(Path(wanted.addon), wanted.repository)
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    scratch = Path.cwd()
    # As `python -m pytest` has it.
    os.chdir(wanted.folder)
    sys.path.insert(0, wanted.folder)
    sys.path += map(str, source_folders(wanted.paths))  # Last, so that what `--with` installed is what is tested.
    sys.argv = sys.argv[:1]
    if packages:
        from ..suites import by_pytest

        by_pytest.run(wanted, progress, scratch)
    else:
        by_unittest.run(wanted, progress)
