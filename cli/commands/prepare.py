"""`witness prepare`"""

import argparse
import functools
import json
import os
import re
import shutil
import sys
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, TextIO

from ...core.errors import UsageError
from ...core.paths import require_writable
from ...core.results import Status
from ...core.tally import Tally
from ...pipeline import model_files
from ...pipeline.prepare import delivery
from ...pipeline.prepare import options as choices
from ...pipeline.prepare.options import Options
from ...pipeline.prepare.report import PrepareReport
from ...reports import prepare_console
from ...runner import blenders
from ...runner.protocol import Job, Reply
from .. import options, outputs
from ..conclusion import conclude
from ..invocation import Invocation, Parser


def configure(parser: Parser) -> None:
    parser.epilog = f"The formats that can be read are {' '.join(model_files.SUFFIXES)}."
    parser._negative_number_matcher = re.compile(r"-[XYZxyz]$|-[\d.]+$")  # So that `--forward -Z` is not two options.
    parser.add_argument("paths", nargs="+", type=Path, metavar="FILE_OR_FOLDER")
    parser.add_argument("--engine", required=True, type=str.lower, choices=choices.ENGINES)
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="each asset gets a folder in it")
    parser.add_argument("--format", type=str.lower, choices=choices.FORMATS, help="default: glb for Godot, else fbx")
    parser.add_argument("--draco", action="store_true", help="compress the meshes of a .glb")

    add = parser.add_argument_group("place").add_argument
    add("--height", type=float, metavar="METRES", help="scale the model to this height")
    add("--up", type=str.upper, choices=choices.AXES, help="the file's axis that the model's top points along")
    add("--forward", type=str.upper, choices=choices.AXES, help="the file's axis that the model faces")
    add("--origin", type=_origin, choices=choices.ORIGINS, default="base", help="default: base")

    add = parser.add_argument_group("shape").add_argument
    add("--budget", type=options.positive_int, metavar="TRIANGLES", help="default: as many as the model has")
    add("--lods", type=choices.parse_shares, default=(1.0,), metavar="1,0.5,0.25", help="shares of the budget")
    add("--collider", type=str.lower, choices=choices.COLLIDERS, default="none", help="default: none")
    add("--max-error", type=float, default=5.0, metavar="PERCENT", help="of the diagonal, for LOD0 (default: 5)")
    add("--keep", type=choices.parse_names, default=(), metavar="colliders,lods", help="use the model's own")
    add("--merge", action="store_true", help="join the parts that stand still, and leave out their Empties")
    add("--clips", type=choices.parse_names, metavar="NAMES", help="keep only these clips, such as Walk,Run")
    add("--socket-names", choices=choices.SOCKET_NAMES, default="numbered", help="keep: SKT_Tip is Unreal's SOCKET_Tip")

    add = parser.add_argument_group("surface").add_argument
    add("--textures", type=str.lower, choices=choices.TEXTURES, default="keep", help="their format in a .glb")
    add("--flip-green", action="store_true", help="write normal maps with green down, for Unreal")
    add("--max-texture", type=options.positive_int, metavar="PIXELS", help="shrink larger textures")
    add("--lightmap-uv", action="store_true", help="give every LOD a second UV map for a lightmap")
    add("--bake-normals", action="store_true", help="keep the detail that decimation removes in a normal map")
    add("--bake-size", type=options.positive_int, metavar="PIXELS", help="default: the largest texture, 1024 to 4096")

    add = parser.add_argument_group("running").add_argument
    add("--strict", action="store_true", help="fail on a warning of the audit too")
    add("--json", metavar="FILE", help="write all the reports as one (- for standard output)")
    add("--html", metavar="FILE", help="write a page that shows each asset before and after")
    add("--blender", help="an executable, a Python with bpy, or a version (4.5)")
    add("--jobs", type=options.positive_int, default=0, metavar="N", help="files at once")
    add("--timeout", type=options.seconds, default=choices.TIMEOUT, metavar="SECONDS", help="for each (default: 1800)")
    add("--verbose", "-v", action="store_true", help="show every gate, and the audit's warnings")


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    chosen = Options(**{each.name: getattr(arguments, each.name) for each in fields(Options)})
    for target in _reports(arguments):
        if target.lower().endswith(model_files.SUFFIXES):
            raise UsageError(f"will not write a report to {target}: it names a model")
    if len({os.path.realpath(target) for target in _reports(arguments)}) < len(_reports(arguments)):
        raise UsageError(f"--json and --html both name {arguments.html}")
    require_writable(arguments.out / "new" / "file")
    batch = _Batch(arguments)
    interrupted = False
    with invocation.pool(arguments.jobs, bare=True) as pool:
        try:
            if batch.folders:
                with invocation.interruptible():
                    blender, *others = blenders.resolve([arguments.blender] if arguments.blender else [])
                if others and arguments.blender:
                    raise UsageError(f"prepare takes one Blender, and {arguments.blender} names several")
                pool.versions([blender])
                tickets = []
                for path, folder in batch.folders.items():
                    made = pool.new_folder("prepare")
                    given: dict[str, Any] = {"name": folder.name, "source": _source(path), "folder": str(made)}
                    given |= {"options": asdict(chosen), "illustrated": arguments.html is not None}
                    job = Job("prepare", given, arguments.timeout, keeps_file=True)  # Each starts with an empty one.
                    tickets.append(pool.submit(blender, job, functools.partial(batch.receive, path, made)))
                pool.wait(tickets)
        except KeyboardInterrupt:
            interrupted = True
        code = batch.finish()
    return invocation.interrupt_code if interrupted else code


class _Batch:
    """Bad files are refused at once, before a Blender starts. Each of the others gets a folder."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self._arguments = arguments
        # An earlier run's results are not taken for inputs when --out lies in the folder that is searched.
        earlier = [each for each in arguments.out.glob("*/") if delivery.earlier_files(each)]
        self._tally = Tally()
        self._paths = model_files.gather(arguments.paths, earlier, self._tally)
        self._inputs = list(self._paths)
        self._results: dict[Path, dict[str, Any]] = {}
        self._pictures: dict[str, dict[str, str]] = {}
        self.folders: dict[Path, Path] = {}
        taken: set[str] = set()
        for path in self._paths:
            try:
                file = model_files.examine(path)
                self._inputs += file.companions
                if file.missing_textures:
                    raise model_files.refusal(path, f"its texture {file.missing_textures[0]} is missing")
                self.folders[path] = delivery.folder_for(arguments.out, path.stem, _source(path), taken)
            except UsageError as error:
                self._refuse(path, error)
        for target in _reports(arguments):
            outputs.require_target(target, self._inputs)
        self._console: TextIO = sys.stderr if outputs.STANDARD_OUTPUT in _reports(arguments) else sys.stdout

    def receive(self, path: Path, made: Path, reply: Reply) -> None:
        try:
            if reply.status is not Status.PASS:
                if self._arguments.verbose:
                    print(reply.traceback, end="", file=sys.stderr)
                raise UsageError(reply.message.removeprefix(str(model_files.refusal(Path(_source(path)), ""))))
            delivery.deliver(made, self.folders[path], self._inputs)
        except UsageError as error:
            self._refuse(path, model_files.refusal(path, error))
            return
        finally:
            shutil.rmtree(made, ignore_errors=True)
        report = PrepareReport.from_json(reply.data)
        if self._arguments.html is not None:
            self._pictures[str(path)] = report.pictures
        status = "pass" if report.ok and not (self._arguments.strict and report.findings) else "fail"
        self._results[path] = {
            "path": str(path),
            "folder": str(self.folders[path]),
            **report.to_json(),
            "status": status,
        }
        detail = {"verbose": self._arguments.verbose, "strict": self._arguments.strict}
        text = prepare_console.asset_text(report, status, path, self.folders[path], **detail)
        print(text, file=self._console, flush=True)

    def finish(self) -> int:
        results = [self._results[path] for path in self._paths if path in self._results]
        statuses = [result["status"] for result in results]
        if self._arguments.json is not None:
            outputs.write(self._arguments.json, json.dumps({"schema": 1, "assets": results}, indent=1) + "\n")
        if self._arguments.html is not None:
            from ...reports import prepare_html

            outputs.write(self._arguments.html, prepare_html.render(results, self._pictures))
        if len(self._paths) > 1:
            print(prepare_console.summary(statuses), file=self._console)
        for status in statuses:
            self._tally.count_status(status)
        return conclude(self._tally)

    def _refuse(self, path: Path, error: UsageError) -> None:
        self._results[path] = {"path": str(path), "status": "error", "message": str(error)}
        print(f"witness: {error}", file=sys.stderr, flush=True)


def _reports(arguments: argparse.Namespace) -> list[str]:
    return [target for target in (arguments.json, arguments.html) if target is not None]


def _source(path: Path) -> str:
    return os.path.abspath(path)


def _origin(text: str) -> str:
    return text.lower().replace("center", "centre")
