"""How many kinds of damage to real outputs of `prepare` its gates fail.

    WITNESS_MODELS=FOLDER python benchmarks/judge_mutation.py [VERSION [FOLDER_FOR_FILES [KIND ...]]]

Each model, one of models.toml, is prepared for Godot whole, and decimated to the lowest of four shares at which it
passes. Then it is prepared again for each damage, which is done to the written file before the gates read it. A kind
is caught only if every one of its trials fails. It exits with 1 if under 19 of the twenty are.
"""

import os
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from typing import Any
from unittest import mock

from witness.benchmarks import in_wheel
from witness.benchmarks.clones import checked_out
from witness.benchmarks.glb_damage import Damage

Trials = dict[str, list[tuple[str, ...]]]
# For each kind its trials: a model, and the names of what is hit. A kind is a method of `Damage`, up to any comma.
TWENTY: Trials = {
    "part_flipped": [("CesiumMilkTruck", "Wheels"), ("Flower", "Stem"), ("character", "arm-left")],
    "alpha_zeroed": [("CesiumMilkTruck", "glass"), ("mob", "mob_eye"), ("RobotExpressive", "Black")],
    "joint_moved": [
        ("Fox", "b_Head_05"),
        ("CesiumMan", "Skeleton_arm_joint_R__2_"),
        ("Soldier", "mixamorig:LeftForeArm"),
    ],
    "rest_weight_changed": [
        ("MorphPrimitivesTest", "target_0"),
        ("bitmoji", "face_shapes.ai_cheekPuff_L"),
        ("bitmoji", "face_shapes.ai_eyeUpperClose_L"),
    ],
    "rest_weight_changed, under a clip": [
        ("AnimatedMorphSphere", "Ship"),
        ("Flamingo", "flamingo_flyA_006"),
        ("RobotExpressive", "Angry"),
    ],
    "texture_dropped": [("CesiumMilkTruck", "wheels"), ("Fox", "fox_material"), ("CesiumMan", "Cesium_Man-effect")],
    "glass_clear": [
        ("SunglassesKhronos", "lens_interior", "lens_exterior"),
        ("glass-table", "Glass"),
        ("GlassVaseFlowers", "GlassAlpha"),
    ],
    "materials_swapped": [
        ("CesiumMilkTruck", "wheels", "window_trim"),
        ("mob", "mob_eye", "pupil"),
        ("RobotExpressive", "Grey", "Black"),
    ],
    "mirrored": [("blaster",), ("Duck",), ("CesiumMilkTruck",)],
    "v_flipped": [("Duck",), ("Fox",), ("CesiumMan",)],
    "part_dropped": [("CesiumMilkTruck", "Wheels"), ("character", "antenna"), ("glass-table", "Pillars_Pillars_0")],
    "clip_reversed": [("Fox", "Walk"), ("character", "walk"), ("CesiumMilkTruck", "Wheels")],
    "clip_at_half_speed": [("Fox", "Survey"), ("Flamingo", "flamingo_flyA_"), ("RobotExpressive", "Wave")],
    "bind_matrices_swapped": [
        ("Fox", "b_Tail02_013", "b_Tail03_014"),
        ("CesiumMan", "leg_joint_L_2", "leg_joint_R_2"),
        ("Soldier", "mixamorig:LeftHand", "mixamorig:LeftForeArm"),
    ],
    "morph_emptied": [("AnimatedMorphSphere", "Blob"), ("RobotExpressive", "Surprised"), ("Parrot", "parrot_A_004")],
    "double_sided_lost": [("GlassVaseFlowers", "Flowers"), ("NormalTangentMirrorTest", "Material")],
    "green_flipped": [("ClearcoatWicker",), ("Nefertiti",), ("cat",)],
    "normals_flat": [("Duck",), ("mob",), ("cat",)],
    "emission_lost": [("DamagedHelmet", "Material_MR"), ("player", "player_glow"), ("EmissiveStrengthTest", "Emit1")],
    "alpha_mode_lost": [("GlassVaseFlowers", "Flowers"), ("glass-table", "Glass"), ("GlassVaseFlowers", "GlassAlpha")],
}
FURTHER: Trials = {
    "vertex_colours_lost": [("Flamingo",)],
    "rest_pose_changed": [("Fox", "b_Neck_04")],
    "clip_dropped": [("Fox", "Run")],
    "clip_cut_short": [("Fox", "Survey")],
    "normals_inverted": [("Duck",)],
    "bitangents_flipped": [("ClearcoatWicker",)],
    "normal_map_dropped": [("portal", "PortalFrame")],
    "turned_metal": [("Fox", "fox_material")],
    "turned_glossy": [("Flower", "Stem")],
    "colour_in_wrong_space": [("mob", "mob_body")],
}
LEAST = 19
SHARES = (0.5, 0.75, 0.9, 0.97)


def prepared(model: Path, folder: Path, budget: int | None, damage: Sequence[str] = ()) -> dict[str, Any]:
    """The report. Only the step that writes is wrapped, so all that judges is the product's own."""
    from witness.pipeline.prepare import run, writing
    from witness.worker.jobs import prepare

    def write(*given: Any) -> writing.Written:
        file = writing.write(*given)
        if damage:
            Damage.do(file.path, *damage)
        return file

    with mock.patch.object(run, "write", write):
        return prepare.run(model.stem, str(model), str(folder), {"engine": "godot", "budget": budget})


def failures(report: dict[str, Any]) -> list[str]:
    return [gate["name"] for gate in report["gates"] if not gate["ok"]]


def find_models(names: set[str], stack: ExitStack) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for source in tomllib.loads(Path(__file__).with_name("models.toml").read_text("utf-8"))["source"]:
        if models := [each for each in source["models"] if Path(each).stem in names and each.endswith(".glb")]:
            clone = Path(os.environ["WITNESS_MODELS"], source["repository"].partition("/")[2])
            folder = stack.enter_context(checked_out(clone, source["commit"], [*models, *source.get("also", ())]))
            found = {Path(each).stem: folder / each for each in models} | found
    return found


def passing_budgets(model: Path, out: Path) -> dict[str, int | None]:
    """For the whole model and a decimated one, the budget. One whose undamaged output fails is left out."""
    whole = prepared(model, out / "whole" / "undamaged", None)
    budgets: dict[str, int | None] = {} if failures(whole) else {"whole": None}
    for share in SHARES:
        budget = round(share * whole["lods"][0]["triangles"])
        if not (failed := failures(prepared(model, out / "decimated" / "undamaged", budget))):
            return budgets | {"decimated": budget}
        print(f"> Undamaged at {share:.0%}, {model.stem} fails", *failed, flush=True)
    return budgets


def verdict(model: Path, folder: Path, budget: int | None, damage: Sequence[str]) -> tuple[bool, str]:
    try:
        failed = failures(prepared(model, folder, budget, damage))
    except Exception as error:  # A judge that crashes has caught nothing.
        return False, f"CRASHES with {error!r}"
    return bool(failed), " ".join(failed) or "PASSES"


def measure(keep: str = "", *only: str) -> int:
    kinds = {kind: trials for kind, trials in (TWENTY | FURTHER).items() if kind in (only or [kind])}
    trials = [(kind, *trial) for kind, own in kinds.items() for trial in own]
    missed, caught = set(), 0
    with ExitStack() as stack:
        out = Path(keep or stack.enter_context(tempfile.TemporaryDirectory()))
        for name, model in find_models({trial[1] for trial in trials}, stack).items():
            budgets = passing_budgets(model, out / name)
            for level, (kind, _, *names) in product(("whole", "decimated"), (t for t in trials if t[1] == name)):
                fails, why = False, "NOT TRIED, since the undamaged output fails"
                if level in budgets:
                    damage = [kind.partition(",")[0], *names]
                    fails, why = verdict(model, out / name / level / kind, budgets[level], damage)
                print(f"> {kind}, {name} ({level}): {why}", flush=True)
                caught += fails
                missed |= set() if fails else {kind}
    for title, group in ("twenty", TWENTY), ("further kinds", FURTHER):
        tried = group.keys() & kinds.keys()
        print(f"> Of the {title}, {len(tried - missed)} of {len(tried)} are caught. Missed: {sorted(tried & missed)}")
    print(f"> {caught} of {2 * len(trials)} damaged files fail")
    return int(len(missed & TWENTY.keys()) > len(TWENTY) - LEAST)


if __name__ == "__main__":
    if "WITNESS_MODELS" not in os.environ:
        sys.exit("set WITNESS_MODELS to the folder that holds the clones")
    in_wheel.run(measure, ("> ",))
