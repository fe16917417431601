"""`witness check-installed`"""

import argparse
import json
import os
import sys
from collections.abc import Iterator

from ...addons.installed import listing, survey
from ...addons.installed.listing import Installed
from ...addons.installed.verdict import Verdict
from ...api_record.masks import LABELS
from ...core.errors import UsageError
from ...core.launch import Blender, running_blender
from ...core.results import Status
from ...core.tally import Tally
from ...lint.formats import printed
from ...reports import github
from ...runner import blenders
from ...runner.pool import Pool
from ...runner.protocol import Job
from .. import options, outputs
from ..conclusion import conclude
from ..invocation import Invocation, Parser

_MOST_BUTTONS = 12


def configure(parser: Parser) -> None:
    add = parser.add_argument
    add("--target", default=LABELS[-1], metavar="VERSION", help=f"the Blender to upgrade to (default: {LABELS[-1]})")
    add("--blender", help="the Blender whose add-ons are read (default: the one that this runs in)")
    add("--json", metavar="FILE", help="write the verdicts as JSON (- for standard output)")
    add("--jobs", type=options.positive_int, default=0, metavar="N", help="add-ons to read at once")
    add("--verbose", action="store_true", help="print the whole report on each add-on that fails")


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    target, tally = survey.release_of(arguments.target), Tally()
    if arguments.json is not None:
        outputs.require_target(arguments.json)
    blender = blenders.only_one(arguments.blender) if arguments.blender else blenders.resolve([])[0]
    console = sys.stderr if arguments.json == outputs.STANDARD_OUTPUT else sys.stdout
    with invocation.pool(arguments.jobs) as pool:
        (version,) = pool.versions([blender])
        addons = _installed_in(blender, pool)
        tickets = [pool.submit(blender, survey.reading_job(addon)) for addon in addons]
        verdicts = []
        for addon, ticket in zip(addons, tickets, strict=True):
            pool.wait([ticket])
            assert ticket.reply is not None
            verdicts.append(survey.verdict_from(addon, ticket.reply, target, version.rpartition(".")[0]))
            tally.count_status(verdicts[-1].status)
            print(
                github.disarmed(printed(list(_lines(verdicts[-1], arguments.verbose)))),
                end="",
                file=console,
                flush=True,
            )
    if verdicts:
        print(f"From Blender {version} to {target}: {survey.tally(verdicts)}.", file=console)
    else:
        tally.gaps.append(f"Blender {version} ({blender}) has no add-on installed but its own; --blender names another")
    if arguments.json is not None:
        document = {"schema": 1, "blender": version, "target": target, "addons": [each.to_json() for each in verdicts]}
        outputs.write(arguments.json, json.dumps(document, indent=1) + "\n")
    return conclude(tally)


def _installed_in(blender: Blender, pool: Pool) -> list[Installed]:
    if blender == running_blender() and not blender.is_python:
        bpy = sys.modules["bpy"]
        return [
            *listing.addons_of(bpy.context.preferences, *listing.user_folders(bpy)),
            *listing.scripts_of(bpy.data.texts),
        ]
    profile = {
        name: os.path.abspath(path) for name, path in os.environ.items() if name.startswith("BLENDER_USER_") and path
    }
    reply = pool.call(blender, Job("list_installed", {"profile": profile}, isolated=True))
    if reply.status is not Status.PASS:
        raise UsageError(f"cannot list the add-ons of {blender}: {reply.message}")
    return [Installed(**each) for each in reply.data]


def _lines(verdict: Verdict, is_verbose: bool) -> Iterator[str]:
    addon, buttons = verdict.addon, verdict.buttons
    title = " ".join(filter(None, (addon.name, addon.version, "" if addon.is_enabled else "(not enabled)")))
    yield f"{verdict.status:<6}{title}: {verdict.headline.lower()}"
    if is_verbose and verdict.errors:
        yield from (f"      {line}".rstrip() for line in verdict.report().splitlines()[2:])
    elif verdict.status != "pass":
        if buttons and not verdict.will_not_enable:
            more = f" and {len(buttons) - _MOST_BUTTONS} more" * (len(buttons) > _MOST_BUTTONS)
            yield f"      {', '.join(buttons[:_MOST_BUTTONS])}{more}"
        yield f"      {verdict.explanation}"
