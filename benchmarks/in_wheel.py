"""Starts a benchmark that needs `bpy` again, in the Python of a wheel."""

import os
import subprocess
import sys
from collections.abc import Callable
from typing import NoReturn

from ..core.paths import PACKAGE_ROOT
from ..core.versions import DEFAULT_RELEASE

_START = """import runpy, sys
runpy.run_path(sys.argv.pop(1))["load_package"]()
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""


def run(measure: Callable[..., int], shown: tuple[str, ...] = ()) -> NoReturn:
    """The first argument is the version, and `measure` gets the rest. `shown` keeps only lines that start so."""
    if sys.argv[1:2] == ["--here"]:
        code = measure(*sys.argv[2:])
        sys.stdout.flush()
        os._exit(code)  # A wheel can hang as the interpreter exits.
    from ..runner import blenders

    python = blenders.resolve(sys.argv[1:2] or [str(DEFAULT_RELEASE)])[0].program
    command = [str(python), "-P", "-c", _START, str(PACKAGE_ROOT / "__main__.py"), sys.argv[0], "--here", *sys.argv[2:]]
    done = subprocess.run(command, stdout=subprocess.PIPE if shown else None, text=True, check=False)
    if shown:
        print(*(line for line in done.stdout.splitlines() if line.startswith(shown)), sep="\n")
    sys.exit(done.returncode)
