"""What `try` and `check-addon` share: one job of several steps on each Blender, in a process of its own."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ..core.results import Report, Result
from ..reports.commands import quoted
from ..reports.console import Console
from ..runner.checks import empty_runs
from ..runner.protocol import Job, Reply
from ..runner.steps import read_steps
from .conclusion import conclude
from .context import Context
from .outputs import Outputs


def run_on_each(
    report: Report,
    job: Job,
    subject: Path,
    arguments: argparse.Namespace,
    context: Context,
    files: Outputs,
    repeat: Callable[[list[str]], Sequence[str]],
    amend: Callable[[list[Result], str], object] = lambda results, version: None,
    afterwards: Callable[[list[Reply]], list[list[Result]]] | None = None,
) -> int:
    """Fill the report and write it. `repeat` spells the command given its options; `amend` may add results.

    `afterwards` gets the reply of every Blender, and gives more results for each.
    """
    report.runs = empty_runs(context.blenders, context.pool.versions(context.blenders))
    console = Console(files.console, report.command, None, arguments.verbose)

    def announce(index: int, results: list[Result]) -> None:
        for result in results:
            result.command = quoted(repeat(context.repeat_options(context.blenders[index])))
            console.progress(report.runs[index], result)

    def collect(index: int, steps_file: Path) -> Callable[[Reply], None]:
        def on_reply(reply: Reply) -> None:
            run = report.runs[index]
            whole = Result(subject.name, path=str(subject), line=1)
            run.results = read_steps(steps_file, reply, whole, arguments.verbose)
            amend(run.results, run.blender)
            announce(index, run.results)

        return on_reply

    tickets = []
    for index, blender in enumerate(context.blenders):
        steps_file = context.pool.new_folder("steps") / "steps.jsonl"
        own_job = replace(job, arguments={**job.arguments, "steps_file": str(steps_file)}, isolated=True)
        tickets.append(context.pool.submit(blender, own_job, collect(index, steps_file)))
    report.interrupted = True
    try:
        context.pool.wait(tickets)
        for index, results in enumerate(
            afterwards([each.reply for each in tickets if each.reply]) if afterwards else ()
        ):
            report.runs[index].results += results
            announce(index, results)
        report.interrupted = False
    finally:
        files.conclude(report, console)
    return conclude(report.tally())
