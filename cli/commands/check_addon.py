"""`witness check-addon`"""

import argparse
from pathlib import Path

from ...core.results import Report, Result, Status
from ...lint.addon_lint import AddonLint
from ...runner import settings
from ...runner.addon_source import AddonSource
from ...runner.protocol import Job
from .. import options, outputs, stepped
from ..context import Context
from ..invocation import Invocation, Parser

NOT_DONE = "Not checked: no operator was run and no panel was drawn."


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
    parser.add_argument("--strict", action="store_true", help="fail for a warning too")
    outputs.add_options(parser)


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    source = AddonSource.find(arguments.path or settings.load(Path.cwd()).addon or Path.cwd())
    files = outputs.Outputs(arguments, [source.path])
    linted = AddonLint(source)
    with invocation.pool(arguments.jobs) as pool:
        context = Context(arguments, invocation, pool)

        def amend(results: list[Result], version: str) -> None:
            results.append(linted.result(version, [each.blender for each in report.runs]))
            for result in results:
                if arguments.strict and result.warnings and result.status is Status.PASS:
                    result.status, result.message = Status.FAIL, "it has warnings, and --strict is set"

        def repeat(chosen: list[str]) -> list[str]:
            strict = ["--strict"] if arguments.strict else []
            return [*invocation.program, "check-addon", str(arguments.path or source.path), *chosen, *strict]

        job = Job("life_cycle", {"path": str(source.path)}, context.conditions.timeout)
        report = Report(
            command="check-addon", notes=[NOT_DONE], gaps=linted.ledger.gaps, left_out=linted.ledger.left_out
        )
        return stepped.run_on_each(report, job, source.path, arguments, context, files, repeat, amend)
