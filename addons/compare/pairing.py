"""Where two runs of a case differ: in how they ended, and in what they left, which a worker reads."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...core.results import Status
from ...core.settings import LONGEST_TIMEOUT
from ...runner.pool import Pool, Ticket
from ...runner.protocol import Job, Reply
from ..exercise.cases import Case, Cause, End, Fault, Kind, Outcome
from ..exercise.rounds import Round, Side
from .mismatch import Mismatch

OUTCOME = ("outcome",)  # The place of a mismatch in how a case ended.
_COMPLETE = (End.FINISHED, End.CANCELLED, End.REFUSED)
_WORDS = {
    End.FINISHED: "it finishes",
    End.CANCELLED: "it is cancelled",
    End.REFUSED: "it reports an error",
    End.POLL: "its poll says no",
    End.MISSING: "the add-on has none",
}
# These go by their function's name, which a refactoring may change with no harm.
_UNNAMED = (Kind.HANDLER, Kind.TIMER, Kind.DRAW_HANDLER, Kind.APPENDED, Kind.PREFERENCES)
_PAIRS_WORTH_A_WORKER = 300


@dataclass(eq=False)
class Pair:
    """A case of one round held to a case of another. `reader` is the side whose Blender opens both results.

    `is_compared` stays false where there was nothing to hold it to. `fault` is what it raised, and the other did not.
    """

    expected: tuple[Round, Case]
    got: tuple[Round, Case]
    reader: Side
    mismatches: list[Mismatch] = field(default_factory=list)
    is_compared: bool = False
    fault: Fault | None = None
    unread: str = ""

    @property
    def case(self) -> Case:
        return self.expected[1]

    @property
    def outcome(self) -> Outcome:
        return self.got[0].outcomes[self.got[1]]

    @property
    def has_run(self) -> bool:
        """A poll that says no on both sides is compared, but is no case to boast of."""
        return (
            self.is_compared
            and self.case.kind != Kind.SCENE
            and (self.outcome.end != End.POLL or bool(self.mismatches))
        )


def is_a_standard(outcome: Outcome) -> bool:
    """Whether another run of the case can be held to it in some way."""
    return outcome.end in (*_COMPLETE, End.POLL, End.RAISED)


def settle(pool: Pool, pairs: Sequence[Pair]) -> None:
    """Fill in the mismatches of each pair."""
    to_read: dict[Side, list[Pair]] = defaultdict(list)
    for pair in pairs:
        if _compare_outcomes(pair):
            to_read[pair.reader].append(pair)
    tickets: list[Ticket] = []

    def start(reader: Side, waiting: list[Pair]) -> None:
        def on_reply(reply: Reply) -> None:
            lines = answers.read_text("utf-8").split("\n")[:-1] if answers.exists() else []
            for pair, line in zip(waiting, lines, strict=False):
                pair.mismatches += (Mismatch(tuple(place), *rest) for place, *rest in json.loads(line))
                pair.is_compared = True
            if reply.status is not Status.PASS and (rest := waiting[len(lines) :]):
                # Where it had read none, it would fare no better with the next.
                for pair in rest[: 1 if lines else None]:
                    pair.unread = reply.message
                if lines and rest[1:]:
                    start(reader, rest[1:])

        answers = pool.new_folder("answers") / "answers.jsonl"
        arguments = {
            "addon": None if reader.is_script else str(reader.path),
            "has_gpu": reader.has_gpu,
            "pairs": [[str(_result(each.expected)), str(_result(each.got))] for each in waiting],
            "answers": str(answers),
        }
        job = Job("read_results", arguments, LONGEST_TIMEOUT, isolated=True, confined=True)
        tickets.append(pool.submit(reader.blender, job, on_reply))

    for reader, waiting in to_read.items():
        workers = max(1, min(pool.size // len(to_read), len(waiting) // _PAIRS_WORTH_A_WORKER))
        size = -(-len(waiting) // workers)
        for first in range(0, len(waiting), size):
            start(reader, waiting[first : first + size])
    while not all(ticket.settled for ticket in tickets):
        pool.wait(tickets)


def _result(run: tuple[Round, Case]) -> Path:
    return run[0].result(run[1])


def _compare_outcomes(pair: Pair) -> bool:
    """Returns whether what the two runs left is still to be read."""
    old, new = (each.outcomes.get(case) for each, case in (pair.expected, pair.got))
    if old is None or new is None or not is_a_standard(old) or (new.end == End.MISSING and pair.case.kind in _UNNAMED):
        return False
    pair.fault = _new_fault(old, new)
    if old.end == End.RAISED and not (pair.fault and pair.fault.cause == Cause.CODE):
        return False
    if new.end == End.NOT_RUN and pair.expected[0].side.blender != pair.got[0].side.blender:
        return False  # What needs a window or a process may differ by version.
    if pair.fault or old.end != new.end:
        pair.mismatches.append(Mismatch(OUTCOME, _told(old, None), _told(new, pair.fault)))
    is_read = old.end in _COMPLETE and new.end in _COMPLETE
    pair.is_compared = not is_read
    return is_read


def _new_fault(old: Outcome, new: Outcome) -> Fault | None:
    """Lines move with an edit, and wording with the version, so faults are matched by their type and cause."""

    def kind(fault: Fault) -> tuple[str, bool]:
        return fault.message.partition(":")[0] if fault.traceback else "", fault.cause == Cause.CODE

    known = Counter(map(kind, old.faults))
    for fault in new.faults:
        known[kind(fault)] -= 1
        if known[kind(fault)] < 0 and fault.message not in (each.message for each in old.faults):
            return fault
    return None


def _told(outcome: Outcome, fault: Fault | None) -> str:
    if fault := fault or (outcome.faults[0] if outcome.end in (End.RAISED, End.CRASHED) and outcome.faults else None):
        return f"it raises {fault.message}" if fault.traceback else fault.message
    words = _WORDS.get(End(outcome.end))
    if words and outcome.end != End.REFUSED:
        return words
    return f"{words or f'it is {outcome.end}'} ({outcome.reason})"
