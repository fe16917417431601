"""What once passed while visibly wrong: each now comes out right, and fails its gate if the mend is taken away."""

from dataclasses import replace

import bmesh
import bpy
import numpy as np
import pytest
from mathutils import Matrix
from prepare_support import add_node, attempt, glb_of, gradient, prepared, shader, textured, world_matrices, worm
from test_prepare_gates import export_with, failed

from witness.idioms.bmesh_edit import edited
from witness.idioms.edit_bones import editing_bones
from witness.idioms.foreach import read_positions, write_positions
from witness.idioms.objects import create_object
from witness.idioms.principled_material import principled_material
from witness.modeling.shapes import box, sphere
from witness.pipeline.prepare import baking, cleaning, translating
from witness.worker.jobs import prepare as prepare_job


def button(material):
    """A part too small to move the mean of a whole picture."""
    box("Panel", (1, 1, 1), material=principled_material("Steel", (0.3, 0.3, 0.3)))
    return box("Button", (0.12, 0.12, 0.12), (0, -0.55, 0), material)


def material_in(out, name):
    return next(each for each in glb_of(out).document["materials"] if each["name"] == name)


@pytest.mark.parametrize("budget", [None, 300])
def test_one_small_part_of_the_wrong_colour(budget, tmp_path, monkeypatch):
    button(principled_material("Red", (0.8, 0.02, 0.02)))
    sphere("Ball", 0.4, (0, 0, 0.9), segments=32)

    def whiten():
        shader(bpy.context.scene.objects["Button"].active_material).inputs[0].default_value = (0.8, 0.8, 0.8, 1)

    export_with(monkeypatch, whiten)
    report = attempt(tmp_path, "godot", budget=budget)
    assert (failed(report), report.worst_part) == ({"render"}, "Button (Red)")


def test_a_part_that_moved_a_little(tmp_path, monkeypatch):
    button(textured())
    shift = Matrix.Translation((0, -0.03, 0))
    export_with(monkeypatch, lambda: bpy.context.scene.objects["Button"].data.transform(shift))
    report = attempt(tmp_path, "godot")
    assert (report.gate("lod0_error").ok, report.gate("places").detail) == (True, "Button")


@pytest.mark.parametrize(("growth", "fails"), [(1.0005, False), (1.1, True)])
def test_an_outline_counts_once_it_has_moved_by_over_a_pixel(growth, fails, tmp_path, monkeypatch):
    sphere("Ball", segments=32, material=principled_material("Paint"))
    export_with(monkeypatch, lambda: bpy.context.scene.objects["Ball"].data.transform(Matrix.Scale(growth, 4)))
    assert attempt(tmp_path, "godot", origin="keep").gate("render").ok != fails


@pytest.mark.parametrize("budget", [None, 150])
def test_a_skin_that_follows_the_wrong_bones(budget, tmp_path, monkeypatch):
    worm()

    def swap():
        first, second = bpy.context.scene.objects["Skin"].vertex_groups
        first.name, second.name = "~", "Bone0"
        first.name = "Bone1"

    export_with(monkeypatch, swap)
    assert attempt(tmp_path, "godot", budget=budget).gate("motion").detail.startswith("Skin at Bow, frame")


@pytest.mark.parametrize("scale", [1, 100])
def test_a_part_on_a_joint_of_a_scaled_rig_stays_in_its_place(scale, tmp_path):
    rig, _ = worm()
    rig.scale = (scale,) * 3
    hat = box("Hat", (20, 20, 20), (0, 10, 0), principled_material("Felt"))
    hat.parent, hat.parent_type, hat.parent_bone = rig, "BONE", "Bone1"
    bpy.ops.export_scene.gltf(filepath=str(source := tmp_path / "worm.glb"))
    report = prepare_job.run("Prop", str(source), str(tmp_path / "Prop"), {"engine": "godot", "origin": "keep"})
    assert [gate["name"] for gate in report["gates"] if not gate["ok"] and gate["name"] != "audit"] == []
    assert world_matrices(glb_of(tmp_path))["Hat"][:3, 3] == pytest.approx([0, 110 * scale, 0], abs=0.01 * scale)


def test_faces_that_turn_away_leave_a_hole(tmp_path, monkeypatch):
    material = principled_material("Paint")
    material.use_backface_culling = True
    box("Door", material=material)

    def turn():
        with edited(bpy.context.scene.objects["Door"].data) as bm:
            bmesh.ops.reverse_faces(bm, faces=[face for face in bm.faces if face.normal.y < -0.5])

    export_with(monkeypatch, turn)
    assert "holes" in failed(attempt(tmp_path, "godot"))


def outlined(joined=False):
    """A toon outline: a larger, black, single-sided shell that faces inward."""
    for name, radius, colour in ("Body", 1, (1, 0.5, 0)), ("Outline", 1.05, (0, 0, 0)):
        material = principled_material(name, colour)
        material.use_backface_culling = True
        shell = sphere(name, radius, material=material, segments=24)
    shell.data.flip_normals()
    if joined:
        with bpy.context.temp_override(active_object=shell, selected_editable_objects=list(bpy.context.scene.objects)):
            bpy.ops.object.join()


@pytest.mark.parametrize(
    ("engine", "budget", "joined"), [("godot", None, False), ("godot", 600, False), ("unity", 600, True)]
)
def test_an_outline_shell_goes_on_facing_inward(engine, budget, joined, tmp_path):
    outlined(joined)
    report = prepared(tmp_path, engine, budget=budget)
    assert not {each["check"] for each in report.findings} & {"inward-winding", "buried-shells"}
    assert any("Outline" in note and "stay so" in note for note in report.notes)


@pytest.mark.parametrize(("suffix", "is_open"), [("fbx", False), ("obj", True)])
def test_an_outline_in_a_format_that_engines_draw_single_sided(suffix, is_open, tmp_path):
    outlined()
    for obj in bpy.context.scene.objects if is_open else ():
        with edited(obj.data) as bm:
            bmesh.ops.delete(bm, geom=[each for each in bm.verts if each.co.z < -0.6])
    export = bpy.ops.export_scene.fbx if suffix == "fbx" else bpy.ops.wm.obj_export
    export(filepath=str(source := tmp_path / f"ball.{suffix}"))
    report = prepare_job.run("Prop", str(source), str(tmp_path / "Prop"), {"engine": "godot", "origin": "keep"})
    assert report["status"] == "pass"
    assert [material_in(tmp_path, name).get("doubleSided", False) for name in ("Body", "Outline")] == [
        suffix == "obj",
        False,
    ]
    assert np.linalg.det(glb_of(tmp_path).corners("Outline", "POSITION")).max() < 0


def test_a_room_that_came_facing_inward_only_warns(tmp_path):
    material = principled_material("Plaster")
    material.use_backface_culling = True
    box("Room", material=material).data.flip_normals()
    findings = prepared(tmp_path, "godot").findings
    assert [each["severity"] for each in findings if each["check"] == "inward-winding"] == ["warning"]


def test_the_judge_sees_an_input_before_its_alpha_is_dropped(tmp_path, monkeypatch):
    button(material := principled_material("Smoke", (0.9, 0.9, 0.9)))
    shader(material).inputs["Alpha"].default_value = 0.2
    monkeypatch.setattr(
        translating, "drop_idle_alpha", lambda each, _: translating._set(shader(each).inputs["Alpha"], 1)
    )
    assert "render" in failed(attempt(tmp_path, "godot"))


def test_the_judge_makes_no_allowance_for_turned_faces(tmp_path, monkeypatch):
    outlined()
    monkeypatch.setattr(cleaning, "_culled_faces", lambda obj: np.zeros(len(obj.data.polygons), dtype=bool))
    assert "render" in failed(attempt(tmp_path, "godot"))


@pytest.mark.parametrize(("engine", "culls"), [("godot", True), ("godot", False), ("unity", False)])
def test_a_flipped_face_is_turned_only_if_both_its_sides_are_drawn(engine, culls, tmp_path):
    material = principled_material("Paint")
    material.use_backface_culling = culls
    box("Door", material=material).data.polygons[0].flip()
    assert any(each["check"] == "mixed-winding" for each in prepared(tmp_path, engine).findings) == culls


@pytest.mark.parametrize("engine", ["godot", "unity"])
def test_a_part_that_draws_nothing_fails_though_it_came_so(engine, tmp_path):
    button(material := principled_material("Air"))
    box("Core", (0.1, 0.1, 0.1), material=principled_material("Hidden"))
    shader(material).inputs["Alpha"].default_value = 0
    report = attempt(tmp_path, engine)
    assert failed(report) == {"visible"} and "of Button:" in report.gate("visible").problem


@pytest.mark.parametrize(
    ("written", "alpha"),
    [
        ({b"TransparentColor": (1.0, 1.0, 1.0)}, 1),
        ({b"TransparentColor": (1.0, 1.0, 1.0), b"Opacity": 0.5}, 0.5),
        ({b"TransparentColor": (0.25, 0.25, 0.25), b"TransparencyFactor": 1.0}, 0.75),
    ],
)
def test_an_fbx_material_is_as_opaque_as_its_file_says(written, alpha, tmp_path, monkeypatch):
    from io_scene_fbx import export_fbx_bin

    def write(template, properties, kind, name, value, **more):
        if name in written or name not in (b"Opacity", b"TransparencyFactor"):
            original(template, properties, kind, name, written.get(name, value), **more)

    box("Crate", material=principled_material("Paint"))
    original = export_fbx_bin.elem_props_template_set
    with monkeypatch.context() as patch:
        patch.setattr(export_fbx_bin, "elem_props_template_set", write)
        bpy.ops.export_scene.fbx(filepath=str(source := tmp_path / "crate.fbx"))
    report = prepare_job.run("Prop", str(source), str(tmp_path / "Prop"), {"engine": "godot"})
    assert [gate["name"] for gate in report["gates"] if not gate["ok"]] == []
    assert material_in(tmp_path, "Paint")["pbrMetallicRoughness"]["baseColorFactor"][3] == alpha


def test_an_fbx_take_keeps_its_name_without_that_of_its_layer(tmp_path):
    worm()[1].data.materials.clear()
    bpy.ops.export_scene.fbx(filepath=str(source := tmp_path / "worm.fbx"))
    given = source.read_bytes()
    named = given.replace(b"Rig|Bow\0\1AnimLayer", b"Layer00\0\1AnimLayer")
    assert named != given
    source.write_bytes(named)
    prepare_job.run("Prop", str(source), str(tmp_path / "Prop"), {"engine": "godot"})
    assert sorted(clip["name"] for clip in glb_of(tmp_path).document["animations"]) == ["Rig|Bow", "Rig|Hop"]


def test_both_sides_of_a_sheet_of_twin_faces_are_kept(tmp_path):
    material = principled_material("Paint")
    material.use_backface_culling = True
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=12, y_subdivisions=12, size=1)
    bpy.context.object.data.materials.append(material)
    with edited(bpy.context.object.data) as bm:
        twins = bmesh.ops.duplicate(bm, geom=bm.faces[:])["geom"]
        bmesh.ops.reverse_faces(bm, faces=[each for each in twins if isinstance(each, bmesh.types.BMFace)])
    prepared(tmp_path, "godot", budget=100)
    glb = glb_of(tmp_path)
    (primitive,) = glb.document["meshes"][0]["primitives"]
    corners = glb.accessor(primitive["attributes"]["POSITION"])[glb.accessor(primitive["indices"]).reshape(-1, 3)]
    up = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 1] / 2
    assert (up[up > 0].sum(), up[up < 0].sum()) == pytest.approx((1, -1), abs=0.02)


def test_a_material_with_an_output_for_each_renderer(tmp_path):
    button(red := principled_material("Red", (0.8, 0.02, 0.02)))
    tree = red.node_tree
    tree.get_output_node("ALL").target = "EEVEE"
    other = tree.nodes.new("ShaderNodeOutputMaterial")
    other.target = "CYCLES"
    add_node(red, "ShaderNodeBsdfDiffuse", 0, other.inputs[0])
    prepared(tmp_path, "godot")
    assert material_in(tmp_path, "Red")["pbrMetallicRoughness"]["baseColorFactor"] == pytest.approx(
        [0.8, 0.02, 0.02, 1]
    )


def velvet(material, obj):
    for name, value in (("Base Color", (0, 0, 0, 1)), ("Sheen Weight", 1), ("Sheen Tint", (0.1, 0.2, 1, 1))):
        shader(material).inputs[name].default_value = value
    shader(material).inputs["Sheen Roughness"].default_value = 0.7


def glass(material, obj):
    shader(material).inputs["Transmission Weight"].default_value = 1


def painted(material, obj):
    colours = obj.data.color_attributes.new("Paint", "FLOAT_COLOR", "POINT")
    colours.data.foreach_set("color", [0.9, 0.1, 0.2, 1] * len(colours.data))
    add_node(material, "ShaderNodeVertexColor", "Color", "Base Color", layer_name="Paint")


@pytest.mark.parametrize(("look", "engine"), [(velvet, "godot"), (glass, "godot"), (painted, "unity")])
def test_a_look_that_the_engine_would_not_show(look, engine, tmp_path, monkeypatch):
    material = principled_material("Cloth")
    look(material, sphere("Ball", segments=12, material=material))
    prepared(tmp_path, engine, bake_size=128)
    monkeypatch.setattr(translating, "translate", lambda *_: None)
    assert "render" in failed(attempt(tmp_path, engine))


@pytest.mark.parametrize(("shade", "is_baked"), [(0.72, True), (0.95, False)])
def test_faint_paint_is_baked_if_the_picture_would_change(shade, is_baked, tmp_path):
    material = principled_material("Steel", (1, 1, 1))
    painted(material, ball := sphere("Ball", segments=12, material=material))
    (colours,) = ball.data.color_attributes
    colours.data.foreach_set("color", [shade, shade, shade, 1] * len(colours.data))
    assert bool(prepared(tmp_path, "unity", bake_size=128).bake) == is_baked


def test_normals_that_an_artist_turned_against_their_face_stay(tmp_path):
    """As on a tree's lower leaves, which are all lit from above."""
    crown = sphere("Crown", segments=12, material=principled_material("Leaf")).data
    crown.normals_split_custom_set([(0, 0, 1)] * len(crown.loops))
    prepared(tmp_path, "godot")
    assert glb_of(tmp_path).corners("Crown", "NORMAL")[..., 1].min() > 0.99


def test_vertex_colours_are_baked_beside_a_part_that_has_none(tmp_path):
    box("Base", (1, 1, 0.1), (0, 0, -2), textured())
    material = principled_material("Cloth")
    painted(material, sphere("Top", segments=12, material=material))
    next(node for node in material.node_tree.nodes if node.type == "VERTEX_COLOR").layer_name = ""
    assert prepared(tmp_path, "unity", bake_size=256).bake.channels == ["Base Color"]


@pytest.mark.parametrize(("colour", "alpha"), [((1, 1, 1), 0.3), ((0.01, 0.01, 0.01), 0.93)])
def test_dark_glass_stays_dark(colour, alpha, tmp_path):
    glass(material := principled_material("Lens", colour), sphere("Ball", segments=12, material=material))
    prepared(tmp_path, "godot")
    assert material_in(tmp_path, "Lens")["pbrMetallicRoughness"]["baseColorFactor"][3] == pytest.approx(alpha)


def test_iridescence_is_said_to_be_unjudged(tmp_path):
    button(material := principled_material("Pearl"))
    shader(material).inputs["Thin Film Thickness"].default_value = 300
    (note,) = (note for note in prepared(tmp_path, "godot").notes if "iridescence" in note)
    assert "Pearl" in note


def test_faces_that_lie_on_each_other_are_not_taken_for_flipped(tmp_path):
    mesh = bpy.data.meshes.new("Sheet")
    mesh.from_pydata([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], [], [(0, 1, 2), (1, 2, 3), (2, 3, 0)])
    create_object("Sheet", mesh)
    assert not any("turned" in note for note in prepared(tmp_path, "godot").notes)


def test_an_alpha_that_hides_nothing_is_not_blended(tmp_path):
    material, image = principled_material("Paint"), gradient("Solid")
    image.pixels = [1 if index % 4 == 3 else value for index, value in enumerate(image.pixels[:])]
    texture = add_node(material, "ShaderNodeTexImage", "Color", "Base Color", image=image)
    material.node_tree.links.new(texture.outputs["Alpha"], shader(material).inputs["Alpha"])
    sphere("Ball", segments=12, material=material)
    prepared(tmp_path, "godot")
    assert material_in(tmp_path, "Paint").get("alphaMode", "OPAQUE") == "OPAQUE"


def test_a_texture_on_the_second_uv_map_reads_the_first(tmp_path):
    material = principled_material("Paint")
    texture = add_node(material, "ShaderNodeTexImage", "Color", "Base Color", image=gradient("Colour"))
    add_node(material, "ShaderNodeUVMap", "UV", texture.inputs["Vector"], uv_map="Second")
    mesh = sphere("Ball", segments=12, material=material).data
    mesh.uv_layers.new(name="Second")
    mesh.uv_layers[0].uv.foreach_set("vector", np.zeros(2 * len(mesh.loops), dtype=np.float32))
    assert prepared(tmp_path, "godot").bake is None
    assert material_in(tmp_path, "Paint")["pbrMetallicRoughness"]["baseColorTexture"].get("texCoord", 0) == 0


def test_unreal_gets_one_root_bone(tmp_path):
    rig, _ = worm()
    with editing_bones(rig) as bones:
        bones["Bone1"].parent = None
    prepared(tmp_path, "unreal", format="glb")
    nodes = glb_of(tmp_path).document["nodes"]
    children = next(node["children"] for node in nodes if node["name"] == "root")
    assert sorted(nodes[index]["name"] for index in children) == ["Bone0", "Bone1"]


def test_fbx_says_that_it_cannot_show_a_back(tmp_path):
    bpy.ops.mesh.primitive_plane_add()
    bpy.context.object.data.materials.append(principled_material("Leaf"))
    assert any("double-sided" in note and "Leaf" in note for note in prepared(tmp_path, "unity").notes)


def test_a_normal_map_that_holds_only_the_materials_own_bumps_gives_nothing_back(tmp_path, monkeypatch):
    material = principled_material("Stone")
    bump = add_node(material, "ShaderNodeBump", "Normal", "Normal")
    add_node(material, "ShaderNodeTexNoise", 0, bump.inputs["Height"])
    bump.inputs["Strength"].default_value, bump.inputs["Distance"].default_value = 0.3, 0.2
    rock = sphere("Rock", segments=96, material=material)
    points = read_positions(rock.data)
    write_positions(rock.data, points * (1 + 0.015 * np.sin(20 * points[:, :1])))
    options = {"budget": 400, "bake_normals": True, "bake_size": 512}
    assert attempt(tmp_path, "godot", **options).detail_kept > 0.7
    bake = baking.bake_parts
    monkeypatch.setattr(
        baking, "bake_parts", lambda parts, *rest: bake([replace(e, source=e.levels[0]) for e in parts], *rest)
    )
    report = attempt(tmp_path, "godot", **options)
    assert report.bake.normal_detail > 0.1 and abs(report.detail_kept) < 0.1
