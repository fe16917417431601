"""`witness gallery`"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from ...core.description import WitnessInfo
from ...core.errors import UsageError
from ...core.results import Report
from ...core.text import printable
from ...reports import json_report
from ...reports.console import Console
from ...reports.gallery import site
from ...reports.gallery.entries import entries_of, is_built_in
from ...reports.gallery.evidence import COMMITTED_REPORTS, Evidence
from ...reports.gallery.folder import SiteFolder
from ...reports.gallery.overview_pages import totals
from ...reports.gallery.stills import DIGESTS, still_name
from ...runner.checks import Plan, Request, falsifier_requests
from .. import options
from ..conclusion import conclude
from ..context import Context
from ..gallery_stills import SiteStills
from ..invocation import Invocation, Parser


def configure(parser: Parser) -> None:
    parser.add_argument("patterns", nargs="*", metavar="NAME or GLOB or PATH", help="the witnesses (default: all)")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the site's folder")
    parser.add_argument(
        "--reports",
        type=Path,
        nargs="+",
        action="extend",
        metavar="FILE",
        help="take the matrix from these JSON reports of run and falsify, and run no check for it",
    )
    drawing = parser.add_mutually_exclusive_group()
    drawing.add_argument("--redraw", action="store_true", help="render every still, changed or not")
    drawing.add_argument("--no-render", action="store_true", help="render nothing: use the stills that there are")
    options.add_tags(parser)
    options.add_blenders(parser)
    options.add_addon(parser)
    options.add_workers(parser)


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    folder = SiteFolder(arguments.out)
    given = _read(arguments.reports or ())
    with invocation.pool(arguments.jobs) as pool:
        context = Context(arguments, invocation, pool)
        infos = context.select(arguments.patterns)
        context.tally.require_no_gaps()
        if problem := next((info.problem for info in infos if info.problem), None):
            raise UsageError(problem)
        names = [info.name for info in infos]
        wanted = [*site.file_names(names), DIGESTS, *(still_name(info.name) for info in infos if info.still)]
        folder.require_free(wanted)

        reports = given or _committed(infos, arguments) or _measured(infos, context, arguments.verbose)
        evidence = Evidence.of(reports, names)
        stills = SiteStills(folder, infos, arguments.redraw)
        complete = arguments.no_render or stills.draw(context)
        folder.write(site.files(entries_of(infos, evidence, stills.held), evidence))
        folder.keep_only({*site.file_names(names), DIGESTS, *map(still_name, stills.held)})

    if unreported := sorted(set(names) - {result.witness for result in evidence.checked.results()}):
        print(f"In no report, so shown as not run: {', '.join(unreported)}")
    print(f"{totals(evidence)} Stills: {stills.summary()}.")
    print(printable(f"Wrote {arguments.out / 'index.html'}"))
    # A failed check is shown, and fails nothing. A site that shows no check at all is of no use.
    tally = context.tally
    tally.count(complete)
    if not any(evidence.checked.results()):
        tally.gaps.append("the reports hold none of these witnesses")
    return conclude(tally)


def _read(paths: Sequence[Path]) -> dict[str, Report]:
    return {str(path): json_report.read(path) for path in {path.resolve(): path for path in paths}.values()}


def _committed(infos: Sequence[WitnessInfo], arguments: argparse.Namespace) -> dict[str, Report]:
    """A checkout's own reports, unless they would not answer what was asked."""
    fitting = all(map(is_built_in, infos)) and not (arguments.blender or arguments.addon)
    return _read(COMMITTED_REPORTS) if fitting and all(path.is_file() for path in COMMITTED_REPORTS) else {}


def _measured(infos: Sequence[WitnessInfo], context: Context, verbose: bool) -> dict[str, Report]:
    versions = context.pool.versions(context.blenders)
    checks = [(column, Request(info)) for column in range(len(versions)) for info in infos]
    mistakes = [
        (column, request)
        for column, version in enumerate(versions)
        for info in infos
        for request in falsifier_requests(info, version, {})
    ]
    plans = {"run": Plan(context.blenders, versions, checks), "falsify": Plan(context.blenders, versions, mistakes)}
    return {command: _execute(command, plan, context, verbose) for command, plan in plans.items()}


def _execute(command: str, plan: Plan, context: Context, verbose: bool) -> Report:
    console, runs = Console(sys.stdout, command, len(plan.checks), verbose), plan.empty_runs()
    plan.execute(context.pool, context.conditions, lambda column, result: console.progress(runs[column], result))
    return plan.report(command)
