"""The figures of `witness compare`. This runs real add-ons, whose git clones are in the folder that WITNESS_ADDONS
names. WITNESS_USES names a folder with a use script for some of them, as NAME.py.

It exits with 1 if a figure misses its bound, or a survivor or a difference has no label in compare_labels.toml.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from witness.benchmarks.clones import RELEASE_0_2_0, checked_out
from witness.benchmarks.compare_addons import ADDONS, LABELS, NEW, OLD, copy_of, empty_cache, measured, use_scripts
from witness.benchmarks.compare_mutation import mutation
from witness.core.paths import PACKAGE_ROOT

WRONG_PORTS = ("io_scene_cast", "aov_connector", "mio3_uv")
RUNS = 10
GRID = """\
import bpy

bpy.ops.mesh.primitive_grid_add(x_subdivisions={side}, y_subdivisions={side})
grid = bpy.context.object
grid.modifiers.new("Lift", "DISPLACE")
grid.data.vertices[{side}].co.z = {height}
"""


def ports(names: Sequence[str]) -> bool:
    """What the `port` of 0.2.0 made of each, or the copy of it that is in the folder that WITNESS_PORTS names."""
    labels = tomllib.loads(LABELS.read_text("utf-8"))["differences"]
    totals: Counter[str] = Counter()
    is_met = True
    for name in filter(use_scripts, names):
        with copy_of(name) as original, empty_cache():
            ported = Path(os.environ.get("WITNESS_PORTS", original), name).resolve()
            if not ported.is_dir():
                ported = _ported(original)
            command = ("compare", ported, "--against", original, "--blender", OLD, "--blender", NEW)
            used, unused = (measured(*command, *more).report for more in (_uses(name), ()))
        print(f"{name}, with its use script: {used['summary']}\n{name}, without: {unused['summary']}")
        is_met &= name not in WRONG_PORTS or (used["verdict"] == "differs" and unused["verdict"] != "same")
        known = labels.get(name, {})
        for key, each in {_key(each): each for each in used["differences"] + unused["differences"]}.items():
            label = f"on {OLD} only"
            if each["blenders"] != [each["baseline"]]:
                label = next((label for label in known if key in known[label]), "unlabelled")
                totals[label] += 1
            print(f"  {label}: {key}\n      {each['path']}:{each['line']}: {each['sentence']}")
    print(f"Real differences between versions: {totals['real']} of {totals.total()}")
    return is_met and totals["real"] >= 0.9 * totals.total() and not totals["unlabelled"]


def itself(names: Sequence[str]) -> bool:
    """The add-ons take turns, and every run makes its own baseline."""
    differing = 0
    for name in (list(names) * RUNS)[:RUNS]:
        with copy_of(name) as original, copy_of(name) as same, empty_cache():
            report = measured("compare", same, "--against", original, "--blender", OLD, *_uses(name)).report
        differing += report["verdict"] == "differs"
        print(f"{name}: {report['summary']} Unstable: {len(report['unstable'])}")
        for each in report["differences"]:
            print(f"    {each['sentence']}")
    print(f"Runs that differ: {differing} of {RUNS}")
    return not differing


def cost(names: Sequence[str]) -> bool:
    """With no use script, so that both commands run the same cases. The first run has two sides, and the next one."""
    is_met = True
    for name in names:
        with copy_of(name) as original, copy_of(name) as same, empty_cache():
            check = measured("check-addon", original, "--operators", "--blender", OLD).seconds
            first, cached = (measured("compare", same, "--against", original, "--blender", OLD).seconds for _ in "12")
        print(
            f"{name}: check-addon {check:.1f} s; compare {first:.1f} s, {first / 2 / check:.2f} times a side; "
            f"with the baseline cached {cached:.1f} s, {cached / check:.2f} times"
        )
        is_met &= max(first / 2, cached) <= 1.5 * check
    return is_met


def scale(names: Sequence[str]) -> bool:
    """Ten times the faces may cost twelve times as much."""
    is_met = True
    for verdict, height in (("same", 0.5), ("differs", 0.6)):
        before = None
        for side in (100, 316, 1000):
            with tempfile.TemporaryDirectory() as folder, empty_cache():
                old, new = Path(folder, "old.py"), Path(folder, "new.py")
                old.write_text(GRID.format(side=side, height=0.5))
                new.write_text(GRID.format(side=side, height=height))
                run = measured("compare", new, "--against", old, "--blender", OLD)
            print(f"{side**2:,} faces: {run.report['verdict']}, {run.seconds:.1f} s, {run.megabytes:.0f} MB")
            is_met &= run.report["verdict"] == verdict
            is_met &= not before or max(run.seconds / before.seconds, run.megabytes / before.megabytes) <= 12
            before = run
    return is_met


def _uses(name: str) -> list[str]:
    return [f"--use={each}" for each in use_scripts(name)]


def _key(difference: dict[str, str]) -> str:
    return f"{difference['case']}: {difference['what']}"


def _ported(original: Path) -> Path:
    folder = Path(shutil.copytree(original, original.parent / "ported" / original.name))
    with checked_out(PACKAGE_ROOT, RELEASE_0_2_0, ["."]) as release:
        command = [sys.executable, str(release / "__main__.py"), "port", str(folder), "--target", "4.5-5.3"]
        done = subprocess.run(command, capture_output=True, check=False)
    if b"Mended" not in done.stdout:
        sys.exit(done.stderr.decode(errors="replace"))
    return folder


def main() -> int:
    figures = {each.__name__: each for each in (mutation, ports, itself, cost, scale)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("figure", choices=figures)
    parser.add_argument("--addon", action="append", choices=ADDONS, help="only this one (repeatable)")
    arguments = parser.parse_args()
    for name in ("WITNESS_ADDONS", "WITNESS_USES") if arguments.figure != "scale" else ():
        if not os.path.isdir(os.environ.get(name, "")):
            parser.error(f"set {name} to a folder; see --help")
        os.environ[name] = os.path.abspath(os.environ[name])
    return int(not figures[arguments.figure](arguments.addon or list(ADDONS)))


if __name__ == "__main__":
    sys.exit(main())
