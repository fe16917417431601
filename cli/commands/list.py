"""`witness list`"""

import argparse
import json
import shutil
import sys
import textwrap

from ...core.text import printable
from .. import options, outputs
from ..conclusion import conclude
from ..context import Context
from ..invocation import Invocation, Parser


def configure(parser: Parser) -> None:
    parser.add_argument("patterns", nargs="*", metavar="NAME", help="a name, a glob, or a file or folder of witnesses")
    options.add_tags(parser)
    options.add_blenders(parser)
    options.add_addon(parser)
    parser.add_argument(
        "--json", nargs="?", const=outputs.STANDARD_OUTPUT, metavar="FILE", help="write the catalogue as JSON"
    )


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    if arguments.json is not None:
        outputs.require_target(arguments.json)
    with invocation.pool() as pool:
        context = Context(arguments, invocation, pool)
        selected = context.select(arguments.patterns)
    infos = [info for info in selected if not info.problem]

    if arguments.json is not None:
        outputs.write(arguments.json, json.dumps({"witnesses": [info.to_json() for info in infos]}, indent=1) + "\n")
    if arguments.json != outputs.STANDARD_OUTPUT:
        name_width = max((len(info.name) for info in infos), default=0)
        room = max(shutil.get_terminal_size().columns - name_width - 2, 30) if sys.stdout.isatty() else 10_000
        for info in infos:
            print(f"{info.name:<{name_width}}  {textwrap.shorten(printable(info.claim), room, placeholder=' ...')}")
    for info in selected:
        if info.problem:
            print(f"witness: {printable(info.problem)}", file=sys.stderr)
        context.tally.count(not info.problem)
    return conclude(context.tally)
