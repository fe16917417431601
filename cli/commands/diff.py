"""`witness diff`"""

import argparse
import itertools
import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from ...core.text import printable
from ...reports import difference, json_report
from .. import outputs
from ..conclusion import conclude
from ..invocation import Invocation, Parser


def configure(parser: Parser) -> None:
    parser.add_argument("before", type=Path, metavar="A.json")
    parser.add_argument("after", type=Path, metavar="B.json")
    parser.add_argument("--json", metavar="FILE", help="write the changes as JSON (- for standard output)")


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    if arguments.json is not None:
        outputs.require_target(arguments.json, [arguments.before, arguments.after])
    reports = json_report.read(arguments.before), json_report.read(arguments.after)
    changes = difference.changes(*reports)
    if arguments.json is not None:
        outputs.write(arguments.json, json.dumps({"changes": [asdict(each) for each in changes]}, indent=1) + "\n")
    kinds = Counter(change.kind for change in changes)
    if arguments.json != outputs.STANDARD_OUTPUT:
        for (before, after), group in itertools.groupby(changes, lambda change: (change.before, change.after)):
            print(printable(f"From {before} to {after}:"))
            for change in sorted(group, key=lambda change: (change.kind != "broke", change.kind == "value")):
                print(printable(f"  {change.kind:<11} {change.check}  {change.text}"))
        print(", ".join(f"{kind}: {count}" for kind, count in kinds.items()) or "Nothing changed.")
    return conclude(difference.tally(*reports))
