"""`witness test`"""

import argparse
import os
from pathlib import Path

from ...core.errors import UsageError
from ...core.launch import Blender
from ...core.results import Report, Result, Status
from ...reports.commands import quoted
from ...reports.console import Console
from ...runner import packages, suite
from ...runner.checks import empty_runs
from ...runner.protocol import Job
from .. import options, outputs
from ..conclusion import conclude
from ..context import Context
from ..invocation import Invocation, Parser


def configure(parser: Parser) -> None:
    parser.usage = "%(prog)s [PATH ...] [options] [-- PYTEST ARGUMENT ...]"
    parser.passes_on = True
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files, folders or pytest's ids (default: pytest's)")
    options.add_blenders(parser)
    options.add_addon(parser)
    parser.add_argument("--repo", metavar="NAME", help="install the extension as bl_ext.NAME.ID")
    parser.add_argument(
        "--with",
        dest="packages",
        action="append",
        default=[],
        metavar="PACKAGE",
        help="one that the tests import: a name, a folder, a wheel or a requirements .txt",
    )
    options.add_window(parser)
    options.add_workers(parser)
    outputs.add_options(parser)


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    places = [Path(each.partition("::")[0]) for each in arguments.paths]
    if absent := [each for each in places if not os.path.exists(each)]:
        raise UsageError(f"no such file or folder: {absent[0]}")
    if arguments.repo is not None and not (arguments.repo.isidentifier() and arguments.repo.isascii()):
        raise UsageError(f"--repo takes a name as Python spells it, such as blender_org, not {arguments.repo!r}")
    files = outputs.Outputs(arguments, places)
    report = Report(command="test")
    # One at a time unless asked: each run of a suite writes the same files.
    with invocation.pool(arguments.jobs or 1) as pool:
        context = Context(arguments, invocation, pool)
        conditions = context.conditions
        if arguments.repo and not conditions.addon:
            raise UsageError("--repo names where the add-on is installed, so it needs --addon")
        report.runs = empty_runs(context.blenders, pool.versions(context.blenders))
        scratch = pool.new_folder("packages")
        with invocation.interruptible():
            blenders = [(each, _packages_for(each, context, arguments, scratch)) for each in context.blenders]
        if any(folder is None for _, folder in blenders):
            report.notes.append("pytest is not fetched from inside Blender, so only unittest's cases were run.")
        console = Console(files.console, report.command, None, arguments.verbose)

        def add(index: int, result: Result) -> None:
            chosen = [result.witness] if result.witness != suite.SESSION else arguments.paths
            result.command = _repeat(invocation, arguments, chosen, context.repeat_options(context.blenders[index]))
            result.log = result.log if arguments.verbose or result.status not in (Status.PASS, Status.SKIP) else ""
            report.runs[index].results.append(result)
            console.progress(report.runs[index], result)

        wanted = suite.Suite(
            arguments.paths,
            os.getcwd(),
            conditions.timeout,
            arguments.passed_on,
            conditions.addon,
            arguments.repo or suite.Suite.repository,
        )
        report.interrupted = True
        try:
            suite.run(pool, wanted, blenders, add)
            report.interrupted = False
            where = ", ".join(arguments.paths) or "this folder"
            report.gaps += [f"no test was found in {where} on {each.title}" for each in report.runs if not each.results]
        finally:
            files.conclude(report, console)
    return conclude(report.tally())


def _packages_for(blender: Blender, context: Context, arguments: argparse.Namespace, scratch: Path) -> Path | None:
    reply = context.pool.call(blender, Job("python"))
    if reply.status is not Status.PASS:
        raise UsageError(reply.message)
    folder = packages.with_pytest(reply.data["python"], reply.data["numpy"], arguments.packages, scratch)
    if folder is None and (arguments.packages or arguments.passed_on):
        raise UsageError(
            "--with and pytest's arguments need packages, and Witness downloads nothing from inside Blender: "
            "run the pip-installed `witness test`"
            + (" once" if all(map(packages.is_from_index, arguments.packages)) else ", since a path is never cached")
        )
    return folder


def _repeat(invocation: Invocation, arguments: argparse.Namespace, tests: list[str], chosen: list[str]) -> str:
    words = [*invocation.program, "test", *tests, *chosen, *(["--repo", arguments.repo] if arguments.repo else [])]
    words += [word for each in arguments.packages for word in ("--with", each)]
    return quoted(words + (["--", *arguments.passed_on] if arguments.passed_on else []))
