"""The server's own Blenders: one that keeps its scene between calls, and a fresh one for each rehearsal."""

import os
import uuid
from pathlib import Path
from typing import Any

import anyio

from ..core.launch import Blender
from ..core.results import Status
from ..core.versions import Version
from ..link.mailbox import RefusalError, move_copy
from ..runner import blenders
from ..runner.pool import Pool
from ..runner.protocol import Job, Reply
from .answers import Answer

_POLL_SECONDS = 0.003
_GRACE = 15.0  # Seconds beyond the code's own timeout, after which the worker is killed.
_TO_ANSWER = 120.0
_LOST_IN_A_CRASH = (
    "whatever earlier runs registered, enabled or set in the preferences is gone",
    "any file that this call wrote stays",
)


class BackgroundBlender:
    """After each change it saves a copy, from which it comes back if it crashes or has to be killed."""

    name = token = "background"

    def __init__(self, spec: str) -> None:
        self._spec, self._pool, self._turn = spec, Pool(1), anyio.Lock()
        self.blender: Blender | None = None
        self.version = Version()

    def label(self) -> Answer:
        return {"where": "background", "version": str(self.version)}

    async def start(self) -> None:
        async with self._turn:
            if self.blender is None:
                blender = await resolved(self._spec)
                reply = await _call(self._pool, blender, Job("hello"))
                if reply.status is not Status.PASS:
                    raise RefusalError(reply.message)
                self.blender, self.version, self._folder = (
                    blender,
                    Version(reply.data),
                    self._pool.new_folder("scene"),
                )

    async def ask(self, tool: str, arguments: dict[str, Any], into: Path | None = None) -> Answer:
        assert self.blender is not None
        request = self._folder / f"{uuid.uuid4().hex}.request"
        given = {"tool": tool, "arguments": arguments, "request": str(request), "folder": os.getcwd()}
        async with self._turn:
            job = Job("scene", given, arguments.get("timeout", _TO_ANSWER) + _GRACE, keeps_file=True)
            reply = await _call(self._pool, self.blender, job, request.with_suffix(".cancel"))
        if reply.status is not Status.PASS:
            return {
                "error": f"The background Blender failed: {reply.message}. The next call finds its file as it was "
                "before this one, from a saved copy.",
                "put_back": False,
                "verified": False,
                "not_put_back": {"outside_the_file": list(_LOST_IN_A_CRASH)},
            }
        if into and "error" not in reply.data:
            move_copy(request, into)
        return dict(reply.data)

    def close(self) -> None:
        self._pool.close()


async def rehearse(pool: Pool, blender: Blender, copy: dict[str, str], code: str, timeout: float) -> Answer:
    given = {"copy": copy, "code": code, "timeout": timeout, "folder": os.getcwd()}
    reply = await _call(pool, blender, Job("rehearsal", given, timeout + 2 * _GRACE, isolated=True, confined=True))
    answer = dict(reply.data) if reply.status is Status.PASS else {"error": f"In the rehearsal, {reply.message}."}
    return answer | ({"warning": reply.unconfined} if reply.unconfined else {})


async def resolved(spec: str) -> Blender:
    """In a thread, since it may have to be fetched."""

    def resolve() -> Blender:
        return blenders.only_one(spec) if spec else blenders.resolve([])[0]

    return await anyio.to_thread.run_sync(resolve, abandon_on_cancel=True)


async def _call(pool: Pool, blender: Blender, job: Job, cancel_file: Path | None = None) -> Reply:
    """When cancelled, a job with a `cancel_file` gets a moment to put its scene back before it is killed."""
    ticket = pool.submit(blender, job)

    async def settle() -> None:
        pool.poll()
        while not ticket.settled:
            await anyio.sleep(_POLL_SECONDS)
            pool.poll()

    try:
        await settle()
    except anyio.get_cancelled_exc_class():
        if cancel_file:
            cancel_file.touch()
            with anyio.move_on_after(_GRACE / 5, shield=True):
                await settle()
        pool.cancel([ticket])
        raise
    assert ticket.reply is not None
    return ticket.reply
