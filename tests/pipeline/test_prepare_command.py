"""`witness prepare` as a person runs it: batches, bad input, what is written where, and the real assets."""

import errno
import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest
from gltf_models import ODD_NAME, egg, glb, gltf
from support import MAIN_VERSIONS, ROOT, call, executable, gltf_errors, witness, witness_json, write_files

from witness.cli.commands import prepare
from witness.cli.invocation import Parser
from witness.core.errors import UsageError
from witness.measure.fbx import Fbx
from witness.pipeline import raster
from witness.pipeline.prepare import delivery
from witness.pipeline.prepare.options import ENGINES

GODOT = ["--engine", "godot", "--out", "out", "--blender", "5.2", "--jobs", 1]
TEXTURED = {
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
    "textures": [{"source": 0}],
    "images": [{"uri": "gone.png"}],
}


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_batch_goes_on_past_bad_files_and_one_name_twice_does_not_collide(tmp_path):
    bad = {
        "a/cut.glb": (glb()[:-40], "truncated"),
        "a/empty.fbx": (b"", "empty"),
        "a/no-mesh.gltf": (gltf(nodes=[{"name": "Nothing"}]), "has no mesh"),
        "a/no-texture.gltf": (gltf(**TEXTURED), "gone.png is missing"),
        "a/pointer.glb": (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "Git LFS"),
        "b/flat.gltf": (gltf([(0, 1, 3)]), "is flat"),
    }
    inputs = {"a/Prop.GLB": egg(), "b/prop.glb": glb(name=ODD_NAME)} | {name: each[0] for name, each in bad.items()}
    write_files(tmp_path, inputs)
    done = witness("prepare", "a", "b", *GODOT, "--height", 2, "--json", "all.json", cwd=tmp_path)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (2, "2 passed, 0 failed, 6 not prepared")
    for line, (name, (_, cause)) in zip(sorted(done.stderr.splitlines()), bad.items(), strict=True):
        assert line.startswith(f"witness: {Path(name)}: ") and cause in line
    assert "\x1b" not in done.stdout and "\n../up" not in done.stdout

    after = contents(tmp_path)
    assert after.items() >= inputs.items()
    made = {f"out/{name}/{name}{ending}" for name in ("Prop", "prop_2") for ending in (".glb", ".report.json")}
    assert set(after) - set(inputs) == {"all.json", *made}
    passed = [asset for asset in json.loads(after["all.json"])["assets"] if asset["status"] == "pass"]
    assert [(asset["lods"][0]["triangles"], asset["size"]) for asset in passed] == [(224, [1, 0.5, 2]), (4, [2, 2, 2])]
    assert json.loads(after["out/Prop/Prop.report.json"]).items() <= passed[0].items()
    assert not gltf_errors(tmp_path / "out")


def test_a_second_run_replaces_only_its_own_files_and_a_failed_gate_is_exit_code_one(tmp_path):
    write_files(tmp_path, {"egg.glb": egg()})
    unity = ["prepare", ".", "--engine", "unity", "--out", ".", "--blender", "4.5", "--height", 1]
    assert witness(*unity, "--collider", "box", "--up", "-X", cwd=tmp_path).returncode == 0
    low, *_, high = sorted(Fbx.read(tmp_path / "egg/egg.fbx").world_vertices("Egg")[:, 1])
    assert (low, high) == pytest.approx((0, 1), abs=1e-5)
    assert witness("audit", "egg", "--profile", "unity", "--blender", "4.5", "--jobs", 1, cwd=tmp_path).returncode == 0

    write_files(tmp_path, {"egg/egg.fbx.meta": "Unity's"})
    code, report = witness_json(*unity, "--budget", 20, "--max-error", 0.1, cwd=tmp_path)
    (asset,) = report["assets"]  # The first run's files were not taken for inputs.
    assert (code, next(gate["name"] for gate in asset["gates"] if not gate["ok"])) == (1, "lod0_error")
    assert set(contents(tmp_path)) == {"egg.glb", "egg/egg.fbx", "egg/egg.fbx.meta", "egg/egg.report.json"}


def test_an_input_in_the_way_is_kept_and_a_timeout_leaves_nothing(tmp_path):
    write_files(tmp_path, inputs := {"out/egg/egg.glb": egg()})
    done = witness("prepare", "out/egg/egg.glb", *GODOT, "--timeout", 0.01, cwd=tmp_path)
    assert (done.returncode, len(done.stderr.splitlines()), contents(tmp_path)) == (2, 1, inputs)
    assert witness("prepare", "out/egg/egg.glb", *GODOT, cwd=tmp_path).returncode == 0
    assert contents(tmp_path).items() > inputs.items() and (tmp_path / "out/egg_2/egg_2.glb").exists()


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--lods", "0.5,1"], "falling shares"),
        (["--lods", "1;0.5"], "between commas"),
        (["--lods", "nan"], "falling shares"),
        (["--height", "-1"], "--height must be from"),
        (["--height", "nan"], "--height must be from"),
        (["--up", "z", "--forward", "-Z"], "one axis"),
        (["--draco"], "Godot cannot read Draco"),
        (["--draco", "--engine", "unity"], "--format glb"),
        (["--json", "egg.glb"], "will not write"),
        (["--html", "egg.glb"], "will not write"),
        (["--html", "a", "--json", "./a"], "both name"),
        (["--flip-green"], "only Unreal"),
        (["--textures", "webp", "--engine", "unity"], "--format glb"),
        (["--out", "egg.glb"], "egg.glb"),
    ],
)
def test_bad_usage_is_one_line_and_writes_nothing(words, said, tmp_path):
    write_files(tmp_path, inputs := {"egg.glb": egg()})
    done = witness("prepare", "egg.glb", *GODOT, *words, cwd=tmp_path)
    assert (done.returncode, said in done.stderr, "Traceback" in done.stderr) == (2, True, False), done.stderr
    assert contents(tmp_path) == inputs


@pytest.fixture
def delivered(tmp_path):
    """An earlier result in `out/Prop`, and a new one in `made`."""
    for folder, files in (("out/Prop", ["Prop.glb", "old.png"]), ("made", ["Prop.glb", "new.png"])):
        write_files(
            tmp_path / folder, {"Prop.report.json": json.dumps({"files": files})} | dict.fromkeys(files, folder)
        )
    return tmp_path / "made", tmp_path / "out" / "Prop"


@pytest.mark.parametrize("failing", range(6))
def test_a_delivery_that_fails_at_any_step_leaves_the_earlier_result_whole(failing, delivered, monkeypatch):
    made, folder = delivered
    before, steps, rename = contents(folder.parent), iter(range(99)), Path.rename

    def locked(source, target):
        if next(steps) == failing:
            raise PermissionError(errno.EACCES, "In use by another program")
        rename(source, target)

    monkeypatch.setattr(Path, "rename", locked)
    with pytest.raises(UsageError, match="In use by another program"):
        delivery.deliver(made, folder)
    assert contents(folder.parent) == before
    delivery.deliver(made, folder)
    assert contents(folder) == contents(made)


def test_a_delivery_replaces_neither_an_input_nor_a_strangers_file(delivered):
    made, folder = delivered
    with pytest.raises(UsageError, match=r"Prop\.glb: it is an input"):
        delivery.deliver(made, folder, [folder / ".." / "Prop" / "Prop.glb"])
    before = contents(write_files(folder, {"new.png": "mine"}))
    with pytest.raises(UsageError, match=r"new\.png: a file that `prepare` did not make"):
        delivery.deliver(made, folder)
    assert contents(folder) == before


def test_a_delivery_leaves_the_folder_that_another_run_has_just_taken(delivered):
    made, folder = delivered
    for place in delivered:
        write_files(place, {"Prop.report.json": json.dumps({"files": ["Prop.glb"], "source": place.name})})
    before = contents(folder)
    with pytest.raises(UsageError, match="another run has just put Prop there"):
        delivery.deliver(made, folder)
    assert contents(folder) == before


def test_a_new_folder_is_as_open_to_others_as_any_other(delivered, tmp_path):
    made, _ = delivered
    made.chmod(0o700)
    delivery.deliver(made, tmp_path / "Prop")
    assert (tmp_path / "Prop").stat().st_mode == (tmp_path / "out").stat().st_mode


def test_the_page_shows_each_asset_and_a_file_from_outside_is_named(tmp_path):
    outside = TEXTURED | {"images": [{"uri": "../private/photo.png"}]}
    photo = raster.png(np.full((4, 4, 3), 200, dtype=np.uint8))
    write_files(tmp_path, {"in/a&b.gltf": gltf(**outside), "in/cut.glb": glb()[:-40], "private/photo.png": photo})
    done = witness("prepare", "in", *GODOT, "--html", "page.html", cwd=tmp_path)
    page = (tmp_path / "page.html").read_text("utf-8")
    assert (done.returncode, page.count("data:image/png;base64,iVBOR")) == (2, 3)
    assert "a&amp;b.gltf" in page and "a&b" not in page and "truncated" in page
    assert all("outside the model" in text and "photo.png" in text for text in (page, done.stdout))


def test_any_name_becomes_a_file_name_of_its_own():
    taken = set()
    names = [delivery.unique_name(text, taken) for text in ("../a", "C:\\A", "A", "..", "NUL", "é" * 99)]
    assert names == ["a", "C_A", "A_2", "asset", "NUL_", "é" * 60]


def test_the_manual_names_every_option():
    prepare.configure(parser := Parser(prog="prepare"))
    manual = (ROOT / "docs" / "prepare.md").read_text("utf-8")
    flags = [action.option_strings[0] for action in parser._actions if action.option_strings and action.dest != "help"]
    assert len(flags) > 15 and [flag for flag in flags if f"`{flag}" not in manual] == []


@pytest.mark.thorough
@pytest.mark.parametrize("blender", [*MAIN_VERSIONS, "executable"])
def test_every_blender_prepares_for_every_engine(blender, tmp_path):
    write_files(tmp_path, {"egg.glb": egg()})
    everything = ["--height", 1, "--budget", 160, "--lods", "1,0.5", "--collider", "compound", "--lightmap-uv"]
    everything += [
        "--bake-normals",
        "--bake-size",
        64,
        "--blender",
        executable() if blender == "executable" else blender,
    ]
    for engine in ENGINES:
        done = witness("prepare", "egg.glb", "--engine", engine, "--out", engine, *everything, cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
    assert not gltf_errors(tmp_path)


@pytest.mark.thorough
@pytest.mark.parametrize("version", [MAIN_VERSIONS[0], MAIN_VERSIONS[-1]])
def test_the_generated_models_on_the_oldest_and_the_newest_blender(version):
    """Actions and bakes work differently in each."""
    tests = sorted(ROOT.glob("tests/in_blender/test_prepare*.py"))
    done = call([sys.executable, ROOT / "scripts" / "pytest_in_blender.py", version, "-q", *tests])
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("engine", "models"),
    [
        ("unity", ["Fox.glb", "kenney/vehicle-truck-red.glb"]),
        *(pytest.param(engine, ["."], marks=pytest.mark.thorough) for engine in ENGINES),
    ],
)
def test_the_real_assets_pass_every_gate(engine, models, tmp_path):
    if not (folder := os.environ.get("WITNESS_ASSETS")):
        pytest.skip("WITNESS_ASSETS names no folder of real assets")
    truths = json.loads(Path(folder, "truth.json").read_text("utf-8"))["files"]
    chosen = ["--engine", engine, "--out", tmp_path, "--height", 1, "--lods", "1,0.5", "--collider", "convex"]
    _, report = witness_json("prepare", *models, *chosen, "--blender", "4.5", "--jobs", 1, cwd=folder, timeout=1800)
    for asset in report["assets"]:
        truth = truths[Path(asset["path"]).as_posix()]
        if asset["status"] == "error":
            assert "meshopt compression" in asset["message"] or "is flat" in asset["message"]
        else:
            assert [gate for gate in asset["gates"] if not gate["ok"]] == [], asset["path"]
            assert (asset["source_triangles"], asset["size"][2]) == (truth["triangles_drawn"], pytest.approx(1, 1e-3))
    assert sum(asset["status"] == "pass" for asset in report["assets"]) >= max(len(report["assets"]) - 2, 2)
    assert engine != "godot" or not gltf_errors(tmp_path)


@pytest.mark.thorough
def test_a_real_godot_shows_the_asset_and_the_check_can_fail(tmp_path):
    godot = (
        os.environ.get("WITNESS_GODOT")
        or call([ROOT / "scripts" / "unpack-godot", ROOT / ".venv" / "godot"]).stdout.strip()
    )
    assert godot, "set WITNESS_GODOT to a Godot 4"
    write_files(tmp_path, {"egg.glb": egg()})
    chosen = ["--height", 2, "--lods", "1,0.5", "--collider", "convex"]
    assert witness("prepare", "egg.glb", *GODOT, *chosen, cwd=tmp_path).returncode == 0
    check = [sys.executable, ROOT / "scripts" / "godot_import.py", godot, tmp_path / "out"]
    assert call(check).returncode == 0
    write_files(tmp_path, {"out/egg/egg.glb": egg(), "out/egg/egg_LOD1.glb": egg()[:99]})
    done = call(check)
    assert done.returncode == 1
    assert all(words in done.stdout for words in ("height are", "base is at", "0 convex shapes", "not imported"))


TWO_CLIPS = """
import tempfile
from pathlib import Path

import bpy

from witness.pipeline.prepare.options import Options
from witness.pipeline.prepare.run import prepare

bpy.ops.mesh.primitive_cube_add()
door = bpy.context.object
for name, x in ("Open", 2), ("Slam", -1):
    for frame in 1, 9:
        door.location.x = x * (frame > 1)
        door.keyframe_insert("location", frame=frame)
    data = door.animation_data
    data.action.name = name
    data.nla_tracks.new().strips.new(name, 1, data.action)
    data.nla_tracks[-1].mute, data.action = True, None
report = prepare([door], "Door", Path(tempfile.mkdtemp()), Options("unity"))
assert report.ok and report.gate("motion"), [*map(str, report.failures)]
"""


@pytest.mark.parametrize("version", ["4.2", "4.3"])
def test_every_take_is_found_by_a_blender_without_slots(version, tmp_path):
    write_files(tmp_path, {"door.py": TWO_CLIPS})
    done = witness("try", "door.py", "--blender", version, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
