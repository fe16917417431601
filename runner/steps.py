"""A job of several steps, each with a result of its own. They go through a file, so that a crash loses none."""

import json
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from ..core.launch import Blender
from ..core.results import Result, Status
from .pool import Pool, Ticket
from .protocol import Job, Reply


class StepWriter:
    """The worker's end."""

    def __init__(self, path: str) -> None:
        self._path = path

    @contextmanager
    def step(self, result: Result) -> Iterator[Result]:
        """The result is written as the block leaves it."""
        started = time.perf_counter()
        self.begin(result)
        yield result
        result.seconds = round(time.perf_counter() - started, 4)
        self.end(result)

    def begin(self, result: Result) -> None:
        self._write(result, finished=False)

    def end(self, result: Result) -> None:
        self._write(result, finished=True)

    def withdraw(self) -> None:
        """The step in hand needs no result."""
        self._write(None, finished=False)

    def _write(self, result: Result | None, finished: bool) -> None:
        # Not through `open`, which a person's test may have mocked.
        file = os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        os.write(file, json.dumps({"finished": finished, "result": result and asdict(result)}).encode() + b"\n")
        os.close(file)


class StepReader:
    """The runner's end. `unfinished` is the step in hand."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.unfinished: Result | None = None
        self._position = 0

    def read(self) -> list[Result]:
        """The steps that have ended since the last call."""
        if not self.path.exists():
            return []
        with open(self.path, "rb") as file:
            file.seek(self._position)
            lines = file.read().split(b"\n")[:-1]
        self._position += sum(len(line) + 1 for line in lines)
        finished = []
        for entry in map(json.loads, lines):
            result = entry["result"] and Result.from_json(entry["result"])
            finished += [result] if entry["finished"] else []
            self.unfinished = None if entry["finished"] else result
        return finished


def run_steps(
    pool: Pool,
    blenders: Sequence[Blender],
    job: Job,
    subject: Path,
    keep_logs: bool,
    on_results: Callable[[int, list[Result]], object],
) -> list[Reply]:
    """Run a job on each Blender, in a process of its own. `on_results` gets the Blender's index and its steps."""

    def submit(index: int) -> Ticket:
        file = pool.new_folder("steps") / "steps.jsonl"
        whole = Result(subject.name, path=str(subject), line=1)
        own = replace(job, arguments={**job.arguments, "steps_file": str(file)}, isolated=True)
        return pool.submit(blenders[index], own, lambda reply: on_results(index, _read(file, reply, whole, keep_logs)))

    tickets = [submit(index) for index in range(len(blenders))]
    pool.wait(tickets)
    return [ticket.reply for ticket in tickets if ticket.reply]


def _read(path: Path, reply: Reply, whole: Result, keep_logs: bool) -> list[Result]:
    """The finished steps. If the job did not finish, the step in hand is blamed, or else `whole`."""
    reader = StepReader(path)
    results = reader.read()
    if reply.status is not Status.PASS:
        blamed = reader.unfinished or whole
        blamed.status, blamed.message, blamed.traceback = reply.status, reply.message, reply.traceback
        blamed.seconds = round(max(reply.seconds - sum(each.seconds for each in results), 0), 4)
        results.append(blamed)
    # There is one log for all the steps: it goes with the last that went wrong.
    wrong = [result for result in results if result.status not in (Status.PASS, Status.SKIP)]
    for result in (wrong or (results if keep_logs else []))[-1:]:
        result.log = reply.log
    return results
