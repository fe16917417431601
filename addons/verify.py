"""`port --verify`: what works in an add-on on each Blender, before and after."""

from collections.abc import Sequence
from pathlib import Path

from ..core.errors import UsageError
from ..core.launch import Blender
from ..core.results import Result, Status
from ..runner.checks import empty_runs
from ..runner.pool import Pool
from ..runner.protocol import DEFAULT_TIMEOUT, Job
from ..runner.steps import run_steps
from .exercise.cases import End, Outcome
from .exercise.plan import Plan
from .exercise.rounds import Column, exercise
from .source import AddonSource

# By Blender and by what was tried: how well it went, and if not well then why.
Trials = dict[tuple[str, str], tuple[int, str]]
_FAILED, _GAVE_UP, _WORKED = range(3)


def try_out(path: Path, plan: Plan, blenders: Sequence[Blender], pool: Pool) -> Trials:
    """The life cycle, and all that `check-addon --operators` draws and calls."""
    source, runs = AddonSource.find(path), empty_runs(blenders, pool.versions(blenders, confined=True))
    trials: Trials = {}

    def take_in(index: int, results: list[Result]) -> None:
        for result in results:
            why = "; ".join(map(str, result.faults)) or result.message
            trials[runs[index].title, result.witness] = (_WORKED if result.status is Status.PASS else _FAILED, why)

    job = Job("life_cycle", {"path": str(source.path)}, DEFAULT_TIMEOUT, confined=True)
    replies = run_steps(pool, blenders, job, source.path, False, take_in)
    columns = [
        Column(blender, run.title, reply.data and reply.data["has_gpu"])
        for blender, run, reply in zip(blenders, runs, replies, strict=True)
        if trials.get((run.title, "enable"), (_FAILED,))[0] == _WORKED
    ]
    exercise(pool, source, plan, columns)
    for column in columns:
        if column.broken:
            raise UsageError(f"cannot verify on {column.title}: {column.broken.message}")
        for case, outcome in (column.outcomes | column.repeated).items():
            details = ", ".join(filter(None, (case.setting, case.editor, case.variant)))
            trials[column.title, f"{case.kind} {case.call} in {details}"] = _rated(outcome)
    return trials


def _rated(outcome: Outcome) -> tuple[int, str]:
    why = "; ".join(map(str, outcome.faults[:1])) or outcome.reason
    rank = _FAILED if not outcome.works else _WORKED if outcome.end == End.FINISHED else _GAVE_UP
    return rank, why or str(outcome.end)


def worked(trials: Trials) -> int:
    return sum(rank == _WORKED for rank, _ in trials.values())


def was_enabled(trials: Trials) -> bool:
    return any(what == "enable" and rank == _WORKED for (_, what), (rank, _) in trials.items())


def regressions(before: Trials, after: Trials) -> list[str]:
    """Which cases are tried depends on how others went, so one that was not tried again says nothing."""
    worse = [key for key in before if key in after and after[key][0] < before[key][0]]
    return [f"{what}, on {blender}: {after[blender, what][1]}" for blender, what in worse]
