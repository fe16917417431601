"""`witness run`"""

import argparse
import functools
from pathlib import Path

from ...core.errors import UsageError
from ...core.paths import require_writable, write_whole
from ...core.results import Report
from ...core.text import printable
from ...core.versions import Version
from ...runner.checks import Request, extreme_requests
from .. import checking, witness_flags
from ..conclusion import conclude
from ..context import Context
from ..invocation import Invocation, Parser
from ..outputs import Outputs

_PICTURE_SUFFIXES = (".png", ".webp", ".jpg", ".jpeg")


def configure(parser: Parser) -> None:
    checking.add_options(parser)
    parser.add_argument("--falsifier", metavar="NAME", help="make this mistake on purpose")
    parser.add_argument("--output", type=Path, metavar="FILE", help="render the witness's still, if its check passes")
    parser.add_argument("--draft", action="store_true", help="render the still small and quickly")
    parser.add_argument("--extremes", action="store_true", help="check each parameter at each end of its range")


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    if arguments.output and (arguments.extremes or arguments.watch or arguments.shard):
        raise UsageError("--output goes with none of --extremes, --watch and --shard")

    def requests(choice: witness_flags.Choice, version: Version, still: Path | None = None) -> list[Request]:
        if not arguments.extremes:
            return [Request(info, choice.params, choice.falsifier, still, arguments.draft) for info in choice.witnesses]
        if choice.falsifier:
            raise UsageError("--extremes does not go with a falsifier")
        return [request for info in choice.witnesses for request in extreme_requests(info, choice.params)]

    with invocation.pool(arguments.jobs) as pool:
        call = checking.Checking("run", arguments, invocation, pool)
        if not arguments.output:
            return call.run(requests)
        choice = call.choose()
        still = _still_in_waiting(arguments.output, choice, call.context)
        report = call.check(choice, functools.partial(requests, still=still))
        tally = report.tally()
        if not tally.exit_code():
            tally.count(_deliver(still, arguments.output, report, call.files), choice.witnesses[0].still_code)
        return conclude(tally)


def _still_in_waiting(output: Path, choice: witness_flags.Choice, context: Context) -> Path:
    """Where the worker renders to. An older picture at `output` is then never taken for the new one."""
    if output.suffix.lower() not in _PICTURE_SUFFIXES:
        raise UsageError(f"--output must end in {', '.join(_PICTURE_SUFFIXES)}, not {output.name!r}")
    require_writable(output)
    if len(choice.witnesses) > 1 or len(context.blenders) > 1:
        raise UsageError("--output needs one witness on one Blender")
    info = choice.witnesses[0]
    if not (info.has_stage or info.still or info.problem):
        raise UsageError(f"{info.name} has no scene, so it has no still")
    return context.pool.new_folder("still") / f"still{output.suffix}"


def _deliver(still: Path, output: Path, report: Report, files: Outputs) -> bool:
    if not still.exists():
        why = printable("; ".join(map(str, next(report.results()).faults)))
        print(f"The still was not written: {why}", file=files.console)
        return False
    write_whole(output, still.read_bytes())
    print(f"Wrote {output}", file=files.console)
    return True
