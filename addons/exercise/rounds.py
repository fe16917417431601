"""Keeping a worker at the cases of each Blender until all are done, however many workers that takes."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ...core.launch import Blender
from ...core.results import Status
from ...core.settings import LONGEST_TIMEOUT
from ...runner.pool import Pool, Ticket
from ...runner.protocol import Job, Reply
from ..source import AddonSource
from .cases import Case, Outcome
from .differences import to_repeat
from .journal import Journal
from .plan import Plan

_MOST_WORKERS = 60


@dataclass
class Column:
    """One Blender's share. `repeated` are the cases that a fresh worker ran, to confirm a difference.

    `broken` is the reply of a worker that could not go on.
    """

    blender: Blender
    title: str
    has_gpu: bool | None = None  # Whether the life cycle started `gpu`, if that is known.
    outcomes: dict[Case, Outcome] = field(default_factory=dict)
    repeated: dict[Case, Outcome] = field(default_factory=dict)
    broken: Reply | None = None


def exercise(pool: Pool, source: AddonSource, plan: Plan, columns: Sequence[Column]) -> None:
    """Fill the columns. Where they differ, those cases are run again on each, since one case can upset the next."""
    for column, outcomes in zip(columns, _round(pool, source, plan, columns, None), strict=True):
        column.outcomes = outcomes
    whole = [column for column in columns if not column.broken]
    if len(whole) > 1 and (cases := to_repeat([column.outcomes for column in whole])):
        for column, outcomes in zip(whole, _round(pool, source, plan, whole, cases), strict=True):
            column.repeated = outcomes


def _round(
    pool: Pool, source: AddonSource, plan: Plan, columns: Sequence[Column], cases: list[Case] | None
) -> list[dict[Case, Outcome]]:
    tickets: list[Ticket] = []

    def start(column: Column, folder: Path, workers: int) -> None:
        def on_reply(reply: Reply) -> None:
            journal = Journal(folder)
            died_in_a_case = reply.status is Status.CRASH and journal.unfinished is not None
            if died_in_a_case:
                journal.blame(reply.message, plan.limit)
            if not (died_in_a_case or (reply.status is Status.PASS and reply.data == "more")):
                column.broken = None if reply.status is Status.PASS else reply
            elif workers < _MOST_WORKERS:
                start(column, folder, workers + 1)
            else:
                column.broken = Reply(Status.ERROR, message=f"gave up after {workers} crashes and hangs")

        arguments = {"path": str(source.path), "folder": str(folder), "plan": asdict(plan), "has_gpu": column.has_gpu}
        keys = None if cases is None else [case.key for case in cases]
        # The worker times each case itself.
        job = Job("exercise", {**arguments, "cases": keys}, LONGEST_TIMEOUT, isolated=True, confined=True)
        tickets.append(pool.submit(column.blender, job, on_reply))

    folders = [pool.new_folder("exercise") for _ in columns]
    for column, folder in zip(columns, folders, strict=True):
        start(column, folder, 1)
    while not all(ticket.settled for ticket in tickets):
        pool.wait(tickets)
    return [Journal(folder).outcomes for folder in folders]
