"""`port --verify`: what works in an add-on on each Blender, so that before and after can be compared."""

import argparse
from pathlib import Path

from ..addons.exercise.cases import End, Outcome
from ..addons.exercise.plan import read_plan
from ..addons.exercise.rounds import Column, exercise
from ..addons.source import AddonSource
from ..core import settings
from ..core.errors import UsageError
from ..core.results import Result, Status
from ..runner.checks import empty_runs
from ..runner.protocol import Job
from ..runner.steps import read_steps
from .context import Context
from .invocation import Invocation

# By Blender and by what was tried: how well it went, and if not well then why.
Trials = dict[tuple[str, str], tuple[int, str]]
_FAILED, _GAVE_UP, _WORKED = range(3)


def try_out(
    path: Path, arguments: argparse.Namespace, invocation: Invocation, settings_near: Path | None = None
) -> Trials:
    """The life cycle, and all that `check-addon --operators` draws and calls.

    For a copy, `settings_near` is the original, whose settings may lie in a folder above it.
    """
    source = AddonSource.find(path)
    home = (settings_near or path).resolve()
    own = settings.load(home if home.is_dir() else home.parent)
    plan = read_plan(own if own.exercise else settings.load(Path.cwd()), ["*"], arguments.timeout)
    trials: Trials = {}
    with invocation.pool(arguments.jobs) as pool:
        context, columns = Context(arguments, invocation, pool), []
        runs = empty_runs(context.blenders, pool.versions(context.blenders))
        files = [pool.new_folder("steps") / "steps.jsonl" for _ in runs]
        given = ({"path": str(source.path), "platform": False, "steps_file": str(file)} for file in files)
        jobs = (Job("life_cycle", each, context.conditions.timeout, isolated=True) for each in given)
        tickets = [pool.submit(blender, job) for blender, job in zip(context.blenders, jobs, strict=True)]
        pool.wait(tickets)
        for blender, run, file, ticket in zip(context.blenders, runs, files, tickets, strict=True):
            assert ticket.reply is not None
            for result in read_steps(file, ticket.reply, Result(source.path.name), False):
                why = "; ".join(result.faults) or result.message
                trials[run.title, result.witness] = (_WORKED if result.status is Status.PASS else _FAILED, why)
            if trials.get((run.title, "enable"), (_FAILED,))[0] == _WORKED:
                columns.append(Column(blender, run.title, ticket.reply.data and ticket.reply.data["has_gpu"]))
        exercise(pool, source.path, plan, columns)
    for column in columns:
        if column.broken:
            raise UsageError(f"cannot verify on {column.title}: {column.broken.message}")
        for case, outcome in (column.outcomes | column.repeated).items():
            details = ", ".join(filter(None, (case.setting, case.editor, case.variant)))
            trials[column.title, f"{case.kind} {case.call} in {details}"] = _rated(outcome)
    return trials


def _rated(outcome: Outcome) -> tuple[int, str]:
    why = "; ".join(f"{each.file}:{each.line}: {each.text}" for each in outcome.faults[:1]) or outcome.reason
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
