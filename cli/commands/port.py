"""`witness port`"""

import argparse
import os
import sys
from dataclasses import replace
from pathlib import Path

from ...addons.compare.settings import CompareOptions
from ...addons.porting import port
from ...addons.verify import Verification, verify
from ...api_record.masks import target_with_forecast
from ...core.errors import UsageError
from ...core.tally import Tally
from ...lint.options import rules_named
from ...lint.paths import options_for
from ...port import report, writing
from ...port.report import Ported
from ...reports import github
from .. import options, outputs
from ..conclusion import conclude
from ..context import Context
from ..invocation import Invocation, Parser


def configure(parser: Parser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="a script, or an add-on's folder")
    add("--target", metavar="RANGE", help="such as 4.5-5.3 or '>=5.0' (default: the add-on's own range, else all)")
    add("--diff", action="store_true", help="print a patch, and write nothing")
    add("--extension", action="store_true", help="also turn a legacy add-on into an extension")
    add(
        "--verify",
        action="store_true",
        help="compare a ported copy with the original, and write only if it is no worse",
    )
    add("--use", action="append", default=[], type=Path, metavar="SCRIPT", help="for --verify: also run this script")
    add("--ignore", action="append", default=[], metavar="RULE", help="leave this rule's findings alone (repeatable)")
    add("--json", nargs="?", const=outputs.STANDARD_OUTPUT, metavar="FILE", help="write the findings as JSON")
    options.add_blenders(parser)
    options.add_workers(parser)


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    paths = _paths(arguments)
    target = target_with_forecast(arguments.target) if arguments.target is not None else 0
    ignored = rules_named(arguments.ignore)
    settings, tally = options_for(paths), Tally()
    settings = replace(settings, ignore=settings.ignore + ignored)
    ported = port(paths, target, settings, tally, arguments.extension)

    is_written, failure = not arguments.diff, 0
    if arguments.verify:
        verification = _verify(ported, paths[0], arguments, invocation)
        ported.notes += verification.lines
        is_written, outcome = not verification.harm, verification.comparison.report.tally()
        failure, tally.gaps = outcome.failure or int(bool(verification.comparison.still_raising)), outcome.gaps
    if is_written and ported.files and (note := writing.write(ported.files)):
        ported.notes.append(note)
    if not is_written:
        ported.report.findings = ported.unmoved
    if arguments.diff:
        sys.stdout.buffer.write(writing.patch(ported.files))
    if arguments.json is not None:
        outputs.write(arguments.json, report.as_json(ported, is_written))
    console = sys.stderr if arguments.diff or arguments.json == outputs.STANDARD_OUTPUT else sys.stdout
    console.write(github.disarmed(report.text(ported, is_written)))
    tally.failure = failure or int(bool(ported.report.count("error")))
    return conclude(tally)


def _paths(arguments: argparse.Namespace) -> list[Path]:
    names = list(arguments.paths)
    # In `port --json script.py`, the script is what to port.
    if not names and arguments.json and (arguments.json.lower().endswith(".py") or os.path.isdir(arguments.json)):
        names, arguments.json = [arguments.json], outputs.STANDARD_OUTPUT
    if not names or {"", "-"} & set(names):
        raise UsageError("name a script, or an add-on's folder, to port")
    paths = [Path(name) for name in names]
    if arguments.diff and arguments.verify:
        raise UsageError("--verify runs the written files, and --diff writes none")
    if arguments.diff and arguments.json == outputs.STANDARD_OUTPUT:
        raise UsageError("--diff prints the patch, so --json needs a file")
    if arguments.use and not arguments.verify:
        raise UsageError("--use is for --verify")
    if arguments.blender and not arguments.verify:
        raise UsageError("--blender is for --verify; the versions to port to are --target")
    if (arguments.verify or arguments.extension) and len(paths) > 1:
        raise UsageError("--verify and --extension take one add-on or script")
    if arguments.json is not None:
        outputs.require_target(arguments.json, paths)
    return paths


def _verify(ported: Ported, path: Path, arguments: argparse.Namespace, invocation: Invocation) -> Verification:
    with invocation.pool(arguments.jobs) as pool:
        blenders = Context(arguments, invocation, pool).blenders
        return verify(path, ported.files, blenders, pool, CompareOptions(arguments.use, timeout=arguments.timeout))
