"""The runner's end of one worker: start it, hand it a job, and notice a reply, a crash or a timeout."""

import contextlib
import json
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..core.launch import Blender
from ..core.paths import PACKAGE_ROOT
from ..core.results import Status
from . import environment
from .janitor import remove_folder
from .protocol import CONFINED_TO, HARMLESS, JOB_FILE, LOG_FILE, REPLIES_FILE, Job, Reply
from .workspace import Workspace

_LAUNCHER = Path(__file__).with_name("confine.py")
_START_TIMEOUT = 120.0
_LOG_KEPT = 32 * 1024
_LOG_ON_DISK = 8 * 1024 * 1024


class WorkerProcess:
    def __init__(
        self, blender: Blender, workspace: Workspace, display: Mapping[str, str], confined: bool, bare: bool
    ) -> None:
        self.blender = blender
        self._confined = confined
        self._unconfined = ""
        self.job: Job | None = None
        self.reusable = True
        self._used = False
        self._addon: str | None = None
        self._ready = False
        self._since = time.monotonic()
        self._workspace = workspace
        self._folder = workspace.new_folder("worker")
        self._log = _LogTail(self._folder / LOG_FILE)
        self._replies_read = 0
        (self._folder / REPLIES_FILE).touch()
        command = blender.command(PACKAGE_ROOT / "__main__.py", "--worker", str(self._folder), *["--bare"] * bare)
        variables = environment.of_worker(self._folder) | dict(display)
        if confined:
            if not blender.is_python:  # Only so does an executable heed PYTHONHASHSEED. It is to heed no other.
                command.insert(1, "--python-use-system-env")
                variables = {name: value for name, value in variables.items() if not name.startswith("PYTHON")}
                variables["PYTHONNOUSERSITE"] = "1"
            variables["PYTHONHASHSEED"] = "0"  # A set has the same order in every run.
            command = [sys.executable, "-I", "-S", str(_LAUNCHER), str(workspace.folder), *command]
            variables |= environment.with_home_in(self._folder) | {CONFINED_TO: str(workspace.folder)}
        with open(self._folder / LOG_FILE, "ab") as output:
            self._process = workspace.start(
                command,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=subprocess.STDOUT,
                bufsize=0,
                cwd=self._folder,
                env=variables,
            )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def can_take(self, blender: Blender, job: Job) -> bool:
        is_clean_enough = not self._used or (self._addon == job.addon and not job.isolated)
        return self.job is None and (self.blender, self._confined) == (blender, job.confined) and is_clean_enough

    def submit(self, job: Job) -> None:
        self.job = job
        if job.kind not in HARMLESS:
            self._used, self._addon = True, job.addon
        if self._ready:
            self._since = time.monotonic()
        (self._folder / JOB_FILE).write_text(json.dumps(asdict(job)), "utf-8")
        assert self._process.stdin is not None
        with contextlib.suppress(OSError):  # A dead worker is reported by `poll`.
            self._process.stdin.write(b"\n")

    def poll(self) -> Reply | None:
        """The reply to the job in hand, once there is one. Never blocks."""
        if self.job is None:
            return None
        alive = self.alive  # Asked first: a worker may reply and then die.
        self._log.read()
        for message in self._new_messages():
            if message.get("ready"):
                self._ready, self._since, self._unconfined = True, time.monotonic(), message["unconfined"]
                self._log.take()
                continue
            self.reusable = message.pop("reusable") and not self.job.isolated
            return self._finish(Reply(**{**message, "status": Status(message["status"])}))

        if alive and time.monotonic() - self._since < (self.job.timeout if self._ready else _START_TIMEOUT):
            return None
        self.reusable = False
        if not self._ready:
            return self._finish(Reply(Status.ERROR, message=self._why_it_did_not_start(alive)))
        if alive:
            return self._finish(Reply(Status.TIMEOUT, message=f"no result after {self.job.timeout:g} s"))
        return self._finish(Reply(Status.CRASH, message=f"Blender {_how_it_ended(self._process.returncode)}"))

    def stop(self) -> None:
        # Killed, not asked: it holds nothing worth saving, and a wheel can hang as it exits.
        self._workspace.stop(self._process)
        assert self._process.stdin is not None
        self._process.stdin.close()
        remove_folder(str(self._folder))

    def _finish(self, reply: Reply) -> Reply:
        self.job = None
        reply.seconds = round(time.monotonic() - self._since, 4)
        reply.log, reply.unconfined = self._log.take(), self._unconfined
        return reply

    def _new_messages(self) -> list[dict[str, Any]]:
        with open(self._folder / REPLIES_FILE, "rb") as replies:
            replies.seek(self._replies_read)
            whole_lines = replies.read().rpartition(b"\n")[0]
        if not whole_lines:
            return []
        self._replies_read += len(whole_lines) + 1
        return [json.loads(line) for line in whole_lines.split(b"\n")]

    def _why_it_did_not_start(self, alive: bool) -> str:
        if alive:
            return f"{self.blender} did not start within {_START_TIMEOUT:g} s"
        lines = [line.strip() for line in self._log.text().splitlines() if line.strip()]
        telling = [line for line in lines if "error" in line.lower() or line.startswith("witness:")] or lines
        cause = telling[-1].removeprefix("witness: ") if telling else f"it {_how_it_ended(self._process.returncode)}"
        if "No module named 'bpy'" in cause and not self.blender.version:
            return f"{self.blender} is a Python without bpy; name a version, such as --blender 5.2, to fetch one"
        if "cannot open shared object file" in cause:
            cause += f"; on Debian or Ubuntu: sudo apt-get install {_system_libraries()}"
        return f"{self.blender} did not start as a Blender: {cause}{advice_on_damage(self.blender)}"


def advice_on_damage(blender: Blender) -> str:
    """For the end of a message about a Blender that does not start. Only a cached wheel has a `version`."""
    folder = blender.program.parent.parent
    return f". If the cached copy is damaged, delete {folder} to have it fetched again" if blender.version else ""


def _system_libraries() -> str:
    return " ".join(Path(__file__).with_name("system-libraries.txt").read_text("utf-8").split())


class _LogTail:
    """The end of what a worker printed. Memory and disk stay bounded however much that is."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._position = 0
        self._tail = b""
        self._dropped = 0

    def read(self) -> None:
        size = self._path.stat().st_size
        if size <= self._position:
            return
        start = max(self._position, size - _LOG_KEPT)
        with open(self._path, "r+b") as log:
            log.seek(start)
            text = self._tail + log.read(size - start)
            self._dropped += start - self._position + max(0, len(text) - _LOG_KEPT)
            self._tail, self._position = text[-_LOG_KEPT:], size
            if size > _LOG_ON_DISK:
                log.truncate(0)
                self._position = 0

    def text(self) -> str:
        return ("[earlier output dropped]\n" if self._dropped else "") + self._tail.decode("utf-8", "replace")

    def take(self) -> str:
        self.read()
        text, self._tail, self._dropped = self.text(), b"", 0
        return text


def _how_it_ended(code: int) -> str:
    if code < 0:
        with contextlib.suppress(ValueError):
            return f"was ended by {signal.Signals(-code).name}"
    return f"exited with code {code:#x}" if code > 255 else f"exited with code {code}"
