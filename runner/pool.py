"""A queue of jobs and the warm workers that take them. It moves only when polled."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ..core.errors import UsageError
from ..core.launch import Blender
from ..core.results import Status
from ..core.versions import Version
from .display import Display
from .protocol import HARMLESS, Job, Reply
from .worker_process import WorkerProcess, advice_on_damage
from .workspace import Workspace

_POLL_SECONDS = 0.003


def default_size() -> int:
    """A worker for each core, up to four: Blender has threads of its own, and each worker takes memory."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, 4)


@dataclass(eq=False)
class Ticket:
    """A job's place in the pool. It is `settled` once it has a reply or was cancelled."""

    blender: Blender
    job: Job
    on_reply: Callable[[Reply], object] | None = None
    worker: WorkerProcess | None = None
    reply: Reply | None = None
    settled: bool = False


class Pool:
    """Starts nothing until the first job. `interrupted` is asked while waiting, and raises KeyboardInterrupt.

    The workers of a `bare` one start sooner, and can install no add-on.
    """

    def __init__(self, size: int = 0, interrupted: Callable[[], bool] = lambda: False, bare: bool = False) -> None:
        self._bare = bare
        self.size = size or default_size()
        self.unconfined: list[str] = []  # What the replies said of that, for a report's notes.
        self._interrupted = interrupted
        self._workspace: Workspace | None = None
        self._display: Display | None = None
        self._workers: list[WorkerProcess] = []
        self._queue: list[Ticket] = []
        self._running: list[Ticket] = []
        self._versions: dict[Blender, Version] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def busy(self) -> bool:
        return bool(self._queue or self._running)

    def new_folder(self, purpose: str) -> Path:
        """A folder for what jobs hand back. It lasts until the pool is closed."""
        return self._opened().new_folder(purpose)

    def submit(
        self, blender: Blender, job: Job, on_reply: Callable[[Reply], object] | None = None, first: bool = False
    ) -> Ticket:
        ticket = Ticket(blender, job, on_reply)
        self._queue.insert(0 if first else len(self._queue), ticket)
        return ticket

    def poll(self) -> None:
        """Collect replies and start what can start. Never waits for a worker."""
        for ticket in list(self._running):
            assert ticket.worker is not None
            if (reply := ticket.worker.poll()) is not None:
                self._running.remove(ticket)
                if not ticket.worker.reusable:
                    self._retire(ticket.worker)
                elif ticket.job.kind not in HARMLESS:
                    self._retire_if_done_with(ticket.blender)
                self._settle(ticket, reply)
        while self._queue and len(self._running) < self.size:
            self._start(self._queue.pop(0))

    def wait(self, tickets: Iterable[Ticket], meanwhile: Callable[[], object] = lambda: None) -> None:
        pending = list(tickets)
        while True:
            self.poll()
            meanwhile()
            while pending and pending[-1].settled:
                pending.pop()
            if not pending:
                return
            if self._interrupted():
                raise KeyboardInterrupt
            time.sleep(_POLL_SECONDS)

    def call(self, blender: Blender, job: Job) -> Reply:
        """Run one job ahead of the queue and wait for it."""
        ticket = self.submit(blender, job, first=True)
        self.wait([ticket])
        assert ticket.reply is not None
        return ticket.reply

    def versions(self, blenders: Sequence[Blender], confined: bool = False) -> list[Version]:
        """Start each Blender and return its version, or raise a UsageError for one that does not start.

        With `confined`, the workers that this starts can go on to take such jobs.
        """
        hello = Job("hello", confined=confined)
        tickets = [self.submit(each, hello) for each in dict.fromkeys(blenders) if each not in self._versions]
        self.wait(tickets)
        for ticket in tickets:
            assert ticket.reply is not None
            if ticket.reply.status is not Status.PASS:
                raise UsageError(ticket.reply.message)
            version = Version(ticket.reply.data)
            if version[: len(ticket.blender.version)] != ticket.blender.version:
                raise UsageError(
                    f"the cached Blender {ticket.blender.version} is in fact {version}: "
                    f"delete {ticket.blender.program.parent.parent} to have it fetched again"
                )
            self._versions[ticket.blender] = version
        return [self._versions[blender] for blender in blenders]

    def cancel(self, tickets: Iterable[Ticket]) -> None:
        for ticket in tickets:
            if ticket in self._running:
                assert ticket.worker is not None
                self._running.remove(ticket)
                self._retire(ticket.worker)
            ticket.settled = True
        self._queue = [ticket for ticket in self._queue if not ticket.settled]

    def close(self) -> None:
        """Cancel every job, end every worker and remove the folder. The pool can be used again."""
        self.cancel(self._running + self._queue)
        for worker in list(self._workers):
            self._retire(worker)
        if self._display:
            self._display.close()
            self._display = None
        if self._workspace:
            self._workspace.close()
            self._workspace = None

    def _opened(self) -> Workspace:
        self._workspace = self._workspace or Workspace()
        return self._workspace

    def _start(self, ticket: Ticket) -> None:
        idle = [worker for worker in self._workers if worker.job is None and worker.blender == ticket.blender]
        worker = next((each for each in idle if each.alive and each.can_take(ticket.blender, ticket.job)), None)
        if worker is None:
            for unfit in idle:
                self._retire(unfit)
            if ticket.blender.has_window and self._display is None:
                self._display = Display(self._opened())
            try:
                display = self._display.environment if self._display else {}
                worker = WorkerProcess(ticket.blender, self._opened(), display, ticket.job.confined, self._bare)
            except OSError as error:
                message = f"cannot start {ticket.blender}: {error.strerror}{advice_on_damage(ticket.blender)}"
                self._settle(ticket, Reply(Status.ERROR, message=message))
                return
            self._workers.append(worker)
        ticket.worker = worker
        worker.submit(ticket.job)
        self._running.append(ticket)

    def _settle(self, ticket: Ticket, reply: Reply) -> None:
        ticket.reply, ticket.settled = reply, True
        if reply.unconfined and reply.unconfined not in self.unconfined:
            self.unconfined.append(reply.unconfined)
        if ticket.on_reply:
            ticket.on_reply(reply)

    def _retire_if_done_with(self, blender: Blender) -> None:
        """Give the memory back when the queue has moved on to other Blenders."""
        if self._queue and all(ticket.blender != blender for ticket in self._queue):
            for worker in [each for each in self._workers if each.job is None and each.blender == blender]:
                self._retire(worker)

    def _retire(self, worker: WorkerProcess) -> None:
        self._workers.remove(worker)
        worker.stop()
