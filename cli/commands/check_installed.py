"""`witness check-installed`"""

import argparse
import json
import sys
from collections.abc import Iterator

from ...addons.installed.survey import release_of, survey
from ...addons.installed.verdict import UpgradeVerdict
from ...core.versions import RELEASES
from ...lint.formats import printed
from ...reports import github
from ...runner import blenders
from .. import options, outputs
from ..conclusion import conclude
from ..invocation import Invocation, Parser

_MOST_BUTTONS = 12


def configure(parser: Parser) -> None:
    add = parser.add_argument
    add(
        "--target",
        default=str(RELEASES[-1]),
        metavar="VERSION",
        help=f"the Blender to upgrade to (default: {RELEASES[-1]})",
    )
    add("--blender", help="the Blender whose add-ons are read (default: the one that this runs in)")
    add("--json", metavar="FILE", help="write the verdicts as JSON (- for standard output)")
    add("--jobs", type=options.positive_int, default=0, metavar="N", help="add-ons to read at once")
    add("--verbose", action="store_true", help="print the whole report on each add-on that fails")


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    target = release_of(arguments.target)
    if arguments.json is not None:
        outputs.require_target(arguments.json)
    blender = blenders.only_one(arguments.blender) if arguments.blender else blenders.resolve([])[0]
    console = sys.stderr if arguments.json == outputs.STANDARD_OUTPUT else sys.stdout

    def show(verdict: UpgradeVerdict) -> None:
        print(github.disarmed(printed(list(_lines(verdict, arguments.verbose)))), end="", file=console, flush=True)

    with invocation.pool(arguments.jobs) as pool:
        report = survey(blender, target, pool, show)
    if report.verdicts:
        print(f"From Blender {report.blender} to {report.target}: {report.summary}.", file=console)
    if arguments.json is not None:
        outputs.write(arguments.json, json.dumps(report.to_json(), indent=1) + "\n")
    return conclude(report.tally())


def _lines(verdict: UpgradeVerdict, is_verbose: bool) -> Iterator[str]:
    addon = verdict.addon
    title = " ".join(filter(None, (addon.name, addon.version, "" if addon.is_enabled else "(not enabled)")))
    yield f"{verdict.status:<6}{title}: {verdict.headline.lower()}"
    if is_verbose and verdict.errors:
        yield from (f"      {line}".rstrip() for line in verdict.report().splitlines()[2:])
    elif verdict.status != "pass":
        if buttons := verdict.some_buttons(_MOST_BUTTONS):
            yield f"      {buttons}"
        yield f"      {verdict.explanation}"
