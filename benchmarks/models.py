"""`prepare` on real models, held against an outside renderer and beside gltfpack.

The git clones that models.toml names are in the folder WITNESS_MODELS, and are only read. Each model is prepared for
Godot, and three.js draws what went in and what came out, at rest and in a clip. The contact sheets show every pair.
It exits with 1 if a damaged model passes, over 1 in 20 sound ones fails, or under 9 in 10 come out sound.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import Error as PageError

from witness.benchmarks.clones import checked_out
from witness.benchmarks.lods import GLTFPACK
from witness.benchmarks.three_viewer import viewer
from witness.core.paths import PACKAGE_ROOT

LISTED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
BUDGET = 10_000
BLOCK = 4  # Pixels. Within one, a texture may slide.
VISIBLE = 0.15  # In sRGB.
MOST_DIFFERING = 0.03  # Of the blocks that show the model.
ROWS = 8  # Of a contact sheet.


@dataclass
class Row:
    """`differing` is the share of the model that three.js shows otherwise. `sizes` are ours and gltfpack's."""

    name: str
    status: str
    why: str
    is_sound: bool = False
    differing: float = 1.0
    sizes: tuple[int, int] = (0, 0)
    pictures: tuple[Image.Image, ...] = ()

    def __str__(self) -> str:
        looks = f"{'sound' if self.is_sound else 'DAMAGED'} {self.differing:.1%}" if self.pictures else "no output"
        return f"{self.name}: {self.status}, {looks}. {self.why}"


def differing_share(before: Image.Image, after: Image.Image) -> float:
    """At rest or in the clip, whichever is the greater."""
    first, second = (np.asarray(each.reduce(BLOCK)) / 255 for each in (before, after))
    shown = (first != first[0, 0]).any(axis=2) | (second != first[0, 0]).any(axis=2)
    halves = zip(np.hsplit(np.abs(first - second).max(axis=2) > VISIBLE, 2), np.hsplit(shown, 2), strict=True)
    return max(float(differs.sum() / max(half.sum(), 1)) for differs, half in halves)


def names_of(paths: list[str]) -> list[str]:
    """Each file's name without its ending or, where that is another's too, the shortest end of its path that is not."""
    ends = [
        [Path(path).stem, *("/".join(path.split("/")[-n:]) for n in range(1, path.count("/") + 2))] for path in paths
    ]
    counts = Counter(end for each in ends for end in each)
    return [next((end for end in each if counts[end] == 1), each[-1]) for each in ends]


def listed_models(chosen: str | None = None, only: Collection[str] | None = None) -> Iterator[tuple[str, Path, str]]:
    """Of one set, or of both: each model's name, its file until the next is asked for, and the Blender for it."""
    if "WITNESS_MODELS" not in os.environ:
        sys.exit("set WITNESS_MODELS to the folder that holds the clones")
    names = iter(
        names_of([f"{source['repository']}/{each}" for source in LISTED["source"] for each in source["models"]])
    )
    for source in LISTED["source"]:
        models = {each: next(names) for each in source["models"]}
        if only:
            models = {each: name for each, name in models.items() if {name, Path(each).stem} & {*only}}
        if not models or chosen not in (None, source["set"]):
            continue
        clone = Path(os.environ["WITNESS_MODELS"], source["repository"].partition("/")[2])
        with checked_out(clone, source["commit"], [*models, *source.get("also", ())]) as folder:
            for model, name in models.items():
                yield name, folder / model, source.get("blender", "5.2")


def preparing(root: Path, model: Path, blender: str, out: Path) -> list[str]:
    given = ["--engine", "godot", "--origin", "keep", "--budget", BUDGET, "--blender", blender, "--out", out]
    return list(map(str, [sys.executable, root, "prepare", model, *given, "--json", "-"]))


def packing(model: Path, report: dict[str, Any], out: Path) -> list[str]:
    """gltfpack, to as many triangles. It reads neither Draco nor FBX."""
    share = min(report["lods"][0]["triangles"] / report["source_triangles"], 1)
    return list(map(str, ["node", GLTFPACK, "-i", model, "-o", out, "-noq", "-kn", "-si", share]))


def tried(name: str, model: Path, blender: str, draw: Callable[..., list[Image.Image]]) -> Row:
    with tempfile.TemporaryDirectory() as out:
        done = subprocess.run(preparing(PACKAGE_ROOT, model, blender, Path(out)), capture_output=True, check=False)
        (report,) = json.loads(done.stdout)["assets"]
        if report["status"] == "error":
            return Row(name, "refused", report["message"])
        written, peer = Path(report["folder"], f"{report['name']}.glb"), Path(out, "peer.glb")
        subprocess.run(packing(model, report, peer), capture_output=True, check=False)
        try:
            pictures = draw(model, written)
        except PageError as error:
            return Row(name, report["status"], f"three.js cannot draw it: {error.message.splitlines()[0]}")
        differing = differing_share(*pictures)
        looks, why = LISTED["labels"].get(name, ("sound" if differing <= MOST_DIFFERING else "damaged", ""))
        failed = [f"{gate['name']} {gate['value']:g} {gate['detail']}" for gate in report["gates"] if not gate["ok"]]
        row = Row(name, report["status"], "; ".join(filter(None, [*failed, why])), looks == "sound", differing)
        row.pictures = tuple(pictures)
        if peer.exists():
            row.sizes = (written.stat().st_size, peer.stat().st_size)
        return row


def save_sheets(rows: list[Row], folder: Path) -> None:
    """A line for each model: the views of the input, then those of the output."""
    folder.mkdir(parents=True, exist_ok=True)
    rows = [row for row in rows if row.pictures]
    for start in range(0, len(rows), ROWS):
        width, height = rows[0].pictures[0].size
        sheet = Image.new("RGB", (2 * width, len(rows[start : start + ROWS]) * height))
        for line, row in enumerate(rows[start : start + ROWS]):
            for side, picture in enumerate(row.pictures):
                sheet.paste(picture, (side * width, line * height))
            ImageDraw.Draw(sheet).text((4, line * height + 2), str(row), font_size=16)
        sheet.save(folder / f"sheet-{start // ROWS + 1}.png")


def conclude(rows: list[Row]) -> int:
    sound = [row for row in rows if row.is_sound]
    missed = [row.name for row in rows if row.status == "pass" and not row.is_sound]
    doubted = [row.name for row in sound if row.status != "pass"]
    print(f"\n{len(sound)} of {len(rows)} came out sound")
    print(f"{len(missed)} damaged passed", *missed)
    print(f"{len(doubted)} sound failed", *doubted)
    if compared := [row for row in rows if any(row.sizes)]:
        sizes = np.sum([row.sizes for row in compared], axis=0) / 1e6
        print(f"MB {sizes[0]:.1f}, gltfpack {sizes[1]:.1f}")
    return int(not rows or bool(missed) or len(doubted) > len(sound) / 20 or len(sound) < 0.9 * len(rows))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sheets", type=Path, help="the folder for the contact sheets")
    parser.add_argument("--set", choices=("developed-on", "set-aside"), help="default: both")
    parser.add_argument(
        "--only", nargs="+", metavar="NAME", help="models, by their name in the output or without their ending"
    )
    arguments = parser.parse_args()
    rows = []
    with viewer() as draw:
        for listed in listed_models(arguments.set, arguments.only):
            rows.append(tried(*listed, draw))
            print(rows[-1], flush=True)
    save_sheets(rows, arguments.sheets)
    return conclude(rows)


if __name__ == "__main__":
    sys.exit(main())
