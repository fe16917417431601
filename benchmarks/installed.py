"""`check-installed` on real add-ons, whose git clones are in the folder that WITNESS_ADDONS names.

Its "will not enable" is held against `check-addon`, which enables each add-on, so read them first. It exits with 1 if
that verdict is ever false, or with --speed if thirty add-ons of 10,000 lines take over 30 s or are read twice.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from witness.benchmarks.clones import checked_out
from witness.core.paths import PACKAGE_ROOT
from witness.core.toml_file import read_toml

VERSIONS = ("4.2", "4.5", "5.0", "5.2")
# A repository on GitHub, a commit, and the add-on's place in it.
SETS = {
    "developed-on": [
        ("franMarz/TexTools-Blender", "89cb4cf", "."),
        ("nutti/Magic-UV", "cc0635a", "src/magic_uv"),
        ("Ghostkeeper/Blender3mfFormat", "dee965f", "io_mesh_3mf"),
        ("GDQuest/blender-power-sequencer", "58814a1", "."),
        ("digicreatures/rigacar", "f25da07", "."),
        ("pKrime/Expy-Kit", "3c4d5d7", "."),
        ("enziop/mixamo_converter", "04aff50", "."),
    ],
    "set-aside": [
        ("Radivarig/UvSquares", "c87b761", "."),
        ("kevancress/MeasureIt_ARCH", "1c12bdf", "."),
        ("stuffmatic/fSpy-Blender", "eec40b0", "fspy_blender"),
        ("godotengine/godot-blender-exporter", "2394c7a", "io_scene_godot"),
        ("friggog/tree-gen", "f9b616a", "."),
        ("shteeve3d/blender-wiggle-2", "02c4f0f", "wiggle_2.py"),
        ("EdyJ/blender-to-unity-fbx-exporter", "220480c", "blender-to-unity-fbx-exporter.py"),
    ],
    # The last commits before June 2022, as a person has them who never updated.
    "set-aside-old": [
        ("Radivarig/UvSquares", "7086985", "."),
        ("kevancress/MeasureIt_ARCH", "9ec70f2", "."),
        ("godotengine/godot-blender-exporter", "b8b883d", "io_scene_godot"),
        ("friggog/tree-gen", "68cb79c", "."),
        ("hlorus/CAD_Sketcher", "8d9be78", "."),
    ],
}
# These have not been read for what enabling them does, so their code is never run.
ONLY_READ = [
    ("Pullusb/Tesselate_texture_plane", "24c0896", "."),
    ("niftools/blender_niftools_addon", "0305c8d5", "io_scene_niftools"),
    ("teamneoneko/Avatar-Toolkit", "4d1a468", "."),
    ("Hubs-Foundation/hubs-blender-exporter", "f93a762", "addons/io_hubs_addon"),
    ("X-Plane/XPlane2Blender", "295c894c", "io_xplane2blender"),
    ("PavelBlend/blender-xray", "9585d6b7", "io_scene_xray"),
    ("Parik27/DragonFF", "19f7ff8", "."),
    ("REDxEYE/SourceIO", "a94b6ff7", "."),
    ("NSACloud/RE-Mesh-Editor", "622daa7", "."),
    ("chsh2/nijiGPen", "c8c8205", "."),
    ("Nusiq/mcblend", "bd67a5b", "mcblend"),
    ("natapol2547/paintsystem", "d24f874", "."),
    ("dfki-ric/phobos", "a613e31e", "phobos"),
    ("InteractiveComputerGraphics/blender-sequence-loader", "b5316ab", "."),
    ("Shriinivas/blenderbezierutils", "6c95f35", "bezier_utils"),
    ("nickberckley/keymesh", "c472022", "source"),
    ("Sprytile/Sprytile", "6b68d00", "."),
    ("oRazeD/GrabDoc", "3489401", "."),
]
CODE = ("*.py", "*.toml")
CODE_AND_DATA = (*CODE, "*.json", "*.glsl", "*.txt", "*.png", "*.bip")


def witness(profile: Path, *arguments: str | Path) -> dict[str, Any]:
    command = [sys.executable, PACKAGE_ROOT, *arguments, "--json", "-"]
    done = subprocess.run(command, env=os.environ | {"BLENDER_USER_RESOURCES": str(profile)}, capture_output=True)
    return dict(json.loads(done.stdout)) if done.stdout else sys.exit(done.stderr.decode(errors="replace"))


def install(
    profile: Path, repository: str, commit: str, place: str, suffix: str = "", wanted: Sequence[str] = CODE_AND_DATA
) -> Path:
    clone = Path(os.environ["WITNESS_ADDONS"], repository.partition("/")[2])
    with checked_out(clone, commit, wanted) as folder:
        source = (folder / place).resolve()
        target = profile / "scripts" / "addons" / (source.name.replace("-", "_") + suffix)
        if (manifest := source / "blender_manifest.toml").exists():
            target = profile / "extensions" / "user_default" / (read_toml(manifest)["id"] + suffix)
        target.parent.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copytree(source, target) if source.is_dir() else shutil.copy(source, target))


def accuracy(profile: Path, chosen: str) -> int:
    paths = [install(profile, *each) for each in SETS[chosen]]
    counts: Counter[str] = Counter()
    for version in VERSIONS:
        listed = witness(profile, "check-installed", "--blender", "4.5", "--target", version)["addons"]
        for path, said in ((path, next(each for each in listed if each["path"] == str(path))) for path in paths):
            results = witness(profile, "check-addon", path, "--blender", version)["runs"][0]["results"]
            step = next((each for each in results if each["witness"] == "enable"), {"status": "skip", "message": ""})
            truth = {"pass": "enables", "skip": "was not tried"}.get(step["status"], "does not enable")
            foreseen = said["verdict"] if said["verdict"].endswith("not enable") else "another verdict"
            counts[f"{truth}: {foreseen}"] += 1
            if said["will_not_enable"] == (truth == "enables"):
                print(f"{path.name} on {version} {truth}: {step['message'][:200]}")
                print(f"  {said['verdict']}: {said['message']}")
    print("\n".join(f"{count:3} {what}" for what, count in sorted(counts.items())))
    return int(bool(counts["enables: Will not enable"]))


def buttons(profile: Path, chosen: str) -> int:
    """On the newest version, the lines that it foresees against those that raise when every operator is called."""
    paths = [install(profile, *each) for each in SETS[chosen]]
    listed = witness(profile, "check-installed", "--blender", "4.5", "--target", VERSIONS[-1])["addons"]
    for said in (each for each in listed if Path(each["path"]) in paths):
        options = ["--operators", "--blender", "4.5", "--blender", VERSIONS[-1]]
        results = witness(profile, "check-addon", said["path"], *options)["runs"][1]["results"]
        faults = [text for each in results if not each["witness"].startswith("lint") for text in each["faults"]]
        raised = {found[1] for text in faults if (found := re.search(r"([\w-]+\.py:\d+)", text))}
        foreseen = {f"{Path(e['path']).name}:{e['line']}" for e in said["findings"] if e["severity"] == "error"}
        print(f"{said['name']}: {said['verdict']}. Of {len(foreseen)} lines foreseen, {len(foreseen & raised)} raised")
        print(f"  raised and not foreseen: {', '.join(sorted(raised - foreseen)) or 'none'}")
    return 0


def lines(profile: Path) -> int:
    """Every verdict and error line on the newest version, to be labelled."""
    for each in ONLY_READ:
        install(profile, *each, wanted=CODE)
    for said in witness(profile, "check-installed", "--blender", "4.5", "--target", VERSIONS[-1])["addons"]:
        print(f"{said['name']}: {said['verdict']}")
        for found in (each for each in said["findings"] if each["severity"] == "error"):
            print(f"  {found['path']}:{found['line']} {found['message']} | {found['code']}")
    return 0


def speed(profile: Path) -> int:
    os.environ["WITNESS_CACHE"] = str(profile / "cache")
    paths = [install(profile, *SETS["developed-on"][3], suffix=f"_{number}") for number in range(30)]
    lines = sum(file.read_bytes().count(b"\n") for path in paths for file in path.rglob("*.py"))
    seconds = []
    for _ in range(2):
        started = time.perf_counter()
        addons = witness(profile, "check-installed", "--blender", os.environ["WITNESS_BLENDER"])["addons"]
        seconds.append(time.perf_counter() - started)
    scaled = seconds[0] * 300_000 / lines
    print(f"{len(addons)} add-ons, {lines:,} lines: {seconds[0]:.1f} s, or {scaled:.1f} s for 300,000 (at most 30)")
    print(f"Again: {seconds[1]:.1f} s, with {sum(each['cached'] for each in addons)} not read twice")
    return int(scaled > 30 or not all(each["cached"] for each in addons))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--set", choices=SETS, default="developed-on")
    parser.add_argument(
        "--speed", action="store_true", help="time it instead, in the Blender that WITNESS_BLENDER names"
    )
    parser.add_argument(
        "--buttons", action="store_true", help="instead, hold its errors against calling every operator"
    )
    parser.add_argument("--lines", action="store_true", help="instead, list the errors in add-ons that are only read")
    arguments = parser.parse_args()
    if "WITNESS_ADDONS" not in os.environ:
        parser.error("set WITNESS_ADDONS to the folder that holds the add-ons' clones")
    with tempfile.TemporaryDirectory() as folder:
        if arguments.speed or arguments.lines:
            return (speed if arguments.speed else lines)(Path(folder))
        return (buttons if arguments.buttons else accuracy)(Path(folder), arguments.set)


if __name__ == "__main__":
    sys.exit(main())
