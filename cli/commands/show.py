"""`witness show`"""

import argparse
import textwrap
from collections.abc import Iterator

from ...core.description import WitnessInfo, dashed
from ...core.errors import UsageError
from ...core.text import printable
from .. import options
from ..context import Context
from ..invocation import Invocation, Parser


def configure(parser: Parser) -> None:
    parser.add_argument("name", metavar="NAME", help="a witness's name, or its file")
    options.add_blenders(parser)
    options.add_addon(parser)


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    with invocation.pool() as pool:
        infos = Context(arguments, invocation, pool).select([arguments.name])
    for info in infos:
        if info.problem:
            raise UsageError(info.problem)
    print(printable("\n\n\n".join("\n".join(_lines(info)) for info in infos)))
    return 0


def _lines(info: WitnessInfo) -> Iterator[str]:
    yield info.name
    yield ""
    yield textwrap.fill(info.claim, 110)
    if info.lesson:
        yield f"\n{info.lesson}"
    yield f"\nTags:   {', '.join(info.tags) or 'none'}"
    if info.versions:
        yield f"Needs:  Blender {info.versions} ({info.versions_reason})"
    yield f"Source: {info.path}:{info.line}"

    if info.params:
        yield "\nParameters"
    for param in info.params:
        yield f"  --{dashed(param.name)}: {param.help or 'no description'}"
        yield f"      {param.allowed()}; default {param.default}"

    yield "\nGates, by exit code"
    for gate in info.gates:
        remarks = [gate.bound.replace("...", "a computed value"), str(gate.scope), "sentinel" if gate.sentinel else ""]
        yield f"  {gate.code:>2}  {gate.name}: {gate.text}"
        yield f"      {', '.join(filter(None, remarks))}"

    if info.falsifiers:
        yield "\nFalsifiers"
    codes = {gate.name: gate.code for gate in info.gates}
    for falsifier in info.falsifiers:
        yield f"  --{falsifier.name}: {falsifier.text}"
        yield f"      trips {falsifier.trips} (exit {codes[falsifier.trips]}) {falsifier.scope}".rstrip()
