"""glTF as other programs write it, which Blender's own exporter never would."""

import base64
import json

import numpy as np
import pytest
from prepare_support import glb_of, gradient

from witness.core.errors import UsageError
from witness.measure.fbx import Fbx
from witness.pipeline import raster
from witness.pipeline.audit.file_audit import audit_file
from witness.pipeline.audit.profiles import PROFILES
from witness.pipeline.loading import load
from witness.worker.jobs import prepare

CORNERS = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]
FACES = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]


class Tetrahedron:
    def __init__(self):
        self.document = {"asset": {"version": "2.0"}, "buffers": [], "bufferViews": [], "accessors": []}
        self.attributes = {"POSITION": self.stored(CORNERS)}
        primitive = {"attributes": self.attributes, "indices": self.stored(FACES, "<u2")}
        self.document |= {"meshes": [{"primitives": [primitive]}], "nodes": [{"name": "Part", "mesh": 0}]}

    def stored(self, values, kind="<f4"):
        rows, index = np.array(values, dtype=kind).reshape(len(values), -1), len(self.document["buffers"])
        uri = "data:application/octet-stream;base64," + base64.b64encode(rows.tobytes()).decode()
        self.document["buffers"].append({"uri": uri, "byteLength": rows.nbytes})
        self.document["bufferViews"].append({"buffer": index, "byteLength": rows.nbytes})
        accessor = {"bufferView": index, "count": len(rows), "min": rows.min(0).tolist(), "max": rows.max(0).tolist()}
        accessor["type"] = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[rows.shape[1]]
        self.document["accessors"].append(accessor | {"componentType": 5126 if kind == "<f4" else 5123})
        return index

    def clip(self, name, path, values):
        sampler = {"input": self.stored([0, 1]), "output": self.stored(values)}
        channel = {"sampler": 0, "target": {"node": 0, "path": path}}
        self.document.setdefault("animations", []).append({"name": name, "samplers": [sampler], "channels": [channel]})

    def saved(self, folder, roots):
        (source := folder / "given.gltf").write_text(json.dumps(self.document | {"scenes": [{"nodes": roots}]}))
        return source

    def prepared(self, folder, roots=(0,), **options):
        source = self.saved(folder, roots)
        chosen = {"engine": "godot", "origin": "keep"} | options
        report = prepare.run("Prop", str(source), str(folder / "Prop"), chosen)
        assert [gate for gate in report["gates"] if not gate["ok"]] == []
        return report


@pytest.mark.parametrize("order", [1, -1])
def test_what_a_clip_leaves_alone_stays_at_rest(order, tmp_path):
    model = Tetrahedron()
    model.document["nodes"][0]["translation"] = [1, 0, 0]
    model.clip("Jump", "translation", [(1, 2, 0), (1, 3, 0)])
    model.clip("Turn", "rotation", [(0, 0, 0, 1), (0, 0.28, 0, 0.96)])
    model.document["animations"] = model.document["animations"][::order]
    model.prepared(tmp_path)
    assert glb_of(tmp_path).node("Part")["translation"] == pytest.approx([1, 0, 0])


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("is_joint", [False, True])
def test_a_wide_turn_between_two_keys_keeps_its_even_pace(is_joint, sign, tmp_path):
    model, half = skinned() if is_joint else Tetrahedron(), np.radians(170 / 2)
    model.clip("Turn", "rotation", [(0, 0, 0, 1), (0, sign * np.sin(half), 0, sign * np.cos(half))])
    model.document["animations"][0]["channels"][0]["target"]["node"] = 2 if is_joint else 0
    model.prepared(tmp_path, (0, 1) if is_joint else (0,))
    glb = glb_of(tmp_path)
    (clip,), node = glb.document["animations"], glb.document["nodes"].index(glb.node("Hips" if is_joint else "Part"))
    (channel,) = (each for each in clip["channels"] if each["target"] == {"node": node, "path": "rotation"})
    seconds, turns = (glb.accessor(clip["samplers"][channel["sampler"]][each]) for each in ("input", "output"))
    degrees = np.degrees(2 * np.arctan2(np.linalg.norm(turns[:, :3], axis=1), np.abs(turns[:, 3])))
    assert len(degrees) > 20 and degrees == pytest.approx(170 * seconds[:, 0], abs=0.05)


@pytest.mark.parametrize(("holder", "rest"), [("meshes", 0), ("meshes", 0.25), ("nodes", 0.5)])
def test_a_morph_target_keeps_its_rest_weight_whatever_its_clip_starts_with(holder, rest, tmp_path):
    model = Tetrahedron()
    model.document["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": model.stored(CORNERS)}]
    model.document[holder][0]["weights"] = [rest]
    model.clip("Shrink", "weights", [1, 0])
    model.prepared(tmp_path)
    document = glb_of(tmp_path).document
    assert document["meshes"][0].get("weights", [0]) == [rest]
    assert [clip["name"] for clip in document["animations"]] == ["Shrink"]


def test_clips_keep_names_that_are_too_long_for_blender(tmp_path):
    model, names = Tetrahedron(), [f"{'Long é ' * 10}{ending}" for ending in ("left", "right")]
    for index, name in enumerate(names):
        model.clip(name, "translation", [(0, 0, 0), (index + 1, 0, 0)])
    model.prepared(tmp_path)
    assert [clip["name"] for clip in glb_of(tmp_path).document["animations"]] == names


@pytest.mark.parametrize("kinds", [["POSITION"], ["NORMAL", "POSITION"]])
def test_a_morphed_model_gets_no_normals_that_it_lacks(kinds, tmp_path):
    model = Tetrahedron()
    if "NORMAL" in kinds:
        model.attributes["NORMAL"] = model.stored([-np.ones(3) / 3**0.5, *np.eye(3)])
    model.attributes["TEXCOORD_0"] = model.stored(np.array(CORNERS)[:, :2])
    model.document["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": model.stored(CORNERS)}]
    model.prepared(tmp_path)
    glb = glb_of(tmp_path)
    (primitive,) = glb.primitives("Part")
    assert sorted(primitive["attributes"]) == [*kinds, "TEXCOORD_0"] and [*primitive["targets"][0]] == ["POSITION"]
    assert "NORMAL" in kinds or len(glb.accessor(primitive["attributes"]["POSITION"])) == 4
    assert not glb.document["materials"][0].get("doubleSided")


def test_a_face_that_only_a_morph_target_opens_is_kept(tmp_path):
    model = Tetrahedron()
    model.attributes["POSITION"] = model.stored([*CORNERS, *[(0, 0, 2)] * 3])
    target = {"POSITION": model.stored([*[(0, 0, 0)] * 4, *CORNERS[:3]])}
    model.document["meshes"][0]["primitives"][0] |= {"indices": model.stored([*FACES, 4, 5, 6], "<u2")}
    model.document["meshes"][0]["primitives"][0]["targets"] = [target]
    assert model.prepared(tmp_path)["lods"][0]["triangles"] == 5


def test_the_rotation_of_an_unlit_texture_goes_into_the_uvs(tmp_path):
    model, uvs = Tetrahedron(), np.array([(0, 0), (1, 0), (0, 1), (1, 1)])
    model.attributes["TEXCOORD_0"] = model.stored(uvs)
    texture = {"index": 0, "extensions": {"KHR_texture_transform": {"rotation": 1}}}
    material = {"pbrMetallicRoughness": {"baseColorTexture": texture}, "extensions": {"KHR_materials_unlit": {}}}
    picture = "data:image/png;base64," + base64.b64encode(gradient("Paint").packed_file.data).decode()
    model.document |= {"materials": [material], "textures": [{"source": 0}], "images": [{"uri": picture}]}
    model.document["meshes"][0]["primitives"][0]["material"] = 0
    found = audit_file(model.saved(tmp_path, (0,)), PROFILES["godot"]).findings
    assert "turned-texture" in [each.check for each in found]
    model.prepared(tmp_path)
    written = json.dumps(glb_of(tmp_path).document["materials"])
    assert "KHR_materials_unlit" in written and "rotation" not in written


def skinned():
    model = Tetrahedron()
    model.attributes["POSITION"] = model.stored(100 * np.array(CORNERS))
    model.attributes["JOINTS_0"] = model.stored([(1, 0, 0, 0)] * 4, "<u2")
    model.attributes["WEIGHTS_0"] = model.stored([(1, 0, 0, 0)] * 4)
    bind = np.diag([0.01, 0.01, 0.01, 1])
    bind[3, 1] = -0.5
    model.document["skins"] = [{"joints": [1, 2], "inverseBindMatrices": model.stored([np.eye(4), bind])}]
    model.document["nodes"][0]["skin"] = 0
    model.document["nodes"] += [{"name": "Root", "children": [2]}, {"name": "Hips", "translation": [0, 0.5, 0]}]
    return model


def test_a_skin_whose_joints_are_bound_at_different_scales(tmp_path):
    assert skinned().prepared(tmp_path, (0, 1))["size"] == pytest.approx([1, 1, 1], abs=1e-3)


@pytest.mark.parametrize(
    ("joint", "path", "values", "has_part"),
    [
        (1, None, None, False),
        (1, "scale", [(0.02,) * 3, (0.01,) * 3], False),
        (2, "translation", [(0, 50, 0), (30, 90, 0)], False),
        (2, "rotation", [(0, 0, 0, 1), (0.28, 0, 0, 0.96)], True),
    ],
)
@pytest.mark.parametrize("unit", [1, 100])
def test_a_skin_under_a_scaled_root_joint_keeps_its_size(unit, joint, path, values, has_part, tmp_path):
    model = skinned()
    model.attributes["POSITION"] = model.stored(unit * np.array(CORNERS))
    model.document["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": model.stored(unit * np.array(CORNERS))}]
    model.document["skins"][0]["inverseBindMatrices"] = model.stored([np.diag([100 / unit] * 3 + [1])] * 2)
    nodes = model.document["nodes"]
    nodes[1] |= {"scale": [0.01] * 3, "translation": [1, 2, 3], "rotation": [0, 0.7071068, 0, 0.7071068]}
    nodes[2]["translation"] = [0, 50, 0]
    if has_part:
        primitive = {"attributes": {"POSITION": model.stored(CORNERS)}, "indices": model.stored(FACES, "<u2")}
        model.document["meshes"].append({"primitives": [primitive]})
        nodes.append({"name": "Hat", "mesh": 1, "translation": [60, 60, 60], "scale": [20] * 3})
        nodes[2]["children"] = [3]
    if path:
        model.clip("Move", path, values)
        model.document["animations"][0]["channels"][0]["target"]["node"] = joint
    assert model.prepared(tmp_path, (0, 1))["size"] == pytest.approx([1, 1, 1], abs=1e-3)


def test_a_scaled_root_joint_that_its_clip_places_has_its_size_at_rest_too(tmp_path):
    model = skinned()
    binds = np.array([np.eye(4)] * 2)
    binds[1, 3, 1] = -0.5
    model.document["skins"][0]["inverseBindMatrices"] = model.stored(binds)
    model.document["nodes"][1]["scale"] = [0.01] * 3
    model.clip("Move", "translation", [(0, 0, 0), (1, 0, 0)])
    (clip,) = model.document["animations"]
    for path, value in ("rotation", (0, 0, 0, 1)), ("scale", (0.01,) * 3):
        clip["channels"].append({"sampler": len(clip["samplers"]), "target": {"path": path}})
        clip["samplers"].append({"input": model.stored([0, 1]), "output": model.stored([value] * 2)})
    for channel in clip["channels"]:
        channel["target"]["node"] = 1
    assert model.prepared(tmp_path, (0, 1))["size"] == pytest.approx([1, 1, 1], abs=1e-3)


def bent(pose, has_clip):
    """Its top follows Hips, whose node is not in the bind pose. The clip moves only Root."""
    model = skinned()
    model.attributes["POSITION"] = model.stored(CORNERS)
    model.attributes["JOINTS_0"] = model.stored([(0, 0, 0, 0), (0, 0, 0, 0), (1, 0, 0, 0), (0, 0, 0, 0)], "<u2")
    binds = np.array([np.eye(4)] * 2)
    binds[1, 3, 1] = -0.5
    model.document["skins"][0]["inverseBindMatrices"] = model.stored(binds)
    model.document["nodes"][2] |= pose
    if has_clip:
        model.clip("Move", "translation", [(0, 0, 0), (1, 0, 0)])
        model.document["animations"][0]["channels"][0]["target"]["node"] = 1
    return model


@pytest.mark.parametrize("has_clip", [False, True])
@pytest.mark.parametrize("pose", [{"translation": [0, 1.5, 0]}, {"scale": [1, 3, 1]}])
def test_a_joint_keeps_the_pose_of_its_node(pose, has_clip, tmp_path):
    report = bent(pose, has_clip).prepared(tmp_path, (0, 1), height=4, collider="box")
    assert report["size"] == pytest.approx([2, 2, 4], abs=1e-3)


@pytest.mark.parametrize("has_clip", [False, True])
def test_an_fbx_file_has_that_pose_too(has_clip, tmp_path):
    model = bent({"translation": [0, 1.5, 0]}, has_clip)
    if has_clip:
        model.document["nodes"][1]["translation"] = [0, 0, 7]
    assert model.prepared(tmp_path, (0, 1), engine="unity")["size"] == pytest.approx([1, 1, 2], abs=1e-3)
    fbx = Fbx.read(tmp_path / "Prop" / "Prop.fbx")
    assert fbx.model("Hips").world_matrix[:3, 3] == pytest.approx([0, 1.5, 7 * has_clip], abs=1e-4)


def test_a_joint_that_nothing_follows_does_not_spoil_the_bind_pose(tmp_path):
    model = bent({"rotation": [0, 0, 0.8, 0.6]}, False)
    model.attributes["JOINTS_0"] = model.stored([(0, 1, 0, 0)] * 4, "<u2")
    model.attributes["WEIGHTS_0"] = model.stored([(1, 0, 0, 0), (0.5, 0.5, 0, 0), (0, 1, 0, 0), (1, 0, 0, 0)])
    binds = np.array([np.eye(4), np.eye(4), np.diag([100, 100, 100, 1])])
    binds[1, 3, 1] = -0.5
    model.document["skins"] = [{"joints": [1, 2, 3], "inverseBindMatrices": model.stored(binds)}]
    model.document["nodes"][2]["children"] = [3]
    model.document["nodes"].append({"name": "End", "translation": [0, 0.5, 0]})
    model.clip("Straighten", "rotation", [(0, 0, 0.8, 0.6), (0, 0, 0, 1)])
    model.document["animations"][0]["channels"][0]["target"]["node"] = 2
    model.prepared(tmp_path, (0, 1))
    corners = glb_of(tmp_path).corners("Part", "POSITION").reshape(-1, 3)
    assert {*map(tuple, corners.round(4).tolist())} == {*CORNERS}


@pytest.mark.parametrize("mesh_name", ["Part", "Shape", None])
def test_a_skin_whose_morph_target_has_a_clip_keeps_its_name(mesh_name, tmp_path):
    model = skinned()
    (mesh,) = model.document["meshes"]
    mesh |= {"name": mesh_name} if mesh_name else {}
    mesh["primitives"][0]["targets"] = [{"POSITION": model.stored(50 * np.array(CORNERS))}]
    model.clip("Shrink", "weights", [1, 0])
    model.prepared(tmp_path, (0, 1))
    assert [node["name"] for node in glb_of(tmp_path).document["nodes"] if "mesh" in node] == ["Part"]


def test_a_skinned_model_loads_without_its_texture(tmp_path):
    model = skinned()
    model.document["images"] = [{"uri": "absent.png"}]
    assert load(model.saved(tmp_path, (0, 1))).missing_textures == ["absent.png"]


@pytest.mark.parametrize(
    "damage", [{"skins": [{"joints": [1, 2], "inverseBindMatrices": 99}]}, {"animations": [{"channels": [{}]}]}]
)
def test_a_damaged_skin_or_clip_is_refused_in_words(damage, tmp_path):
    model = skinned()
    model.document |= damage
    with pytest.raises(UsageError, match="is damaged"):
        load(model.saved(tmp_path, (0, 1)))


def test_vertex_colours_with_no_material(tmp_path):
    model = Tetrahedron()
    model.attributes["COLOR_0"] = model.stored(CORNERS)
    model.prepared(tmp_path)
    assert "COLOR_0" in glb_of(tmp_path).primitives("Part")[0]["attributes"]


def test_glass_with_a_thickness_map(tmp_path):
    model = Tetrahedron()
    model.attributes["TEXCOORD_0"] = model.stored(np.array(CORNERS)[:, :2])
    model.document["images"] = [{"uri": "thickness.png"}]
    (tmp_path / "thickness.png").write_bytes(raster.png(np.full((4, 4, 3), 128, dtype=np.uint8)))
    volume = {"thicknessFactor": 0.1, "thicknessTexture": {"index": 0}}
    glass = {"KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_volume": volume}
    material = {"name": "Glass", "pbrMetallicRoughness": {"metallicFactor": 0}, "extensions": glass}
    model.document |= {"textures": [{"source": 0}], "materials": [material], "extensionsUsed": list(glass)}
    model.document["meshes"][0]["primitives"][0]["material"] = 0
    model.prepared(tmp_path)
    assert glb_of(tmp_path).document["materials"][0]["alphaMode"] == "BLEND"
