"""The linter on real add-ons, whose git clones are in the folder that WITNESS_ADDONS names.

errors  how many error lines are true, by the labels in lint_labels/; it prints those that are false or unlabelled
fixes   how many of the lines that an add-on's own compatibility fix mended are flagged in the commit before it
speed   lines a second, one small file, and the growth of time and memory at ten times the size

It exits with 1 if a figure misses its bound, or an error has no label. The clones are only read.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from witness.benchmarks.clones import checked_out
from witness.benchmarks.lint import ROOT, Run, lint
from witness.core.versions import RELEASES

LABELS_FOLDER = Path(__file__).with_name("lint_labels")
PARTS = ("errors", "fixes", "speed")
SMALL = 'import bpy\nbpy.data.materials.new("Glass").shadow_method = "NONE"\n'
MACRO = 'bpy.ops.mesh.primitive_cube_add()\no = bpy.context.active_object\no.name = "c"\n'
HELPER = """
def step_{0}(obj, frames):
    for frame in frames:
        obj.keyframe_insert("location", frame=frame)
    return step_{1}(obj, frames) if frames else obj.animation_data.action.fcurves
"""

Label = dict[str, Any]
Place = tuple[str, int]
Linter = Callable[..., Run]


def places(lines: dict[str, list[int]]) -> set[Place]:
    return {(path, line) for path, numbers in lines.items() for line in numbers}


def place_of(finding: dict[str, Any]) -> Place:
    return Path(finding["path"]).as_posix(), finding["line"]


def share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,}" + (f" ({part / whole:.1%})" if whole else "")


def judge_errors(addons: list[Label], runs: list[Run]) -> bool:
    """A line counts once, however many errors it has."""
    totals: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for addon, run in zip(addons, runs, strict=True):
        errors = {place_of(each): each for each in run.report["findings"] if each["severity"] == "error"}
        true, false = places(addon.get("true", {})), places(addon.get("false", {}))
        sorts = {
            "false": errors.keys() & false,
            "unlabelled": errors.keys() - true - false,
            "lost": true - errors.keys(),
        }
        counts = Counter({sort: len(found) for sort, found in sorts.items()})
        counts.update(true=len(errors.keys() & true), lines=run.report["summary"]["lines"])
        totals[addon["maintained"]].update(counts)
        print(f"{addon['name']}: {', '.join(f'{counts[sort]:,} {sort}' for sort in ('lines', 'true', *sorts))}")
        for sort, found in sorts.items():
            for path, line in sorted(found):
                error = errors.get((path, line))
                what = f"{error['message']} | {error['code']}" if error else "true, but no longer an error"
                print(f"    {sort} {path}:{line}: {what}")
    is_met = True
    for title, counts in (("Maintained add-ons", totals[True]), ("All add-ons", totals[True] + totals[False])):
        if lines := counts["lines"]:
            true_lines, judged = counts["true"], counts["true"] + counts["false"]
            print(
                f"{title}: {share(true_lines, judged)} error lines are true; "
                f"{counts['false'] * 30_000 / lines:.2f} false in 30,000 lines, of {lines:,}; "
                f"{counts['unlabelled']} unlabelled; {counts['lost']} true ones lost"
            )
            is_met &= true_lines >= 0.9 * judged and counts["false"] * 30_000 <= lines
            is_met &= not counts["unlabelled"] and not counts["lost"]
    return is_met


def judge_fixes(addons: list[Label], clones: Path, linter: Linter) -> bool:
    """A warning counts only if it is about versions, so that advice on style cannot score by chance."""
    counts: Counter[str] = Counter()
    for addon in addons:
        for fix in addon.get("fix", ()):
            with checked_out(clones / addon["name"], f"{fix['commit']}^") as folder:
                inside = fix.get("folder", addon["folder"])
                report = linter(inside, "--target", f"{RELEASES[0]}-{RELEASES[-1]}", folder=folder).report
            findings = [each for each in report["findings"] if fix["breaks_on"] in each["versions"]]
            errors = {place_of(each) for each in findings if each["severity"] == "error"}
            flagged = errors | {place_of(each) for each in findings if len(each["versions"]) < len(RELEASES)}
            broken = places(fix["lines"])
            counts.update(broken=len(broken), flagged=len(broken & flagged), errors=len(broken & errors))
            print(f"{addon['name']} before {fix['commit']}: {len(broken & flagged)} of {len(broken)}", flush=True)
            for path, line in sorted(broken - flagged):
                print(f"    missed {path}:{line}")
    print(
        f"Lines that fixes mended: {share(counts['flagged'], counts['broken'])} flagged, {counts['errors']} as errors"
    )
    return counts["flagged"] >= 0.9 * counts["broken"]


def judge_speed(addons: list[Label], runs: list[Run], clones: Path, linter: Linter) -> bool:
    lines, seconds = sum(run.report["summary"]["lines"] for run in runs), sum(run.seconds for run in runs)
    print(f"{lines:,} lines at {lines / seconds:,.0f} a second")
    with tempfile.TemporaryDirectory() as name, checked_out(clones / addons[0]["name"], addons[0]["commit"]) as real:

        def script(text: str) -> Path:
            path = Path(tempfile.mkdtemp(dir=name), "script.py")
            path.write_text(text, "utf-8")
            return path

        def copies(count: int) -> Path:
            package = script("bl_info = {}\n")
            package.rename(package.with_name("__init__.py"))
            for index in range(count):
                inner = shutil.copytree(real / addons[0]["folder"], package.with_name(f"copy_{index}"))
                # Without what marks an add-on's root, all the copies are one project.
                (inner / "blender_manifest.toml").unlink(missing_ok=True)
                (start := inner / "__init__.py").write_bytes(start.read_bytes().replace(b"bl_info", b"about"))
            return package.parent

        small = script(SMALL)
        start = statistics.median(linter(small).seconds for _ in range(9))
        print(f"One small file, in a new process: {start:.2f} s", flush=True)
        shapes: dict[str, Callable[[int], Path]] = {
            "a recorded macro": lambda times: script("import bpy\n" + MACRO * 300 * times),
            "a chain of helpers": lambda times: script(
                "import bpy\n"
                + "".join(HELPER.format(index, index + 1) for index in range(300 * times))
                + "step_0(bpy.context.object, [1])\n"
            ),
            f"copies of {addons[0]['name']} in one package": copies,
        }
        is_met = lines / seconds >= 15_000 and start <= 0.3
        for title, make in shapes.items():
            one, ten = linter(make(1)), linter(make(10))
            time, memory = ten.seconds / one.seconds, ten.memory / one.memory
            print(f"Ten times {title}: {time:.1f} times the time ({ten.seconds:.1f} s), {memory:.1f} times the memory")
            is_met &= max(time, memory) <= 12
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--part", action="append", choices=PARTS, help="only this part (repeatable)")
    sets = sorted(each.stem for each in LABELS_FOLDER.glob("*.toml"))
    parser.add_argument("--set", choices=sets, default="developed-on", help="which add-ons (default: %(default)s)")
    parser.add_argument("--addon", action="append", metavar="NAME", help="only this add-on of the set (repeatable)")
    parser.add_argument("--checkout", type=Path, default=ROOT, help="measure the linter of another checkout")
    arguments = parser.parse_args()
    if "WITNESS_ADDONS" not in os.environ:
        parser.error("set WITNESS_ADDONS to the folder that holds the add-ons' clones")
    clones, parts = Path(os.environ["WITNESS_ADDONS"]), arguments.part or PARTS
    listed = tomllib.loads((LABELS_FOLDER / f"{arguments.set}.toml").read_text("utf-8")).get("addon", [])
    addons = [each | {"name": each["repository"].partition("/")[2]} for each in listed]
    if unknown := set(arguments.addon or ()) - {each["name"] for each in addons}:
        parser.error(f"the set {arguments.set} has no {', '.join(sorted(unknown))}")
    addons = [each for each in addons if not arguments.addon or each["name"] in arguments.addon]
    if not addons:
        parser.error(f"the set {arguments.set} is empty")
    if absent := [each["repository"] for each in addons if not (clones / each["name"]).is_dir()]:
        parser.error(f"{clones} has no clone of {', '.join(absent)}")

    linter = partial(lint, checkout=arguments.checkout.resolve())
    runs, met = [], []
    for addon in addons if {"errors", "speed"} & set(parts) else ():
        with checked_out(clones / addon["name"], addon["commit"]) as folder:
            runs.append(linter(addon["folder"], folder=folder))
    if "errors" in parts:
        met.append(judge_errors(addons, runs))
    if "fixes" in parts:
        met.append(judge_fixes(addons, clones, linter))
    if "speed" in parts:
        met.append(judge_speed(addons, runs, clones, linter))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
