"""Run a command of Witness for the sidebar, which cannot wait for one."""

import contextlib
import io
import json
import os
import tempfile
from pathlib import Path
from typing import Any

from ...cli.main import main


def run(arguments: list[str], folder: str, has_report: bool) -> dict[str, Any]:
    os.chdir(folder)
    report, errors = Path(tempfile.mkdtemp(), "report.json"), io.StringIO()
    with contextlib.redirect_stderr(errors):
        code = main([*arguments, *(["--json", str(report)] if has_report else [])], ["witness"])
    written = json.loads(report.read_bytes()) if report.exists() else None
    return {"code": code, "report": written, "said": errors.getvalue().strip().removeprefix("witness: ")[-1000:]}
