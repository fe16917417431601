"""`witness try`"""

import argparse
import contextlib
import os
from pathlib import Path

from ...core.errors import UsageError
from ...core.launch import Blender
from ...core.results import Report, Result
from ...runner.checks import empty_runs
from ...runner.protocol import Job
from ...runner.steps import run_steps
from .. import options, outputs
from ..context import Context
from ..following import Follower
from ..invocation import Invocation, Parser


def configure(parser: Parser) -> None:
    parser.usage = "%(prog)s SCRIPT [options] [-- ARGUMENT ...]"
    parser.epilog = "What follows -- reaches the script as it would in Blender: after a -- in sys.argv."
    parser.passes_on = True
    parser.add_argument("script", type=Path, metavar="SCRIPT", help="a Python script, or a file of unittest cases")
    options.add_blenders(parser)
    options.add_addon(parser)
    options.add_window(parser)
    options.add_workers(parser)
    outputs.add_options(parser)


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    script: Path = arguments.script
    if not script.is_file():
        raise UsageError(f"{script} is a folder, not a script" if script.is_dir() else f"no such file: {script}")
    files = outputs.Outputs(arguments, [script])
    passed_on = ["--", *arguments.passed_on] if arguments.passed_on else []
    # One at a time unless asked: each run of the script writes the same files.
    with invocation.pool(arguments.jobs or 1) as pool:
        context = Context(arguments, invocation, pool)
        details = {"path": str(script.resolve()), "arguments": arguments.passed_on, "folder": os.getcwd()}
        job = Job("script", details, context.conditions.timeout, context.conditions.addon)

        def repeat(blender: Blender) -> list[str]:
            return [*invocation.program, "try", str(script), *context.repeat_options(blender), *passed_on]

        def take_in(index: int, results: list[Result]) -> None:
            report.runs[index].results = results
            for result in results:
                follower.show(context.blenders[index], report.runs[index], result)

        report = Report(empty_runs(context.blenders, pool.versions(context.blenders)), "try", interrupted=True)
        follower = Follower(report.command, files, arguments.verbose, repeat)
        with contextlib.suppress(KeyboardInterrupt):
            run_steps(pool, context.blenders, job, script.resolve(), arguments.verbose, take_in)
            report.interrupted = False
        return follower.finish(report)
