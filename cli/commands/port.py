"""`witness port`"""

import argparse
import os
import sys
from dataclasses import replace
from pathlib import Path

from ...addons import verify as verifying
from ...addons.exercise.plan import plan_for
from ...addons.porting import port
from ...addons.source import MANIFEST, AddonSource
from ...api_record.masks import target_with_forecast
from ...core.errors import UsageError
from ...core.tally import Tally
from ...lint.formats import counted
from ...lint.options import rules_named
from ...lint.paths import options_for
from ...port import report, writing
from ...port.report import Ported
from ...port.staging import staged_copy
from ...reports import github
from .. import options, outputs
from ..conclusion import conclude
from ..context import Context
from ..invocation import Invocation, Parser

_MOST_NAMED = 20


def configure(parser: Parser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="a script, or an add-on's folder")
    add("--target", metavar="RANGE", help="such as 4.5-5.3 or '>=5.0' (default: the add-on's own range, else all)")
    add("--diff", action="store_true", help="print a patch, and write nothing")
    add("--extension", action="store_true", help="also turn a legacy add-on into an extension")
    add("--verify", action="store_true", help="run the add-on and a ported copy, and write only if nothing got worse")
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

    is_written = not arguments.diff and _write(ported, paths[0], arguments, invocation)
    if not is_written:
        ported.report.findings = ported.unmoved
    if arguments.diff:
        sys.stdout.buffer.write(writing.patch(ported.files))
    if arguments.json is not None:
        outputs.write(arguments.json, report.as_json(ported, is_written))
    console = sys.stderr if arguments.diff or arguments.json == outputs.STANDARD_OUTPUT else sys.stdout
    console.write(github.disarmed(report.text(ported, is_written)))
    tally.failure = int(bool(ported.report.count("error")) or not (is_written or arguments.diff))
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
    if arguments.blender and not arguments.verify:
        raise UsageError("--blender is for --verify; the versions to port to are --target")
    if (arguments.verify or arguments.extension) and len(paths) > 1:
        raise UsageError("--verify and --extension take one add-on")
    if arguments.verify:
        AddonSource.find(paths[0])
    if arguments.json is not None:
        outputs.require_target(arguments.json, paths)
    return paths


def _write(ported: Ported, path: Path, arguments: argparse.Namespace, invocation: Invocation) -> bool:
    """Returns False if `--verify` refused the port."""
    if not ported.files:
        if arguments.verify:
            ported.notes.append("Nothing changed, so there was nothing to verify.")
        return True
    if arguments.verify and not _verify(ported, path, arguments, invocation):
        return False
    if note := writing.write(ported.files):
        ported.notes.append(note)
    return True


def _verify(ported: Ported, path: Path, arguments: argparse.Namespace, invocation: Invocation) -> bool:
    # With --extension, a single file becomes a folder.
    addon = next((each.parent for each in ported.files if each.name == MANIFEST), AddonSource.find(path).path)
    plan = plan_for(AddonSource.find(path), ["*"], arguments.timeout)
    with staged_copy(addon, ported.files) as copy, invocation.pool(arguments.jobs) as pool:
        blenders = Context(arguments, invocation, pool).blenders
        before, after = (verifying.try_out(each, plan, blenders, pool) for each in (path, copy.path))
    if worse := verifying.regressions(before, after):
        ported.notes += [f"Stopped working: {copy.as_original(each)}" for each in worse[:_MOST_NAMED]]
        ported.notes.append(f"Nothing was written, since {counted(len(worse), 'case')} stopped working.")
        return False
    if not verifying.was_enabled(after):
        raise UsageError("no Blender enabled the add-on, so nothing was verified and nothing was written")
    counts = f"{verifying.worked(before):,} cases worked before and {verifying.worked(after):,} do now"
    ported.notes.append(f"Verified: {counts}; none stopped working.")
    return True
