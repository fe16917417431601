"""The server's end of the mailbox: the Blenders whose link is on, and asking one of them."""

import contextlib
import os
import shutil
import time
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anyio
import psutil

from ..core.versions import Version
from ..link import mailbox
from ..link.mailbox import RefusalError
from .answers import Answer

_POLL_SECONDS = 0.003
_TO_TAKE = 10.0  # Seconds, after which a request that is still waiting is withdrawn.
_TO_ANSWER = 60.0  # Beyond the code's own timeout, for undo steps and the recovery copy of a large file.
_SILENT_TOO_LONG = 600.0


@dataclass
class LiveBlender:
    box: Path
    facts: dict[str, Any]

    @property
    def name(self) -> str:
        return self.box.name

    @property
    def version(self) -> Version:
        return Version(self.facts["version"])

    @property
    def token(self) -> str:
        return str(self.facts["token"])

    def label(self) -> Answer:
        return {
            "where": "live",
            "blender": self.name,
            "version": str(self.version),
            "link": self.facts["level"],
        }

    def is_visible(self) -> bool:
        """Whether its process can be seen from here. Across Flatpak or WSL, its number means another or none."""
        with contextlib.suppress(psutil.Error, OSError):
            process = psutil.Process(self.facts["pid"])
            is_older = process.create_time() < self.box.stat().st_mtime + 2
            is_blender = "blender" in process.exe().lower() or process.exe() == self.facts.get("program")
            return is_older and is_blender and process.status() != psutil.STATUS_ZOMBIE
        return False

    def silence(self) -> float:
        try:
            return time.time() - (self.box / mailbox.HEARTBEAT).stat().st_mtime
        except OSError:
            return float("inf")

    async def ask(self, tool: str, arguments: dict[str, Any], into: Path | None = None) -> Answer:
        """`into` takes the copy that goes with the answer."""
        if self.facts.get("protocol") != mailbox.PROTOCOL:
            raise RefusalError("That Blender has the link of another Witness: run `witness link install` again.")
        request = self.box / f"{time.time_ns()}-{uuid.uuid4().hex}.request"
        expires = time.time() + _TO_TAKE
        mailbox.send(request, {"tool": tool, "arguments": arguments, "token": self.token, "expires": expires})
        try:
            answer = await self._reply(request, expires, expires + arguments.get("timeout", 0) + _TO_ANSWER)
        except BaseException:
            if not _withdraw(request):
                with contextlib.suppress(OSError):
                    request.with_suffix(".cancel").touch()
            raise
        request.with_suffix(".reply").unlink(missing_ok=True)
        self.facts["token"] = answer.pop("token", self.token)  # A file may have been opened while the request waited.
        if into and "error" not in answer:
            mailbox.move_copy(request, into)
        return answer

    async def _reply(self, request: Path, expires: float, give_up: float) -> Answer:
        was_visible, turns = self.is_visible(), 0
        while (answer := mailbox.read(request.with_suffix(".reply"))) is None:
            turns += 1
            if turns % 30 == 0 and (not self.box.exists() or (was_visible and not self.is_visible())):
                if _withdraw(request) or not request.with_suffix(".taken").exists():
                    raise RefusalError("Blender was closed, or its link was stopped, before it answered.")
                recovery = self.box.parent / "recovery"
                raise RefusalError(
                    f"Blender crashed or was ended during the request. Recovery copies are in {recovery}."
                )
            if time.time() > expires and _withdraw(request):
                raise RefusalError("Blender is busy and did not take the request, which is withdrawn and will not run.")
            if time.time() > give_up:
                raise RefusalError(
                    "Blender is in a call that cannot be stopped. When that returns, the run is rolled back."
                )
            await anyio.sleep(_POLL_SECONDS)
        return answer


def linked_blenders(folder: Path) -> list[LiveBlender]:
    """One that has gone silent is busy if its process is there, and otherwise gone."""
    if not folder.exists():
        return []
    mailbox.require_private(folder)
    found = []
    for box in sorted(folder.glob("blender-*")):
        facts = mailbox.read(box / mailbox.HEARTBEAT) or {}
        if {"pid", "version", "token", "level"} <= facts.keys():
            blender = LiveBlender(box, facts)
            if blender.is_visible() or (blender.silence() < 3 * mailbox.HEARTBEAT_SECONDS and not _has_ended(blender)):
                found.append(blender)
            elif blender.silence() > _SILENT_TOO_LONG and _has_ended(blender):
                shutil.rmtree(box, ignore_errors=True)
    return found


def _has_ended(blender: LiveBlender) -> bool:
    """Its program is on this system, so its process would be seen."""
    return os.path.isfile(blender.facts.get("program", "")) and not blender.is_visible()


def _withdraw(request: Path) -> bool:
    """False if Blender has taken it."""
    try:
        request.unlink()
    except OSError:
        return False
    return True
