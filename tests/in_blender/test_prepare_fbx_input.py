"""FBX as other programs write it."""

import bpy
import numpy as np
import pytest
from prepare_support import add_node, glb_of, gradient, shader, world_matrices, worm
from pytest import approx

from witness.core.errors import UsageError
from witness.idioms.png_image import png_image
from witness.idioms.principled_material import principled_material
from witness.measure.fbx import Fbx
from witness.measure.fbx_pose import standing_vertices
from witness.measure.png import Png
from witness.modeling.shapes import box
from witness.pipeline import fbx_import
from witness.pipeline.fbx_joints import as_bones
from witness.pipeline.loading import images_of, load
from witness.worker.jobs import prepare

TEXT = """; FBX 7.3.0 project file {
FBXHeaderExtension:  {
    FBXVersion: 7300
}
GlobalSettings:  {
    Properties70:  {
        P: "UpAxis", "int", "Integer", "",1
        P: "UpAxisSign", "int", "Integer", "",1
        P: "FrontAxis", "int", "Integer", "",2
        P: "FrontAxisSign", "int", "Integer", "",1
        P: "CoordAxis", "int", "Integer", "",0
        P: "CoordAxisSign", "int", "Integer", "",1
        P: "UnitScaleFactor", "double", "Number", "",50
    }
}
Objects:  {
    Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *12 {
            a: 0,0,0,1,0,0,
0,1,0,0,0,1.0e0
        }
        PolygonVertexIndex: *12 {
            a: 0,2,-2,0,1,-4,0,3,-3,1,2,-4
        }
    }
    Model: 2, "Model::Tip", "Mesh" {
    }
    Material: 3, "Material::Veil; {thin}", "" {
        ShadingModel: "lambert"
        Properties70:  {
            P: "DiffuseColor", "Color", "", "A",1,0.5,0
            P: "DiffuseFactor", "Number", "", "A",0.8
            P: "Opacity", "double", "Number", "",0.25
        }
    }
}
Connections:  {
    C: "OO",2,0
    C: "OO",1,2
    C: "OO",3,2
}
"""
TAKE = """
AnimationStack: {0}, "AnimStack::{4}", "" {{
    Properties70:  {{
        P: "LocalStart", "KTime", "Time", "",{5}
        P: "LocalStop", "KTime", "Time", "",{6}
    }}
}}
AnimationLayer: {1}, "AnimLayer::Base", "" {{
}}
AnimationCurveNode: {2}, "AnimCurveNode::T", "" {{
}}
AnimationCurve: {3}, "AnimCurve::", "" {{
    KeyTime: *2 {{ a: 0,{7} }}
    KeyValueFloat: *2 {{ a: 0,4 }}
    KeyAttrFlags: *1 {{ a: 4 }}
    KeyAttrDataFloat: *4 {{ a: 0,0,0,0 }}
    KeyAttrRefCount: *1 {{ a: 2 }}
}}
"""


def prepared(source, out):
    report = prepare.run("Prop", str(source), str(out / "Prop"), {"engine": "godot", "origin": "keep"})
    assert [gate["problem"] for gate in report["gates"] if not gate["ok"]] == []
    return glb_of(out)


def exported(path, by=b"Blender"):
    path.parent.mkdir(exist_ok=True)
    bpy.ops.export_scene.fbx(filepath=str(path), path_mode="ABSOLUTE")
    path.write_bytes(path.read_bytes().replace(b"Blender (stable", by + b" (stable"))
    return path


def on_disk(image, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(image.packed_file.data)
    return bpy.data.images.load(str(path))


def test_a_text_file(tmp_path):
    (source := tmp_path / "tip.fbx").write_text(TEXT)
    assert Fbx.read(source).vertices("Tip").tolist() == [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
    if bpy.app.version < (4, 5):
        with pytest.raises(UsageError, match=r"is a text FBX file, .* --blender 4\.5 can"):
            load(source)
        return
    glb = prepared(source, tmp_path)
    (material,) = glb.document["materials"]
    assert glb.corners("Tip", "POSITION").max() == approx(0.5)
    assert material["pbrMetallicRoughness"]["baseColorFactor"] == approx([0.8, 0.4, 0, 0.25])
    assert material["pbrMetallicRoughness"].get("roughnessFactor", 1) == 1


def test_a_text_file_that_is_cut_short(tmp_path):
    (source := tmp_path / "tip.fbx").write_text(TEXT[:-20])
    with pytest.raises(UsageError, match="cut short"):
        load(source)


@pytest.mark.parametrize(("by", "metal"), [(b"Blender", 0.75), (b"Another", 0)])
def test_only_blender_means_metal_by_reflection_and_no_back_is_drawn(by, metal, tmp_path):
    box("Crate", material=principled_material("Paint", metallic=0.75))
    (material,) = prepared(exported(tmp_path / "crate.fbx", by), tmp_path).document["materials"]
    assert material["pbrMetallicRoughness"]["metallicFactor"] == metal
    assert not material.get("doubleSided")


@pytest.mark.parametrize("place", ["source/WOOD.PNG", "source/maps/Wood.png", "Textures/Wood.png", "source/Wood.tif"])
def test_a_texture_is_found_by_its_name_near_the_model(place, tmp_path):
    material, stored = principled_material("Paint"), tmp_path / "artist" / "desk" / "Wood.png"
    add_node(material, "ShaderNodeTexImage", "Color", "Base Color", image=on_disk(gradient("Wood"), stored))
    box("Crate", material=material)
    source = exported(tmp_path / "source" / "crate.fbx")
    (tmp_path / place).parent.mkdir(exist_ok=True)
    stored.rename(tmp_path / place)
    assert {image.size[0] for image in images_of(load(source, need_textures=True).objects)} == {32}


def test_grey_maps_of_height_and_of_opacity(tmp_path):
    grey = on_disk(png_image("Grey", np.full((4, 4, 4), (0.6, 0.6, 0.6, 1)), is_data=True), tmp_path / "grey.png")
    material = principled_material("Paint")
    add_node(material, "ShaderNodeTexImage", "Color", "Alpha", image=grey)
    decoder = add_node(material, "ShaderNodeNormalMap", "Normal", "Normal")
    add_node(material, "ShaderNodeTexImage", "Color", decoder.inputs["Color"], image=grey)
    box("Crate", material=material)
    glb = prepared(exported(tmp_path / "crate.fbx"), tmp_path)
    assert "normalTexture" not in glb.document["materials"][0]
    (image,) = glb.document["images"]
    view = glb.document["bufferViews"][image["bufferView"]]
    (tmp_path / "written.png").write_bytes(glb.binary[view["byteOffset"] :][: view["byteLength"]])
    assert Png.read(tmp_path / "written.png").rgba[..., 3] == approx(0.6, abs=0.01)


def test_a_colour_texture_that_is_the_opacity_map_too_stays_in_srgb(tmp_path):
    material, image = principled_material("Paint"), on_disk(gradient("Leaf"), tmp_path / "Leaf.png")
    texture = add_node(material, "ShaderNodeTexImage", "Color", "Base Color", image=image)
    material.node_tree.links.new(texture.outputs["Alpha"], shader(material).inputs["Alpha"])
    box("Crate", material=material)
    assert prepared(exported(tmp_path / "crate.fbx"), tmp_path).document["materials"][0]["alphaMode"] == "BLEND"


def test_a_colour_texture_whose_alpha_hides_nothing_is_no_map_of_opacity(tmp_path):
    material, grey = (
        principled_material("Paint"),
        png_image("Grey", np.full((4, 4, 4), (0.6, 0.6, 0.6, 1)), is_data=False),
    )
    texture = add_node(
        material, "ShaderNodeTexImage", "Color", "Base Color", image=on_disk(grey, tmp_path / "grey.png")
    )
    material.node_tree.links.new(texture.outputs["Alpha"], shader(material).inputs["Alpha"])
    box("Crate", material=material)
    assert "alphaMode" not in prepared(exported(tmp_path / "crate.fbx"), tmp_path).document["materials"][0]


@pytest.mark.skipif(bpy.app.version < (4, 5), reason="the older importer reads no text")
def test_takes_that_are_spans_of_one_timeline(tmp_path):
    second, objects, links = 46_186_158_000, "", ""
    for key, name, start in (10, "Out", 0), (20, "Further", 1):
        objects += TAKE.format(key, key + 1, key + 2, key + 3, name, start * second, (start + 1) * second, 2 * second)
        links += f'C: "OO",{key + 1},{key}\nC: "OO",{key + 2},{key + 1}\n'
        links += f'C: "OP",{key + 2},2,"Lcl Translation"\nC: "OP",{key + 3},{key + 2},"d|X"\n'
    text = TEXT.replace("Objects:  {", "Objects:  {" + objects).replace("Connections:  {", "Connections:  {\n" + links)
    (source := tmp_path / "tip.fbx").write_text(text)
    glb = prepared(source, tmp_path)
    for clip, places in zip(glb.document["animations"], ([1, 2], [0, 1]), strict=True):
        times, values = (glb.accessor(clip["samplers"][0][each])[[0, -1], 0] for each in ("input", "output"))
        assert times == approx([0, 1]) and values == approx(places, abs=1e-5), clip["name"]


def test_a_rig_keeps_the_pose_of_its_file(tmp_path):
    rig, skin = worm()
    skin.data.materials.clear()
    rig.animation_data_clear()
    bpy.data.batch_remove(list(bpy.data.actions))
    rig.pose.bones[0].location = (0, 100, 0)
    source = exported(tmp_path / "worm.fbx")
    heights = {name: each[1, 3] for name, each in world_matrices(prepared(source, tmp_path)).items()}
    assert heights["Bone0"] == approx(1, abs=1e-4)


def test_vertex_colours_show_in_godot_as_those_of_the_input_would(tmp_path):
    material = principled_material("Paint")
    box("Bare", (1, 1, 1), (3, 0, 0), material)
    layer = box("Crate", material=material).data.color_attributes.new("Col", "BYTE_COLOR", "CORNER")
    layer.data.foreach_set("color", [1, 0, 0, 1] * len(layer.data))
    glb = prepared(exported(tmp_path / "crate.fbx"), tmp_path)
    assert np.allclose(glb.corners("Crate", "COLOR_0")[..., :3], (1, 0, 0))
    assert "COLOR_0" not in glb.primitives("Bare")[0]["attributes"] or glb.corners("Bare", "COLOR_0").min() == 1


@pytest.fixture
def worm_on_helpers(tmp_path, monkeypatch):
    """Its joints are Nulls, and the first stands a metre from where it was bound."""
    from io_scene_fbx.encode_bin import FBXElem

    rig, skin = worm()
    skin.data.materials.clear()
    rig.animation_data_clear()
    bpy.data.batch_remove(list(bpy.data.actions))
    rig.pose.bones[0].location = (0, 100, 0)
    add = FBXElem.add_string
    with monkeypatch.context() as patch:
        patch.setattr(FBXElem, "add_string", lambda self, data: add(self, b"Null" if data == b"LimbNode" else data))
        return exported(tmp_path / "worm.fbx")


def test_a_skin_that_helpers_move(worm_on_helpers, tmp_path):
    assert Fbx.read(worm_on_helpers).model("Bone0").kind == "Null"
    glb = prepared(worm_on_helpers, tmp_path)
    joints = {glb.document["nodes"][index]["name"] for index in glb.document["skins"][0]["joints"]}
    assert joints >= {"Bone0", "Bone1"}
    assert world_matrices(glb)["Bone0"][1, 3] == approx(1, abs=1e-4)


def test_helpers_become_bones_in_a_text_file_too():
    text = (
        b'Model: 12, "Model::Null", "Null" {\n}\nModel: 2, "Model::Jaw", "Null" {\n}\nNodeAttribute: 7, "", "Null" {\n}'
    )
    assert as_bones(text, {2, 7}) == text.replace(b'Jaw", "Null', b'Jaw", "Limb').replace(b'"", "Null', b'"", "Limb')


def test_a_mistake_of_the_importer_fails_a_gate(worm_on_helpers, tmp_path, monkeypatch):
    monkeypatch.setattr(fbx_import, "helper_joints", lambda fbx: set())
    report = prepare.run("Prop", str(worm_on_helpers), str(tmp_path / "Prop"), {"engine": "godot"})
    (problem,) = [gate["problem"] for gate in report["gates"] if not gate["ok"]]
    assert problem.startswith("Blender's importer misreads Skin: it is 9")


def test_pivots_and_a_mesh_s_own_offset(tmp_path):
    given = {"Lcl Translation": "1,0,0", "Lcl Rotation": "0,0,90", "Lcl Scaling": "2,2,2", "RotationPivot": "1,0,0"}
    given |= {"ScalingPivot": "0,0,1", "GeometricTranslation": "0,3,0"}
    rows = "".join(f'P: "{name}", "", "", "",{value}\n' for name, value in given.items())
    (source := tmp_path / "tip.fbx").write_text(
        TEXT.replace('Tip", "Mesh" {', f'Tip", "Mesh" {{Properties70: {{{rows}}}')
    )
    # The first vertex goes to (0, 3, 0), (0, 6, -1), (-5, -1, -1) and (-4, -1, -1), in units of 50 cm with Y up.
    assert dict(standing_vertices(Fbx.read(source)))["Tip"][0] == approx([-2, 0.5, -0.5])
    if bpy.app.version >= (4, 5):
        prepared(source, tmp_path)


@pytest.mark.parametrize(("alphas", "mode"), [((0, 1, 1, 1), "MASK"), ((0.2, 0.4, 0.6, 1), None), ((0, 0, 0, 0), None)])
def test_alpha_that_the_file_does_not_call_opacity_only_cuts_out(alphas, mode, tmp_path):
    pixels = np.ones((16, 16, 4))
    pixels[..., 3] = np.repeat(alphas, 4)
    material, image = (
        principled_material("Paint"),
        on_disk(png_image("Leaf", pixels, is_data=False), tmp_path / "a.png"),
    )
    add_node(material, "ShaderNodeTexImage", "Color", "Base Color", image=image)
    box("Crate", material=material)
    assert prepared(exported(tmp_path / "crate.fbx"), tmp_path).document["materials"][0].get("alphaMode") == mode
