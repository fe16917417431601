"""What `run` and `falsify` share: their options, and the way from a selection to reports and an exit code."""

import argparse
import re
from collections.abc import Callable

from ..core.errors import UsageError
from ..core.results import Report, Result
from ..core.versions import Version
from ..reports.commands import repeat_command
from ..reports.console import Console
from ..runner.checks import Plan, Request
from ..runner.pool import Pool
from ..runner.shards import Shard
from . import options, outputs, watching, witness_flags
from .conclusion import conclude
from .context import Context
from .invocation import Invocation, Parser
from .witness_flags import Choice

# The checks to make of a choice of witnesses, on a Blender of some version.
Requests = Callable[[Choice, Version], list[Request]]


def add_options(parser: Parser) -> None:
    parser.takes_rest = True
    parser.usage = "%(prog)s [NAME or GLOB or PATH ...] [options]"
    parser.epilog = "With one witness selected, its own flags are options too; `witness show NAME` lists them."
    options.add_tags(parser)
    options.add_blenders(parser)
    options.add_addon(parser)
    options.add_workers(parser)
    parser.add_argument("--isolate", action="store_true", help="start a new Blender for each check")
    parser.add_argument("--shuffle", type=int, metavar="SEED", help="run in an order drawn from this seed")
    parser.add_argument("--force", action="store_true", help="run a witness on a Blender that it would skip")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="set a parameter")
    parser.add_argument("--shard", type=shard, metavar="I/N", help="check only part I of N; `report` merges the parts")
    parser.add_argument("--allow-empty", action="store_true", help="let a shard that checks nothing exit 0")
    parser.add_argument("--watch", action="store_true", help="stay, and check again what a saved file bears on")
    outputs.add_options(parser)


def shard(text: str) -> Shard:
    match = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not (match and 1 <= int(match[1]) <= int(match[2])):
        raise argparse.ArgumentTypeError(f"must be I/N with I from 1 to N, such as 2/4, not {text!r}")
    return Shard(int(match[1]), int(match[2]))


class Checking:
    """One call of `run` or `falsify`. Bad options are refused as it is made, before any work."""

    def __init__(self, command: str, arguments: argparse.Namespace, invocation: Invocation, pool: Pool) -> None:
        if arguments.allow_empty and not arguments.shard:
            raise UsageError("--allow-empty goes with --shard: a whole run that checks nothing is never green")
        self._command, self._arguments, self._invocation = command, arguments, invocation
        self.files = outputs.Outputs(arguments)
        self.context = Context(arguments, invocation, pool)

    def choose(self) -> Choice:
        return witness_flags.read(self._arguments, self.context.select)

    def run(self, requests: Requests) -> int:
        """Check the selection, once or at every change, and return the exit code."""

        def check(choice: Choice) -> int:
            return conclude(self.check(choice, requests).tally(self._arguments.allow_empty))

        if self._arguments.watch:
            watching.watch(self._invocation, self.context, self.choose, check)
        return check(self.choose())

    def check(self, choice: Choice, requests: Requests) -> Report:
        """Run the checks, print them and write the reports, which an interruption does not prevent."""
        arguments, context = self._arguments, self.context
        versions = context.pool.versions(context.blenders)
        checks = [(index, request) for index, version in enumerate(versions) for request in requests(choice, version)]
        plan = Plan(context.blenders, versions, arguments.shard.of(checks) if arguments.shard else checks)
        console = Console(self.files.console, self._command, len(plan.checks), arguments.verbose)
        runs = plan.empty_runs()

        def on_result(index: int, result: Result) -> None:
            chosen = context.repeat_options(plan.blenders[index])
            result.command = repeat_command(self._invocation.program, result, chosen)
            console.progress(runs[index], result)

        try:
            plan.execute(context.pool, context.conditions, on_result, arguments.shuffle)
        finally:
            report = plan.report(self._command)
            report.gaps, report.left_out = list(context.tally.gaps), list(context.tally.left_out)
            planned = {request.info.name for _, request in checks}
            if idle := [info.name for info in choice.witnesses if info.name not in planned]:
                lack = "falsifier that applies" if self._command == "falsify" else "parameter to vary"
                report.left_out.append(f"with no {lack}: {', '.join(idle)}")
            if arguments.shard:
                titles = [
                    f"{versions[index]} {each.info.name} {each.falsifier} {each.params}" for index, each in checks
                ]
                report.shard = arguments.shard.stamp([*map(str, versions), *titles])
            self.files.conclude(report, console)
        return report
