"""Damage to a written file that once passed every gate. benchmarks/judge_mutation.py does the same to real models."""

import bpy
import numpy as np
import pytest
from prepare_support import add_node, animate, attempt, glb_of, prepared, shader, worm
from test_prepare_gates import failed

from witness.benchmarks.glb_damage import Damage
from witness.idioms.png_image import png_image
from witness.idioms.principled_material import principled_material
from witness.measure.fbx import Fbx
from witness.modeling.shapes import box, sphere
from witness.pipeline.prepare import run, writing
from witness.worker.jobs import prepare as prepare_job


def damaging(monkeypatch, *damage):
    def write(*given):
        file = writing.write(*given)
        Damage.do(file.path, *damage)
        return file

    monkeypatch.setattr(run, "write", write)


def face(rest=0.0):
    """A morph target that moves a few vertices by a hundredth of the whole, and a clip that starts with it."""
    head = sphere("Head", segments=24, material=principled_material("Skin"))
    head.shape_key_add(name="Basis")
    wink = head.shape_key_add(name="Wink")
    for point in wink.data:
        point.co.z += 0.05 * (point.co.z > 0.7)
    animate(wink, "value", [1, 0], "Blink")
    wink.value = rest


def bumpy():
    v, u = np.indices((64, 64)) * 2 * np.pi / 16
    slopes = np.dstack([0.3 * np.cos(u) * np.sin(v), 0.3 * np.sin(u) * np.cos(v), np.ones_like(u), np.ones_like(u)])
    material = principled_material("Stone")
    decoder = add_node(material, "ShaderNodeNormalMap", "Normal", "Normal")
    image = png_image("Bumps", slopes / 2 + 0.5, is_data=True)
    add_node(material, "ShaderNodeTexImage", "Color", decoder.inputs["Color"], image=image)
    sphere("Rock", segments=24, material=material)


def speck_of_light():
    pixels = np.zeros((32, 32, 4))
    pixels[16, ::2] = pixels[..., 3] = 1
    material = principled_material("Hull")
    add_node(material, "ShaderNodeTexImage", "Color", "Emission Color", image=png_image("Lamps", pixels, is_data=False))
    shader(material).inputs["Emission Strength"].default_value = 1
    sphere("Ship", segments=24, material=material)


def wheel():
    animate(sphere("Wheel", segments=24), "rotation_euler", [(0, 0, 0), (0, 0, 3)], "Spin")


def lettered():
    """Both halves are alike but for a small mark."""
    pixels = np.ones((32, 32, 4))
    pixels[16:18, 7:9, :3] = pixels[18, 7, :3] = 0.7
    material = principled_material("Sign")
    add_node(material, "ShaderNodeTexImage", "Color", "Base Color", image=png_image("Mark", pixels, is_data=False))
    sphere("Ball", segments=24, material=material)


def two_parts():
    sphere("Ball", segments=24, material=principled_material("Paint"))
    box("Lid", (1, 1, 1), (0, 0, 2))


@pytest.mark.parametrize(
    ("model", "damage", "gate", "said"),
    [
        (two_parts, ["part_dropped", "Lid"], "names", "Lid"),
        (two_parts, ["normals_flat"], "shading", "Ball is faceted"),
        (lettered, ["mirrored"], "shading", "texture of Sign is mirrored"),
        (bumpy, ["green_flipped"], "shading", "Stone has its green flipped"),
        (bumpy, ["bitangents_flipped"], "shading", "Stone has its green flipped"),
        (speck_of_light, ["emission_lost", "Hull"], "shading", "Hull no longer glows"),
        (face, ["rest_weight_changed", "Wink"], "rest_weights", "Head"),
        (lambda: face(1), ["rest_weight_changed", "Wink"], "rest_weights", "Head"),
        (face, ["morph_emptied", "Wink"], "morph_shapes", "Head, morph target 1"),
        (worm, ["joint_moved", "Bone1"], "joints", "Bone1 at"),
        (worm, ["rest_pose_changed", "Bone1"], "joints", "Bone1 at"),
        (worm, ["clip_reversed", "Bow"], "joints", "Bone1 at Bow"),
        (wheel, ["clip_reversed", "Spin"], "joints", "pivot of Wheel"),
        (worm, ["clip_cut_short", "Bow"], "animations", "Bow lasts 7 frames instead of 10"),
    ],
)
def test_damage_fails_a_decimated_model(model, damage, gate, said, tmp_path, monkeypatch):
    model()
    budget = 180 if model is worm else 400
    assert attempt(tmp_path, "godot", budget=budget).ok
    damaging(monkeypatch, *damage)
    report = attempt(tmp_path, "godot", budget=budget)
    assert gate in failed(report) and said in report.gate(gate).problem


def test_flipped_green_is_told_in_a_map_that_was_baked_anew(tmp_path, monkeypatch):
    bumpy()
    options = {"budget": 400, "bake_normals": True, "bake_size": 128}
    assert attempt(tmp_path, "godot", **options).ok
    damaging(monkeypatch, "green_flipped")
    assert "shading" in failed(attempt(tmp_path, "godot", **options))


def test_an_input_whose_tangents_turn_green_down_keeps_its_bumps(tmp_path, monkeypatch):
    bumpy()
    bpy.ops.export_scene.gltf(filepath=str(source := tmp_path / "rock.glb"), export_tangents=True)
    Damage.do(source, "green_flipped")
    Damage.do(source, "bitangents_flipped")
    assert prepare_job.run("Prop", str(source), str(tmp_path / "Prop"), {"engine": "godot"})["status"] == "pass"
    monkeypatch.setattr(run, "with_green_down", lambda _: set())
    report = prepare_job.run("Prop", str(source), str(tmp_path / "Again"), {"engine": "godot"})
    assert "shading" in {gate["name"] for gate in report["gates"] if not gate["ok"]}


def test_a_clip_that_is_lost_on_the_way_in_is_missed(tmp_path, monkeypatch):
    worm()
    bpy.ops.export_scene.gltf(filepath=str(source := tmp_path / "worm.glb"))
    gather = writing.clips.gather
    monkeypatch.setattr(
        writing.clips, "gather", lambda objects, spare, *_, **more: gather(objects, spare, ["Bow"], **more)
    )
    report = prepare_job.run("Prop", str(source), str(tmp_path / "Prop"), {"engine": "godot"})
    assert [(gate["name"], gate["detail"]) for gate in report["gates"] if not gate["ok"]] == [("animations", "Hop")]


def test_a_rest_weight_goes_into_an_fbx_file_and_out_of_it_again(tmp_path):
    face(0.25)
    prepared(tmp_path, "unity")
    source = (tmp_path / "Prop" / "Prop.fbx").rename(tmp_path / "head.fbx")
    channels = (each.child("DeformPercent").values for each in Fbx.read(source).objects("Deformer"))
    assert [each for each in channels if each] == [[25]]
    prepare_job.run("Prop", str(source), str(tmp_path / "Prop"), {"engine": "godot"})
    assert glb_of(tmp_path).document["meshes"][0]["weights"] == [0.25]


def test_an_fbx_file_whose_rest_weight_is_its_first_key_fails(tmp_path, monkeypatch):
    face(0.25)
    monkeypatch.setattr(writing, "_standing", writing.clips.restoring)
    assert "rest_weights" in failed(attempt(tmp_path, "unity"))
