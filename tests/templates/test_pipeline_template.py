"""`witness new pipeline`, run as its README says. Its files are read without Blender."""

import numpy as np
import pytest
from gltf_models import egg, glb
from support import call, executable, gltf_errors, wheel_python, witness, write_files

from witness.measure.fbx import Fbx
from witness.measure.glb import Glb

SHAPE = ["--height", 1, "--budget", 200, "--lods", "1,0.5"]


@pytest.fixture
def folder(tmp_path):
    assert witness("new", "pipeline", tmp_path).returncode == 0
    return write_files(tmp_path, {"egg.glb": egg()})


def run(folder, version, source, engine, *words):
    blender = [executable(), "--background", "--factory-startup", "--python", "prepare_asset.py", "--"]
    start = [wheel_python(version), "prepare_asset.py"] if version else blender
    return call([*start, source, "--engine", engine, "--out", "build", *words], cwd=folder)


def test_godot_gets_a_file_for_each_lod_and_a_collider(folder):
    assert run(folder, "5.2", "egg.glb", "godot", *SHAPE).returncode == 0
    finest, coarse = (Glb.read(folder / "build" / name) for name in ("egg.glb", "egg_LOD1.glb"))
    assert {node["name"] for node in finest.document["nodes"]} == {"egg_LOD0", "egg-convcolonly"}
    corners = finest.corners("egg_LOD0", "POSITION")
    assert (len(corners), len(coarse.corners("egg_LOD1", "POSITION"))) == (200, 100)
    assert np.ptp(corners, axis=(0, 1)) == pytest.approx((0.5, 1, 0.25), abs=0.03)
    assert not gltf_errors(folder / "build")


@pytest.mark.parametrize(("version", "engine", "up", "height"), [("4.5", "unity", 1, 1), (None, "unreal", 2, 100)])
def test_an_fbx_stands_upright_at_scale_one_and_passes_the_audit(folder, version, engine, up, height):
    done = run(folder, version, "egg.glb", engine, *SHAPE)
    assert done.returncode == 0, done.stderr
    fbx = Fbx.read(folder / "build" / "egg.fbx")
    assert (fbx.axes[0], fbx.unit_scale) == ("XYZ"[up], pytest.approx(100 / height))
    assert fbx.model("egg_LOD1").world_matrix == pytest.approx(np.eye(4), abs=1e-5)
    assert np.ptp(fbx.vertices("egg_LOD0")[:, up]) == pytest.approx(height, rel=0.03)
    done = witness("audit", "build", "--profile", engine, "--blender", "5.2", "--jobs", 1, cwd=folder)
    assert (done.returncode, "engine-names" in done.stdout) == (0, False), done.stdout


def test_a_failure_has_its_exit_code_and_writes_nothing(folder):
    wedges = {
        "scenes": [{"nodes": [*range(9)]}],
        "nodes": [{"mesh": 0, "translation": [2 * n, 0, 0]} for n in range(9)],
    }
    write_files(folder, {"cut.glb": egg()[:99], "wedges.glb": glb(**wedges), "build/egg.glb": egg()})
    for words, code, said in (
        (["wedges.glb", "godot", "--budget", 4], 1, "triangles, not 4"),
        (["cut.glb", "godot"], 2, "cut.glb: cannot be read"),
        (["build/egg.glb", "godot"], 2, "would be overwritten"),
    ):
        done = run(folder, None, *words)
        assert (done.returncode, said in done.stderr) == (code, True), done.stderr
    assert [path.read_bytes() for path in (folder / "build").iterdir()] == [egg()]
