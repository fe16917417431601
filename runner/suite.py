"""A person's test suite on each Blender. Where a test ends its worker, another goes on with the rest."""

import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path

from ..core.errors import UsageError
from ..core.launch import Blender
from ..core.results import Result, Status
from ..core.settings import LONGEST_TIMEOUT
from .packages import advice_for
from .pool import Pool, Ticket
from .protocol import Job, Reply
from .steps import StepReader

SESSION = "the test session"  # The result for what went wrong outside any test.
# A line of the stack that a crash prints, where it is not the test's own.
_FRAMEWORK_FRAME = re.compile(r'^  File ".*[/\\](_pytest|pluggy|unittest|worker)[/\\].*\n', re.MULTILINE)
REFUSED = "pytest refused its arguments: "


@dataclass(frozen=True)
class Suite:
    """`folder` is where it runs, `limit` the seconds for one test, and `arguments` are pytest's."""

    paths: list[str]
    folder: str
    limit: float
    arguments: list[str] = field(default_factory=list)
    addon: str | None = None
    repository: str = "user_default"


def run(
    pool: Pool,
    suite: Suite,
    blenders: Sequence[tuple[Blender, Path | None]],
    on_result: Callable[[int, Result], object],
) -> None:
    """Each Blender comes with the folder that holds pytest for its Python. Without one, unittest runs the suite."""
    runs = [_Run(pool, suite, *each, partial(on_result, index)) for index, each in enumerate(blenders)]

    def read() -> None:
        for each in runs:
            each.read()

    while waiting := [each.ticket for each in runs if not each.ticket.settled]:
        pool.wait(waiting, read)


class _Run:
    def __init__(
        self, pool: Pool, suite: Suite, blender: Blender, packages: Path | None, on_result: Callable[[Result], object]
    ) -> None:
        self._pool, self._suite, self._blender, self._packages = pool, suite, blender, packages
        self._on_result = on_result
        self._done: dict[str, Status] = {}
        self.ticket = self._start()

    def read(self) -> None:
        for result in self._steps.read():
            self._add(result)

    def _add(self, result: Result) -> None:
        self._done[result.witness] = result.status
        result.message += advice_for(result.message)
        self._on_result(result)

    def _start(self) -> Ticket:
        self._steps = StepReader(self._pool.new_folder("steps") / "steps.jsonl")
        arguments = {
            "suite": asdict(self._suite),
            "packages": self._packages and str(self._packages),
            "done": self._done,
            "steps_file": str(self._steps.path),
        }
        # The worker times each test itself.
        return self._pool.submit(self._blender, Job("suite", arguments, LONGEST_TIMEOUT, isolated=True), self._ended)

    def _ended(self, reply: Reply) -> None:
        self.read()
        if reply.status is Status.PASS:
            return
        if reply.status is Status.ERROR and reply.message.startswith(REFUSED):
            raise UsageError(reply.message + advice_for(reply.message))
        in_hand = self._steps.unfinished
        result = in_hand or Result(SESSION, path=self._suite.folder, line=1)
        result.status, result.message, result.traceback = reply.status, reply.message, reply.traceback
        result.log = _FRAMEWORK_FRAME.sub("", reply.log) if reply.status is not Status.SKIP else ""
        if reply.status is Status.CRASH and re.search(r"Timeout \(\d+:\d+:\d+", reply.log):
            result.status, result.message = Status.TIMEOUT, f"no result after {self._suite.limit:g} s"
        goes_on = in_hand is not None and result.witness not in self._done
        self._add(result)
        if goes_on:
            self.ticket = self._start()
