"""`witness audit` as a person runs it: reports, profiles, bad input, and the real assets."""

import json
import os
import struct
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest
from gltf_models import FACES, ODD_NAME, glb, gltf
from support import MAIN_VERSIONS, ROOT, executable, witness, witness_json

from witness.core.errors import UsageError
from witness.pipeline import model_files
from witness.pipeline.audit.checks import CHECKS
from witness.pipeline.audit.profile import Limits
from witness.pipeline.audit.profiles import PROFILES, load_profile
from witness.pipeline.roles import godot_surprise

PLY = b"ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nelement face 2\n"
PLY += b"property list uchar int vertex_indices\nend_header\n0.0 0.0 0.0\n1.0 0.0 0.0\n0.0 1.0 0.0\n3 0 1 2\n3 2 1 0\n"
REFUSED = {
    "empty.glb": (b"", "empty"),
    "cut.glb": (glb()[:-40], "truncated"),
    "cut.gltf": (gltf()[:-40], "truncated"),
    "cut.stl": (bytes(80) + struct.pack("<I", 4) + bytes(120), "truncated"),
    "cut.fbx": (b"Kaydara FBX Binary  \0\x1a\0" + bytes(99), "truncated"),
    "cut.obj": (b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 3 2", "truncated"),
    "cut.ply": (PLY[:-3], "truncated"),
    "short.ply": (PLY[:-8], "truncated"),
    "comma.obj": (b"v 0 0 0\nv 1,5 0 0\nv 0 1 0\nf 1 2 3\n", "decimal comma on line 2"),
    "late-comma.obj": (b"# A long licence.\n" * 300_000 + b"v 1,5 0 0\n", "decimal comma on line 300001"),
    "comma.ply": (PLY.replace(b"1.0 0.0 0.0", b"1,5 0,0 0,0"), "decimal comma on line 11"),
    "really-glb.fbx": (glb(), "it is a .glb file"),
    "page.obj": (b"<!DOCTYPE html><html>", "web page"),
    "pointer.glb": (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "Git LFS"),
    "no-bin.gltf": (gltf(buffers=[{"byteLength": 144, "uri": "gone%20away.bin"}]), "gone away.bin is missing"),
    "no-layer.usda": (b'#usda 1.0\ndef "A" (references = @./part.usdc@) {}', "part.usdc is missing"),
    "vast.gltf": (gltf(accessors=[{"count": 10**10}]), "too large"),
    "notes.txt": (b"v 0 0 0", "not in a format"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_is_refused_in_one_line_without_a_blender(name, tmp_path):
    content, cause = REFUSED[name]
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UsageError) as refusal:
        model_files.examine(tmp_path / name)
    file, _, said = str(refusal.value).partition(f"{name}: ")
    assert (Path(file), cause in said, "\n" in said) == (tmp_path, True, False)


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "vast.obj").open("wb") as file:
        file.truncate(2**31 + 1)
    done = witness("audit", tmp_path)
    assert (done.returncode, "too large" in done.stderr) == (2, True)


def test_a_batch_goes_on_past_bad_files_and_every_report_agrees(tmp_path):
    files = {
        "a/Clean.GLB": glb(),
        "a/empty.fbx": b"",
        "a/no-mesh.gltf": gltf(nodes=[{"name": "Nothing"}]),
        "b/Clean.GLB": glb(),
        "b/damaged.usda": b"#usda 1.0\ndef Mesh {{{",
        "b/holed <&>.gltf": gltf(FACES[1:], ODD_NAME),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    reports = ["--json", "r.json", "--junit", "r.xml", "--html", "r.html"]
    done = witness("audit", "a", "b", "--profile", "print", "--blender", "5.2", "--jobs", 1, *reports, cwd=tmp_path)
    assert done.returncode == 2
    problems = sorted(line.split(": ")[1] for line in done.stderr.splitlines())
    assert problems == [str(Path(name)) for name in ("a/empty.fbx", "a/no-mesh.gltf", "b/damaged.usda")]
    assert "\x1b" not in done.stdout and "\n../up" not in done.stdout
    assert "2 passed, 1 failed, 3 could not be read" in done.stdout

    assets = json.loads((tmp_path / "r.json").read_text())["assets"]
    assert [Path(asset["path"]).as_posix() for asset in assets] == list(files)
    assert [asset["status"] for asset in assets] == ["pass", "error", "error", "pass", "error", "fail"]
    assert (assets[0]["triangles"], assets[0]["findings"]) == (4, [])
    (hole,) = assets[-1]["findings"]
    assert hole.items() >= {"check": "open-edges", "object": ODD_NAME, "count": 3, "severity": "error"}.items()

    suites = ElementTree.parse(tmp_path / "r.xml").getroot()
    assert [suites.get(key) for key in ("tests", "failures", "errors")] == ["6", "1", "3"]
    assert "<img src=x" in suites.find(".//failure").text
    page = (tmp_path / "r.html").read_text("utf-8")
    assert page.count("<img") == page.count('<img src="data:image/png;base64,') == 3
    assert "&lt;img src=x" in page
    assert all((tmp_path / name).read_bytes() == content for name, content in files.items())


def test_a_warning_fails_only_when_strict_or_made_an_error(tmp_path):
    (model := tmp_path / "holed.gltf").write_bytes(gltf(FACES[1:]))
    (profile := tmp_path / "closed.toml").write_text('[severities]\nopen-edges = "error"\n')
    options = ([], ["--strict"], ["--profile", profile])
    assert [witness("audit", model, "--blender", "5.2", *each).returncode for each in options] == [0, 1, 1]


def test_the_console_has_a_line_for_each_check_and_with_verbose_for_each_object(tmp_path):
    nodes = [{"mesh": index, "name": f"Part{index}", "translation": [2 * index, 0, 0]} for index in range(5)]
    meshes = [{"primitives": [{"attributes": {"POSITION": 0}}]}] * 5
    (model := tmp_path / "holed.gltf").write_bytes(
        gltf(FACES[1:], nodes=nodes, meshes=meshes, scenes=[{"nodes": [*range(5)]}])
    )
    brief, whole = (witness("audit", model, "--blender", "5.2", *each).stdout.splitlines() for each in ([], ["-v"]))
    assert brief[1:3] == ["  warning open-edges  15 open edges in Part0, Part1, Part2 and 2 more", ""]
    assert whole[1:6] == [f"  warning open-edges  Part{index}: 3 open edges" for index in range(5)]


@pytest.mark.parametrize("target", ["other.glb", "data.bin"])
def test_a_report_never_replaces_a_model_or_its_buffer(target, tmp_path):
    (tmp_path / "model.gltf").write_bytes(gltf(buffers=[{"byteLength": 4, "uri": "data.bin"}]))
    for name in ("other.glb", "data.bin"):
        (tmp_path / name).write_bytes(b"kept")
    done = witness("audit", "--json", target, "model.gltf", cwd=tmp_path)
    assert (done.returncode, "will not write" in done.stderr) == (2, True)
    assert (tmp_path / target).read_bytes() == b"kept"


def test_a_profile_extends_another_and_its_own_limits_are_errors(tmp_path):
    text = 'extends = "Godot"\r\n[limits]\r\nmax_triangles = 5e3\r\nmax_texture = 512\r\n[severities]\r\n'
    (path := tmp_path / "p.toml").write_text(text + 'oversized-textures = "warning"', "utf-16")
    profile = load_profile(str(path))
    assert (profile.engine, profile.limits.max_triangles, profile.limits.max_materials) == ("godot", 5000, 8)
    checks = ("triangle-budget", "oversized-textures", "material-budget")
    assert [profile.severity(check) for check in checks] == ["error", "warning", "warning"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[limits]\nmax_triangle = 5", "did you mean max_triangles"),
        ("max_triangles = 5", r"belongs under \[limits\]"),
        ("[limits]\nmax_triangles = -1", "whole number of 0 or more"),
        ("[limits]\nmax_triangles = true", "whole number"),
        ("[limits]\nmax_size = nan", "must be a number"),
        ("[limits]\nmin_size = 500", "above max_size"),
        ('[severities]\nngons = "fatal"', "error, warning, off"),
        ('[severities]\nn-gons = "off"', "did you mean ngons"),
        ("limits = 3", "must be a table"),
        ('extends = "cryengine"', "must be one of"),
    ],
)
def test_a_bad_profile_names_its_mistake(text, said, tmp_path):
    (tmp_path / "p.toml").write_text(text)
    with pytest.raises(UsageError, match=said):
        load_profile(str(tmp_path / "p.toml"))


def test_godot_orders_are_told_from_ordinary_names():
    orders = ["front_wheel", "pillar_col", "Back-Wheel.002", "door$rigid_left", "pillar_COL_01"]
    harmless = ["wheel", "wheel-front-left", "protocol", "pillar-col", "hull-convcolonly", "column_color"]
    assert [name for name in orders + harmless if godot_surprise(name)] == orders


def test_the_manual_names_every_check_limit_and_profile():
    manual = (ROOT / "docs" / "audit.md").read_text("utf-8")
    assert [name for name in (*CHECKS, *vars(Limits()), *PROFILES) if f"`{name}`" not in manual] == []


@pytest.mark.parametrize(
    "blender",
    [
        version if version == "4.5" else pytest.param(version, marks=pytest.mark.thorough)
        for version in (*MAIN_VERSIONS, "executable")
    ],
)
def test_the_real_assets_give_the_independently_measured_figures(blender, tmp_path):
    if not os.environ.get("WITNESS_ASSETS"):
        pytest.skip("WITNESS_ASSETS names no folder of real assets")
    folder = Path(os.environ["WITNESS_ASSETS"])
    truths = json.loads((folder / "truth.json").read_text("utf-8"))["files"]
    (every_rim := tmp_path / "every-rim.toml").write_text('[severities]\nopen-edges = "warning"\n')
    chosen = executable() if blender == "executable" else blender
    _, report = witness_json("audit", folder, "--blender", chosen, "--jobs", 1, "--profile", every_rim)
    assets = {Path(asset["path"]).relative_to(folder).as_posix(): asset for asset in report["assets"]}
    assert set(assets) == set(truths)
    for name, truth in truths.items():
        asset, counts = assets[name], Counter()
        if asset["status"] == "error" and set(truth["blender_import"].values()) != {"ok"}:
            assert "compression, which this Blender" in asset["message"]
            continue
        for finding in asset["findings"]:
            counts[finding["check"]] += finding["count"]
        topology = truth["topology"]
        assert (asset["status"], asset["triangles"]) == ("pass", truth["triangles_drawn"]), name
        assert asset["materials"] == truth["materials_drawn"], name
        assert counts["open-edges"] == topology["boundary_edges"], name
        assert counts["overshared-edges"] == topology["edges_over_two_faces"], name
        assert counts["duplicate-faces"] == topology["duplicate_triangles"], name
        assert counts["negative-scale"] == truth["mirrored_nodes"], name
        # The audit also counts a face that is no wider than float32's rounding, and the house has one.
        assert counts["zero-area-faces"] == topology["zero_area_triangles"] + (name == "house.glb"), name
        if not truth["point_or_line_primitives"]:
            box = truth.get("bbox_undeformed", truth["bbox"])
            x, y, z = (high - low for low, high in zip(box["min"], box["max"], strict=True))
            assert asset["size"] == pytest.approx([x, z, y], rel=1e-3, abs=1e-6), name
