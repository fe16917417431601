"""Run a command of Witness for the sidebar, which cannot wait for one."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

from ...cli.invocation import Invocation
from ...cli.main import dispatch


def run(arguments: list[str], folder: str, blender: str = "", timeout: float = 0) -> Any:
    """One that runs on a `blender` returns its JSON report. Bad input is the job's error."""
    os.chdir(folder)
    report = Path(tempfile.mkdtemp(), "report.json")
    options = ["--blender", blender, "--timeout", f"{timeout:g}", "--json", str(report)] if blender else []
    dispatch([*arguments, *options], Invocation(["witness"]))
    return json.loads(report.read_bytes()) if blender else None
