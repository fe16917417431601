"""Renew what docs/ holds of the gallery: the matrix's reports, the stills, strip.webp and matrix.md.

What the selection leaves out keeps its results and its still.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path

from PIL import Image

from witness.core.description import WitnessInfo
from witness.core.paths import PACKAGE_ROOT, write_whole
from witness.core.results import Report, Run
from witness.core.versions import DEFAULT_RELEASE, RELEASES
from witness.reports import json_report
from witness.reports.gallery import markdown
from witness.reports.gallery.entries import FEATURED, entries_of
from witness.reports.gallery.evidence import Evidence, compact, publishable
from witness.reports.gallery.stills import COMMITTED, DIGESTS, digests_file, still_name, stills_in

WITNESS = [sys.executable, str(PACKAGE_ROOT / "__main__.py")]
TUNED_ON = f"--blender={DEFAULT_RELEASE}"
STEPS = ("run", "falsify", "stills")
STRIP_COLUMNS, STRIP_ROWS, TILE, GAP = 4, 2, (480, 300), 8


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", metavar="NAME or GLOB", help="the witnesses (default: all)")
    parser.add_argument("--tag", action="append", default=[], help="only witnesses with this tag")
    parser.add_argument("--skip-tag", action="append", default=[], metavar="TAG", help="leave out this tag")
    parser.add_argument("--only", action="append", choices=STEPS, help="take only this step (repeatable)")
    parser.add_argument("--blender", action="append", help="renew only this column of the matrix (repeatable)")
    parser.add_argument("--redraw", action="store_true", help="render the stills, changed or not")
    parser.add_argument("--jobs", metavar="N", help="workers at once")
    parser.add_argument("--docs", type=Path, default=COMMITTED, metavar="DIR", help="write here in place of docs/")
    arguments = parser.parse_args()
    docs, steps = arguments.docs.resolve(), arguments.only or STEPS
    selection = [*arguments.patterns, *flags("tag", arguments.tag), *flags("skip-tag", arguments.skip_tag)]
    selection += ["--timeout=600", *flags("jobs", [arguments.jobs] if arguments.jobs else [])]

    codes = []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        infos = catalogue()
        names = [info.name for info in infos]
        for command in (step for step in ("run", "falsify") if step in steps):
            fresh = scratch / f"{command}.json"
            columns = flags("blender", arguments.blender or [str(each) for each in RELEASES])
            codes.append(witness(command, *selection, *columns, "--json", fresh))
            if not fresh.exists():
                return codes[-1]
            renew_report(docs / "matrix" / fresh.name, json_report.read(fresh), names)
        reports = sorted((docs / "matrix").glob("*.json"))
        if docs / "matrix" / "run.json" not in reports:
            parser.error(f"{docs / 'matrix'} has no run.json yet: take the step `run` first")
        evidence = Evidence.of({path.name: json_report.read(path) for path in reports}, names)
        write_whole(docs / "matrix.md", markdown.render(entries_of(infos, evidence, ()), evidence))
        if "stills" in steps:
            site, redraw = scratch / "site", ["--redraw"] if arguments.redraw else []
            try:
                codes.append(witness("gallery", *selection, TUNED_ON, *redraw, "--out", site, "--reports", *reports))
            finally:  # What was rendered before an interruption is kept.
                renew_stills(docs, site, [info.name for info in infos if info.still])
            write_strip(docs)
    return int(any(codes))


def flags(name: str, values: Sequence[str]) -> list[str]:
    return [f"--{name}={value}" for value in values]


def witness(*arguments: object) -> int:
    return subprocess.run([*WITNESS, *map(str, arguments)], cwd=PACKAGE_ROOT, check=False).returncode


def catalogue() -> list[WitnessInfo]:
    done = subprocess.run([*WITNESS, "list", TUNED_ON, "--json"], cwd=PACKAGE_ROOT, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(done.returncode)
    return [WitnessInfo.from_json(each) for each in json.loads(done.stdout)["witnesses"]]


def renew_report(path: Path, fresh: Report, names: Sequence[str]) -> None:
    """A newer build of a release takes over its column, and inherits none of the older one's results."""
    if fresh.interrupted:
        sys.exit(f"{path} is left as it was, since the run was interrupted.")
    columns = {run.version.release: run for run in (json_report.read(path).runs if path.exists() else ())}
    renewed = {result.witness for result in fresh.results()}
    for run in fresh.runs:
        old = columns.get(run.version.release, run)
        kept = [result for result in old.results if old.blender == run.blender and result.witness not in renewed]
        columns[run.version.release] = Run(run.blender, sorted(kept + run.results, key=lambda result: result.witness))
    runs = sorted(columns.values(), key=lambda run: run.version)
    write_whole(path, compact(publishable(Report(runs, fresh.command), names)))


def renew_stills(docs: Path, site: Path, pictured: Collection[str]) -> None:
    stills = stills_in(docs)
    for name in [name for name in stills if name not in pictured]:
        stills.pop(name).path.unlink()
    for name, still in stills_in(site).items():
        write_whole(docs / still_name(name), still.path.read_bytes())
        stills[name] = still
    write_whole(docs / DIGESTS, digests_file(stills))


def write_strip(docs: Path) -> None:
    stills = stills_in(docs)
    if missing := [name for name in FEATURED if name not in stills]:
        print(f"strip.webp is left as it was: there is no still of {', '.join(missing)}")
        return
    width, height = TILE[0] + GAP, TILE[1] + GAP
    strip = Image.new("RGBA", (STRIP_COLUMNS * width - GAP, STRIP_ROWS * height - GAP))
    for place, name in enumerate(FEATURED[: STRIP_COLUMNS * STRIP_ROWS]):
        row, column = divmod(place, STRIP_COLUMNS)
        with Image.open(stills[name].path) as still:
            strip.paste(still.resize(TILE, Image.Resampling.LANCZOS), (column * width, row * height))
    strip.save(docs / "strip.webp", quality=88, method=6)


if __name__ == "__main__":
    sys.exit(main())
