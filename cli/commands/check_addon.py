"""`witness check-addon`"""

import argparse
from pathlib import Path

from ...addons.exercise.plan import read_plan
from ...addons.lint_step import AddonLint
from ...addons.source import AddonSource
from ...core import settings
from ...core.results import Report, Result, Status
from ...runner.protocol import Job, Reply
from .. import exercising, options, outputs, stepped
from ..context import Context
from ..invocation import Invocation, Parser

NOT_DONE = exercising.NO_OPERATORS


def configure(parser: Parser) -> None:
    parser.add_argument(
        "path",
        nargs="?",
        type=Path,
        metavar="PATH",
        help="an extension's folder or zip, or a legacy add-on (default: the project's addon, or this folder)",
    )
    options.add_blenders(parser)
    options.add_workers(parser)
    parser.add_argument("--operators", action="store_true", help="also call every operator, in each stock scene")
    parser.add_argument("--operator", action="append", default=[], metavar="ID", help="call this one (repeatable)")
    parser.add_argument("--platform", action="store_true", help="also hold it to the Extensions Platform's rules")
    parser.add_argument("--strict", action="store_true", help="fail for a warning too")
    outputs.add_options(parser)


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    source = AddonSource.find(arguments.path or settings.load(Path.cwd()).addon or Path.cwd())
    files = outputs.Outputs(arguments, [source.path])
    own_settings = settings.load(source.path if source.path.is_dir() else source.path.parent)
    operators = arguments.operator or ["*"] * arguments.operators
    plan = read_plan(own_settings if own_settings.exercise else settings.load(Path.cwd()), operators, arguments.timeout)
    linted = AddonLint(source)
    with invocation.pool(arguments.jobs) as pool:
        context = Context(arguments, invocation, pool)

        def judge(results: list[Result]) -> None:
            for result in results:
                if arguments.strict and result.warnings and result.status is Status.PASS:
                    result.status, result.message = Status.FAIL, "it has warnings, and --strict is set"

        def amend(results: list[Result], version: str) -> None:
            results.append(linted.result(version))
            judge(results)

        def afterwards(lives: list[Reply]) -> list[list[Result]]:
            more = exercising.steps_of_each(source, plan, report, lives, context)
            more[0] += linted.other_versions([each.blender for each in report.runs])
            for results in more:
                judge(results)
            return more

        def repeat(chosen: list[str]) -> list[str]:
            flags = [word for name in arguments.operator for word in ("--operator", name)]
            flags += [f"--{name}" for name in ("operators", "platform", "strict") if getattr(arguments, name)]
            return [*invocation.program, "check-addon", str(arguments.path or source.path), *chosen, *flags]

        job = Job("life_cycle", {"path": str(source.path), "platform": arguments.platform}, context.conditions.timeout)
        notes = [] if operators else [NOT_DONE]
        report = Report(command="check-addon", notes=notes, gaps=linted.tally.gaps, left_out=linted.tally.left_out)
        return stepped.run_on_each(report, job, source.path, arguments, context, files, repeat, amend, afterwards)
