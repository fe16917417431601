"""Runs tests/in_blender inside one version's `bpy` wheel: pytest_in_blender.py VERSION [pytest arguments]."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import uv

from witness.core.versions import PYTHON_OF, Version
from witness.runner import blenders

ROOT = Path(__file__).resolve().parent.parent
# `os._exit`, since a wheel can hang as the interpreter exits.
START = """
import os, runpy, sys
runpy.run_path(sys.argv[1])["load_package"]()
import bpy, pytest
code = pytest.main(sys.argv[2:])
sys.stdout.flush()
os._exit(code)
"""


def main(version: str, *arguments: str) -> int:
    python = str(blenders.resolve([version])[0].program)
    # Beside the wheel and not in it, so that the cached Blender stays as a person would have it.
    tools = ROOT / ".venv" / "in-blender" / PYTHON_OF[Version(version).release]
    if not (tools / "hypothesis").exists():
        install = [uv.find_uv_bin(), "pip", "install", "--quiet", "--compile-bytecode", "--python", python]
        subprocess.run([*install, "--target", str(tools), "pytest", "hypothesis"], check=True)
    names_a_test = any(Path(word.partition("::")[0]).exists() for word in arguments)
    paths = [] if names_a_test else [str(ROOT / "tests" / "in_blender")]
    with tempfile.TemporaryDirectory(prefix="witness-profile-") as profile:
        environment = os.environ | {"PYTHONPATH": str(tools), "BLENDER_USER_RESOURCES": profile}
        command = [python, "-P", "-c", START, str(ROOT / "__main__.py"), "-p", "no:cacheprovider", *paths, *arguments]
        return subprocess.run(command, env=environment, timeout=1800, check=False).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
