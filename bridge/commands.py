"""A command of Witness as a process of its own, so that it reports progress and can be cancelled."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anyio
from mcp.server.mcpserver import Context

from ..core.errors import UsageError
from ..core.paths import PACKAGE_ROOT

_POLL_SECONDS = 0.03
_QUIET_SECONDS = 2.0
_TO_TIDY_UP = 5.0


@dataclass
class Ran:
    code: int
    report: dict[str, Any]
    output: bytes
    said: str  # On standard error.

    @property
    def remarks(self) -> dict[str, Any]:
        """A command that could not check all that it was given is a tool error."""
        return {"error": self.said or "nothing was checked"} if self.code == 2 else {}


def path_of(text: str) -> Path:
    """Absolute, so that it is never taken for an option."""
    if not text.strip() or "\0" in text:
        raise UsageError("a path is empty or holds a null character")
    return Path(os.path.abspath(os.path.expanduser(text)))


async def run_command(
    context: Context, name: str, operands: Sequence[str], options: Mapping[str, object], folder: Path | None = None
) -> Ran:
    """An option that is empty or false is left out, and a list repeats it."""
    words = [
        f"--{flag}" if value is True else f"--{flag}={value}"
        for flag, given in options.items()
        for value in (given if isinstance(given, list) else [given])
        if value
    ]
    with tempfile.TemporaryDirectory(prefix="witness-", ignore_cleanup_errors=True) as scratch:
        report, output, errors = (Path(scratch, each) for each in ("report.json", "output", "errors"))
        command = [sys.executable, "-u", str(PACKAGE_ROOT / "__main__.py"), name, *operands, *words, f"--json={report}"]
        with open(output, "wb") as out, open(errors, "wb") as err:
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out, stderr=err, cwd=folder)
        try:
            await _follow(context, process, output, name)
        finally:
            process.terminate()  # Its janitor ends its workers.
            with anyio.move_on_after(_TO_TIDY_UP, shield=True):
                while process.poll() is None:
                    await anyio.sleep(_POLL_SECONDS)
            process.kill()
        said = errors.read_bytes().decode("utf-8", "replace").strip().removeprefix("witness: ")
        if not report.exists():
            raise UsageError(said or f"witness {name} ended with {process.returncode}")
        return Ran(process.returncode, json.loads(report.read_bytes()), output.read_bytes(), said)


async def _follow(context: Context, process: "subprocess.Popen[bytes]", output: Path, name: str) -> None:
    """Each line that it prints is progress. So is time passing, which keeps a client from giving up."""
    steps, reported_at, message = 0, 0.0, f"witness {name}"
    with open(output, encoding="utf-8", errors="replace") as printed:
        while process.poll() is None:
            lines = [line for line in printed.read().splitlines() if line.strip()]
            if lines or anyio.current_time() - reported_at > _QUIET_SECONDS:
                steps, reported_at, message = steps + 1, anyio.current_time(), lines[-1][:200] if lines else message
                await context.report_progress(steps, message=message)
            await anyio.sleep(_POLL_SECONDS)
