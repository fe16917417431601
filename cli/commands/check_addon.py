"""`witness check-addon`"""

import argparse
from pathlib import Path

from ...addons.check import CheckOptions, check
from ...addons.source import AddonSource
from ...core import settings
from ...core.launch import Blender
from .. import options, outputs
from ..context import Context
from ..following import Follower
from ..invocation import Invocation, Parser


def configure(parser: Parser) -> None:
    parser.add_argument(
        "path",
        nargs="?",
        type=Path,
        metavar="PATH",
        help="an extension's folder or zip, or a legacy add-on (default: the project's addon, or this folder)",
    )
    options.add_blenders(parser)
    options.add_effort(parser)
    options.add_workers(parser)
    parser.add_argument("--operators", action="store_true", help="also call every operator, in each stock scene")
    parser.add_argument("--operator", action="append", default=[], metavar="ID", help="call this one (repeatable)")
    parser.add_argument("--platform", action="store_true", help="also hold it to the Extensions Platform's rules")
    parser.add_argument("--strict", action="store_true", help="fail for a warning too")
    outputs.add_options(parser)


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    source = AddonSource.find(arguments.path or settings.load(Path.cwd()).addon or Path.cwd())
    files = outputs.Outputs(arguments, [source.path])
    operators = arguments.operator or (["*"] if arguments.operators else [])
    chosen = CheckOptions(
        operators, arguments.platform, arguments.strict, arguments.timeout, arguments.verbose, arguments.effort
    )
    flags = [word for name in arguments.operator for word in ("--operator", name)]
    flags += [f"--{name}" for name in ("operators", "platform", "strict") if getattr(arguments, name)]
    flags += [] if arguments.effort is None else ["--effort", f"{arguments.effort:g}"]
    with invocation.pool(arguments.jobs) as pool:
        context = Context(arguments, invocation, pool)

        def repeat(blender: Blender) -> list[str]:
            path = str(arguments.path or source.path)
            return [*invocation.program, "check-addon", path, *context.repeat_options(blender), *flags]

        follower = Follower("check-addon", files, arguments.verbose, repeat)
        return follower.finish(check(source, context.blenders, pool, chosen, follower.show))
