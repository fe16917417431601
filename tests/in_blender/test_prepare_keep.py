"""`--keep`: a model's own LODs and colliders arrive under each engine's names, and a gate sees it if they do not."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from prepare_support import attempt, cabinet, glb_of, prepared, textured, world_matrices, worm
from test_prepare_gates import export_with, failed

from witness.measure.fbx import Fbx
from witness.modeling.shapes import box, sphere
from witness.pipeline.prepare import keeping


def barrel():
    """Levels of 224, 48 and 12 triangles, each placed otherwise; a lid with none; a collider smaller than the model."""
    paint = textured()
    sphere("Barrel_LOD0", 1, (5, 0, 1), paint, segments=16).scale.z = 2
    sphere("Barrel_LOD1", 1, (5, 0, 1), paint, segments=8).scale.z = 2
    box("Barrel_LOD2", (2, 2, 4), material=textured("Far")).data.transform(Matrix.Translation((5, 0, 1)))
    box("Lid", (1, 1, 0.1), (5, 0, 3), paint)
    box("UBX_Barrel_00", (1, 1, 3), (5, 0, 1))


def corners_of(glb, name):
    points = np.concatenate([glb.accessor(each["attributes"]["POSITION"]) for each in glb.primitives(name)])
    matrix = world_matrices(glb)[name]
    points = points @ matrix[:3, :3].T + matrix[:3, 3]
    return np.array([points.min(axis=0), points.max(axis=0)])


def test_they_are_left_out_unless_asked_for(tmp_path):
    barrel()
    report = prepared(tmp_path, "godot")
    assert (report.files, report.collider) == (["Prop.glb"], None)
    assert any("--keep" in note and "Barrel_LOD2, UBX_Barrel_00" in note for note in report.notes)


def test_for_godot_they_replace_what_would_be_made(tmp_path):
    barrel()
    report = prepared(tmp_path, "godot", keep=("lods", "colliders"), budget=50, lods=(1, 0.5), collider="convex")
    assert [lod.triangles for lod in report.lods] == [236, 60, 24]
    far = glb_of(tmp_path, "Prop_LOD2")
    assert corners_of(far, "Barrel") == pytest.approx(np.array([(-1, 0, -1), (1, 4, 1)]), abs=1e-4)
    assert {each["name"] for each in far.document["materials"]} == {"Far", "Paint"}
    collider = corners_of(glb_of(tmp_path), "Prop_01-convcolonly")
    assert collider == pytest.approx(np.array([(-0.5, 0.5, -0.5), (0.5, 3.5, 0.5)]), abs=1e-4)


@pytest.mark.parametrize(
    ("engine", "file", "expected"),
    [
        ("unreal", "Prop_Barrel", {"Barrel_LOD0": 224, "Barrel_LOD1": 48, "Barrel_LOD2": 12, "UBX_Barrel_LOD0_01": 6}),
        ("unity", "Prop", {"Barrel_LOD0": 224, "Barrel_LOD1": 48, "Barrel_LOD2": 12, "Lid_LOD2": 12}),
        ("unity", "Prop_collider", {"Prop_collider_01": 6}),
    ],
)
def test_in_fbx_they_take_the_engines_names(engine, file, expected, tmp_path):
    barrel()
    prepared(tmp_path, engine, keep=("lods", "colliders"))
    fbx = Fbx.read(tmp_path / "Prop" / f"{file}.fbx")
    assert {name: len(fbx.polygons(name)) for name in expected} == expected


def test_a_concave_collider_stays_so_for_godot_and_fails_where_it_must_be_convex(tmp_path):
    box("Ring", (3, 3, 1))
    bpy.ops.mesh.primitive_torus_add(major_segments=8, minor_segments=4)
    bpy.context.object.name = "Ring-colonly"
    prepared(tmp_path, "godot", keep=("colliders",))
    assert "Prop_01-colonly" in world_matrices(glb_of(tmp_path))
    assert failed(attempt(tmp_path, "unreal", keep=("colliders",))) == {"collider_convex", "audit"}


def test_a_collider_goes_with_the_part_that_it_hangs_on(tmp_path):
    _, _, door = cabinet()
    box("Plank_collider", (60, 4, 100), (30, 0, 0)).parent = door
    prepared(tmp_path, "unreal", keep=("colliders",))
    assert "UCX_Door_01" in [model.name for model in Fbx.read(tmp_path / "Prop" / "Prop_Door.fbx").models()]


def test_a_skin_keeps_its_own_lod_with_its_bones(tmp_path):
    _, skin = worm()
    coarse = skin.copy()
    coarse.name, coarse.data = "Skin_LOD1", skin.data.copy()
    bpy.context.scene.collection.objects.link(coarse)
    coarse.shape_key_clear()
    coarse.modifiers.new("Less", "DECIMATE").ratio = 0.5
    assert [lod.triangles for lod in prepared(tmp_path, "godot", keep=("lods",)).lods] == [224, 112]
    assert "JOINTS_0" in glb_of(tmp_path, "Prop_LOD1").primitives("Skin")[0]["attributes"]


def test_a_model_with_none_gets_new_ones(tmp_path):
    sphere("Ball", segments=16)
    report = prepared(tmp_path, "godot", keep=("lods", "colliders"), lods=(1, 0.5), collider="box")
    assert ([lod.triangles for lod in report.lods], report.collider.triangles) == ([224, 112], [12])


def test_a_lod_or_a_collider_that_moved_fails(tmp_path, monkeypatch):
    barrel()
    monkeypatch.setattr(keeping, "move_to_finest", lambda *_: None)

    def shift():
        bpy.context.scene.objects["Prop_01-convcolonly"].location.x = 0.1

    export_with(monkeypatch, shift)
    bpy.data.objects["Barrel_LOD2"].data.transform(Matrix.Translation((0, 0, -2)))
    bpy.data.objects["Barrel_LOD2"].location.z = 2
    report = attempt(tmp_path, "godot", keep=("lods", "colliders"))
    assert failed(report) == {"collider_kept", "lod2_error"} and "Prop_01" in report.gate("collider_kept").problem
