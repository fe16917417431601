"""`witness report`"""

import argparse
from pathlib import Path

from ...core.errors import UsageError
from ...core.folders import files_under
from ...core.tally import FAILED, Tally
from ...reports import json_report
from ...reports.console import Console
from ...runner import shards
from .. import outputs
from ..conclusion import conclude
from ..invocation import Invocation, Parser


def configure(parser: Parser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a JSON report, or a folder of them")
    outputs.add_options(parser)


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    walk = Tally()
    paths = {path.resolve(): path for given in arguments.files for path in _reports_at(given, walk)}.values()
    files = outputs.Outputs(arguments, paths)
    report = shards.merge({str(path): json_report.read(path) for path in paths})
    report.gaps += walk.gaps
    report.left_out += walk.left_out
    files.conclude(report, Console(files.console, report.command, total=0))
    tally = report.tally()
    if report.interrupted:
        tally.count(False)
    return min(conclude(tally), FAILED)  # Its 2 is for a file that is no report.


def _reports_at(path: Path, walk: Tally) -> list[Path]:
    if not (found := sorted(files_under(path, (".json",), walk, hidden=True)) if path.is_dir() else [path]):
        walk.require_no_gaps()
        raise UsageError(f"no .json report in {path}")
    return found
