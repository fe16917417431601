"""What each engine needs beside the meshes, and what is kept of the artist's work."""

import bpy
import numpy as np
import pytest
from prepare_support import add_node, animate, attempt, cabinet, glb_of, gradient, prepared, textured, worm

from witness.core.errors import UsageError
from witness.idioms.objects import create_object
from witness.measure.fbx import Fbx
from witness.measure.png import Png
from witness.modeling.shapes import box, sphere
from witness.pipeline.prepare.report import PrepareReport
from witness.pipeline.prepare.translating import fit_lamps_to_godot


def names(glb, kind):
    return sorted(each["name"] for each in glb.document.get(kind, ()))


@pytest.mark.parametrize(("engine", "file"), [("unity", "Paint_metallic_smoothness.png"), ("unreal", "Paint_orm.png")])
def test_metal_and_roughness_are_packed_as_the_engine_reads_them(engine, file, tmp_path):
    material = textured()
    split = add_node(material, "ShaderNodeSeparateColor", "Red", "Roughness")
    add_node(material, "ShaderNodeTexImage", "Color", split.inputs[0], image=gradient("Rough", True))
    split = add_node(material, "ShaderNodeSeparateColor", "Green", "Metallic")
    add_node(material, "ShaderNodeTexImage", "Color", split.inputs[0], image=gradient("Metal", True, 16))
    sphere("Ball", segments=12, material=material)
    assert file in prepared(tmp_path, engine).files
    metal, rough = (np.indices((32, 32)) + 0.5) / 32
    one = np.ones((32, 32))
    expected = np.dstack([metal, one, 0 * one, 1 - rough] if engine == "unity" else [one, rough, metal, one])
    assert np.abs(Png.read(tmp_path / "Prop" / file).rgba - expected).max() < 0.02


def test_green_is_flipped_in_the_normal_map_that_the_file_names(tmp_path):
    material = textured()
    bumps = add_node(material, "ShaderNodeNormalMap", "Normal", "Normal")
    add_node(material, "ShaderNodeTexImage", "Color", bumps.inputs["Color"], image=gradient("Bumps", True))
    sphere("Ball", segments=12, material=material)
    assert "Bumps.png" not in prepared(tmp_path, "unreal", flip_green=True).files
    assert b"Paint_normal.png" in (tmp_path / "Prop" / "Prop.fbx").read_bytes()
    v, u = (np.indices((32, 32)) + 0.5) / 32
    assert np.abs(Png.read(tmp_path / "Prop" / "Paint_normal.png").rgba[..., :2] - np.dstack([u, 1 - v])).max() < 0.01


def lamp(kind, energy):
    obj = create_object(kind, bpy.data.lights.new(kind, kind), (0, 0, 2))
    obj.data.energy = energy
    return obj


@pytest.mark.parametrize(("engine", "expected"), [("godot", [7.958, 3]), ("unity", [5435, 2049])])
def test_only_godot_gets_its_lamps_without_units(engine, expected, tmp_path):
    box("Lantern"), lamp("POINT", 100), lamp("SUN", 3)
    report = prepared(tmp_path, engine, format="glb")
    lights = glb_of(tmp_path).document["extensions"]["KHR_lights_punctual"]["lights"]
    assert sorted((each["intensity"] for each in lights), reverse=True) == pytest.approx(expected, rel=1e-3)
    assert "blinding-lamp" not in [each["check"] for each in report.findings]


@pytest.mark.parametrize(("source", "watts", "energy"), [("glb", 100, 7.958), ("glb", 0.0368, 2), ("fbx", 2, 2)])
def test_a_lamp_that_was_meant_for_godot_keeps_its_number(source, watts, energy):
    bulb = lamp("POINT", watts)
    fit_lamps_to_godot([bulb], source, "fbx", PrepareReport("", "", {}, "", {}))
    assert bulb.data.energy == pytest.approx(energy, rel=1e-3)


@pytest.mark.parametrize("has_upright_texture", [False, True])
def test_godot_gets_no_turned_texture(has_upright_texture, tmp_path):
    material = textured()
    texture = next(node for node in material.node_tree.nodes if node.type == "TEX_IMAGE")
    mapping = add_node(material, "ShaderNodeMapping", 0, texture.inputs["Vector"])
    mapping.inputs["Rotation"].default_value[2], mapping.inputs["Scale"].default_value = 1, (2, 1, 1)
    add_node(material, "ShaderNodeTexCoord", "UV", mapping.inputs[0])
    if has_upright_texture:
        add_node(material, "ShaderNodeTexImage", "Alpha", "Roughness", image=gradient("Rough", True))
    ball = sphere("Ball", segments=12, material=material)
    ball.data.materials.append(textured("Upright"))
    for face in ball.data.polygons:
        face.material_index = face.center.z > 0
    report = prepared(tmp_path, "godot", bake_size=256)
    assert "KHR_texture_transform" not in glb_of(tmp_path).document.get("extensionsUsed", ())
    assert bool(report.bake) == has_upright_texture


def test_a_socket_can_keep_its_name(tmp_path):
    create_object("SKT_Muzzle", None, (0, 0, 1)).parent = box("Gun")
    prepared(tmp_path, "unreal", socket_names="keep")
    assert {each.label for each in Fbx.read(tmp_path / "Prop" / "Prop.fbx").objects("Model")} == {
        "Gun",
        "SOCKET_Muzzle",
    }


def test_unity_gets_a_gltf_file_for_each_lod(tmp_path):
    sphere("Ball", segments=24)
    report = prepared(tmp_path, "unity", format="glb", lods=(1, 0.5))
    assert report.files == ["Prop.glb", "Prop_LOD1.glb"] and names(glb_of(tmp_path), "nodes") == ["Ball"]


def test_only_the_chosen_clips_are_kept(tmp_path):
    worm()
    prepared(tmp_path, "godot", clips=["Hop"])
    assert names(glb_of(tmp_path), "animations") == ["Hop"]
    with pytest.raises(UsageError, match="has no clip Fly; it has Bow, Hop"):
        attempt(tmp_path, "godot", clips=["Fly"])


def test_textures_can_be_webp(tmp_path):
    sphere("Ball", segments=12, material=textured())
    prepared(tmp_path, "godot", textures="webp")
    assert [each["mimeType"] for each in glb_of(tmp_path).document["images"]] == ["image/webp"]


@pytest.mark.parametrize("has_uvs", [True, False])
def test_a_shared_mesh_stays_shared_and_custom_properties_arrive(has_uvs, tmp_path):
    bolt = sphere("Bolt", 0.3, segments=12, material=textured() if has_uvs else None)
    if not has_uvs:
        bolt.data.uv_layers.remove(bolt.data.uv_layers[0])
    bolt["torque"] = 7
    for index in range(1, 6):
        copy = create_object(f"Bolt{index}", bolt.data, (index, 0, 0))
        copy.rotation_euler, copy.scale = (index, 1, 0), (1, 1, -1 if index == 5 else 1 + index / 10)
    report = prepared(tmp_path, "godot", height=2)
    document = glb_of(tmp_path).document
    assert (len(document["nodes"]), len(document["meshes"])) == (6, 2)  # The mirrored one has its own.
    assert [node["extras"] for node in document["nodes"] if node["name"] == "Bolt"] == [{"torque": 7}]
    assert report.size[2] == pytest.approx(2)


def test_merge_joins_what_stands_still_and_leaves_what_moves(tmp_path):
    cabinet()
    animate(box("Fan", (0.1, 0.1, 0.1), (3, 4, 6.2)), "rotation_euler", [(0, 0, 0), (0, 0, 1)], "Spin")
    prepared(tmp_path, "godot", merge=True)
    glb = glb_of(tmp_path)
    assert (names(glb, "nodes"), names(glb, "animations")) == (["Fan", "Prop", "SKT_top"], ["Spin"])
    assert sorted(len(mesh["primitives"]) for mesh in glb.document["meshes"]) == [1, 3]
    assert "Cabinet" in bpy.context.scene.objects


def test_a_morph_target_stores_only_the_normals_that_it_turns(tmp_path):
    ball = sphere("Ball", segments=24)
    ball.shape_key_add(name="Basis")
    dent = ball.shape_key_add(name="Dent")
    dent.value = 0
    dent.data[30].co *= 0.8
    prepared(tmp_path, "godot")
    glb = glb_of(tmp_path)
    index = glb.primitives("Ball")[0]["targets"][0]["NORMAL"]
    assert glb.document["accessors"][index]["sparse"]["count"] < 40 and abs(glb.accessor(index)).max() > 0.1


def test_an_area_lamp_is_said_to_be_lost(tmp_path):
    sphere("Ball", segments=8)
    bpy.ops.object.light_add(type="AREA")
    assert any("area lamps" in note and "Area" in note for note in prepared(tmp_path, "godot").notes)
