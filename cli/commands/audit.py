"""`witness audit`"""

import argparse
import functools
import json
import sys
from dataclasses import asdict
from pathlib import Path

from ...core.errors import UsageError
from ...core.results import Status
from ...core.tally import Tally
from ...pipeline import model_files
from ...pipeline.audit.checks import CHECKS
from ...pipeline.audit.findings import Audit, AuditReport
from ...pipeline.audit.profile import OFF
from ...pipeline.audit.profiles import PROFILES, load_profile
from ...reports import audit_console, audit_html, audit_junit
from ...runner import blenders
from ...runner.protocol import Job, Reply
from .. import options, outputs
from ..conclusion import conclude
from ..invocation import Invocation, Parser

_TIMEOUT = 600.0
_FORMATS = {
    "json": lambda report: json.dumps(report.to_json(), indent=1) + "\n",
    "junit": audit_junit.render,
    "html": audit_html.render,
}


def configure(parser: Parser) -> None:
    parser.epilog = f"The formats are {' '.join(model_files.SUFFIXES)}."
    parser.add_argument("paths", nargs="+", type=Path, metavar="FILE_OR_FOLDER")
    parser.add_argument("--profile", default="general", help=f"{', '.join(PROFILES)} or FILE.toml (default: general)")
    parser.add_argument("--strict", action="store_true", help="fail on a warning too")
    parser.add_argument("--json", metavar="FILE", help="write a JSON report (- for standard output)")
    parser.add_argument("--junit", metavar="FILE", help="write JUnit XML")
    parser.add_argument("--html", metavar="FILE", help="write one HTML file, with pictures that mark the defects")
    parser.add_argument("--blender", help="an executable, a Python with bpy, or a version (4.5)")
    parser.add_argument("--jobs", type=options.positive_int, default=0, metavar="N", help="files at once")
    parser.add_argument(
        "--timeout", type=options.seconds, default=_TIMEOUT, metavar="SECONDS", help="for each file (default: 600)"
    )
    parser.add_argument("--verbose", "-v", action="store_true", help="list every object, and say what to do")


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    profile = load_profile(arguments.profile)
    if all(profile.severity(check) == OFF for check in CHECKS):
        raise UsageError(f"{profile.name} turns every check off, so nothing would be checked")
    walk = Tally()
    paths = model_files.gather(arguments.paths, tally=walk)
    audits: dict[Path, Audit] = {}
    inputs = list(paths)
    for path in paths:  # Before a Blender starts, so that a bad file is refused at once.
        try:
            inputs += model_files.examine(path).companions
        except UsageError as error:
            audits[path] = Audit(str(path), problem=str(error))
    targets = {name: target for name in _FORMATS if (target := getattr(arguments, name)) is not None}
    for target in targets.values():
        if target.lower().endswith(model_files.SUFFIXES):  # `--json a.glb b.glb`, with the report's name forgotten.
            raise UsageError(f"will not write a report to {target}: it names a model")
    stream = outputs.Outputs(arguments, inputs).console
    console = audit_console.Console(stream, sys.stderr, arguments.strict, arguments.verbose)
    report = AuditReport(profile.name, "", arguments.strict, left_out=walk.left_out)

    def on_reply(path: Path, reply: Reply) -> None:
        audits[path] = _audit_of(path, reply)
        console.show(audits[path])

    for refused in audits.values():
        console.show(refused)
    with invocation.pool(arguments.jobs, bare=True) as pool:
        try:
            if readable := [path for path in paths if path not in audits]:
                with invocation.interruptible():
                    blender, *others = blenders.resolve([arguments.blender] if arguments.blender else [])
                if others and arguments.blender:
                    raise UsageError(f"audit takes one Blender, and {arguments.blender} names several")
                report.blender = str(pool.versions([blender])[0])
                shared = {"profile": asdict(profile), "picture": "html" in targets}
                jobs = {
                    path: Job("audit", {"path": str(path.absolute()), **shared}, arguments.timeout) for path in readable
                }
                pool.wait([pool.submit(blender, job, functools.partial(on_reply, path)) for path, job in jobs.items()])
        except KeyboardInterrupt:
            report.interrupted = True
        report.assets = [audits[path] for path in paths if path in audits]
        try:
            for name, target in targets.items():
                outputs.write(target, _FORMATS[name](report))
        finally:
            console.finish(report, arguments.verbose)
    return invocation.interrupt_code if report.interrupted else conclude(report.tally())


def _audit_of(path: Path, reply: Reply) -> Audit:
    if reply.status is Status.PASS:
        return Audit.from_json(reply.data | {"path": str(path), "seconds": round(reply.seconds, 3)})
    # The worker names the file by its absolute path.
    cause = reply.message.removeprefix(str(model_files.refusal(path.absolute(), "")))
    return Audit(str(path), problem=str(model_files.refusal(path, cause)), seconds=round(reply.seconds, 3))
