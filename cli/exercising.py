"""The steps of `check-addon` that use the add-on. They follow its life cycle, since they compare the Blenders."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from ..addons.exercise import reach
from ..addons.exercise.plan import Plan
from ..addons.exercise.rounds import Column, exercise
from ..addons.exercise.verdict import STEPS, Verdict
from ..addons.source import AddonSource
from ..core.errors import UsageError, suggestion
from ..core.results import Report, Result, Run, Status
from ..runner.protocol import Reply
from .context import Context

NO_OPERATORS = "Not checked: no operator was run; --operators runs them."


def steps_of_each(
    source: AddonSource, plan: Plan, report: Report, lives: Sequence[Reply], context: Context
) -> list[list[Result]]:
    """The results to add to each run. `lives` are the replies to the life cycle, without data where it crashed."""
    steps = [step for step in STEPS if step != "operators" or plan.operators]
    _check_names(
        plan,
        [
            life.data["operators"]
            for run, life in zip(report.runs, lives, strict=True)
            if life.data and not _hindrance(run)
        ],
    )
    columns = {
        index: Column(context.blenders[index], run.title, life.data and life.data["has_gpu"])
        for index, (run, life) in enumerate(zip(report.runs, lives, strict=True))
        if not _hindrance(run)
    }
    # Most of a worker's start is saved where there is nothing to use.
    busy = [
        column for index, column in columns.items() if plan.operators or (lives[index].data or {}).get("has_more", True)
    ]
    exercise(context.pool, source.path, plan, busy)
    report.notes[:0] = reach.notes(busy, context.conditions.keep_logs)
    verdict = Verdict(source, busy)
    return [
        [verdict.result(step, columns[index]) for step in steps]
        if index in columns
        else [
            Result(step, status=Status.SKIP, message=_hindrance(run), path=source.declared_in, line=1) for step in steps
        ]
        for index, run in enumerate(report.runs)
    ]


def _hindrance(run: Run) -> str:
    enabling = next((result for result in run.results if result.witness == "enable"), None)
    if enabling and enabling.status in (Status.PASS, Status.SKIP):
        return enabling.message if enabling.status is Status.SKIP else ""
    return "not reached, since the add-on was not enabled"


def _check_names(plan: Plan, each_blender: Sequence[dict[str, list[str]]]) -> None:
    """A mistyped operator or argument would otherwise pass, with nothing run."""
    known = {name: arguments for operators in each_blender for name, arguments in operators.items()}
    for pattern in [*plan.operators, *plan.arguments] if each_blender and plan.operators else ():
        if pattern != "*" and not any(fnmatchcase(name, pattern) for name in known):
            raise UsageError(f"the add-on has no operator {pattern}{suggestion(pattern, known)}")
    for name in plan.arguments.keys() & known.keys():
        for argument in plan.arguments[name].keys() - set(known[name]):
            raise UsageError(f"exercise.arguments: {name} takes no {argument!r}{suggestion(argument, known[name])}")
