"""`prepare` on generated models. The files are read without Blender, and every .glb by the Khronos validator."""

import itertools
import math

import bmesh
import bpy
import numpy as np
import pytest
from prepare_support import (
    animate,
    attempt,
    cabinet,
    glb_of,
    prepared,
    table,
    textured,
    world_matrices,
    worm,
)
from pytest import approx

from witness.core.errors import UsageError
from witness.idioms.bmesh_edit import edited
from witness.idioms.objects import create_object
from witness.measure.fbx import Fbx
from witness.measure.png import Png
from witness.modeling.shapes import box, sphere


def names_in(fbx):
    return {model.name: model.parent and model.parent.name for model in fbx.models()}


@pytest.mark.parametrize(("engine", "up", "unit"), [("unity", "Y", 100), ("godot", "Y", 100), ("unreal", "Z", 1)])
def test_an_fbx_box_of_one_metre_stands_upright_at_scale_one(tmp_path, engine, up, unit):
    box("Crate", (0.2, 0.4, 1), (5, 5, 5)).scale = (3, 3, 3)
    report = prepared(tmp_path, engine, format="fbx", height=1)
    fbx = Fbx.read(tmp_path / "Prop" / "Prop.fbx")
    assert (fbx.axes[0], fbx.unit_scale) == (up, approx(unit))
    assert report.convention == {"up": up, "metres_per_unit": unit / 100}
    assert fbx.model("Crate").matrix == approx(np.eye(4), abs=1e-5)
    heights = fbx.vertices("Crate")[:, "XYZ".index(up)] * unit / 100
    assert (heights.min(), heights.max()) == approx((0, 1), abs=1e-5)


def test_parts_keep_their_pivots_and_the_scene_is_left_as_it_was(tmp_path):
    cabinet()

    def state():
        bpy.context.view_layer.update()
        kinds = ("objects", "meshes", "materials", "images", "scenes", "collections", "libraries")
        names = [[each.name for each in getattr(bpy.data, kind)] for kind in kinds]
        return names, [obj.matrix_world.copy() for obj in bpy.context.scene.objects]

    before = state()
    report = prepared(tmp_path, "godot", height=2, lods=(1, 0.5), collider="convex")
    assert state() == before
    assert report.files == ["Prop.glb", "Prop_LOD1.glb"]
    worlds = world_matrices(glb_of(tmp_path))
    assert set(worlds) == {"Cabinet", "Body", "Door", "Knob", "SKT_top", "Prop_01-convcolonly"}
    assert all(matrix[:3, :3] == approx(np.eye(3), abs=1e-5) for matrix in worlds.values())
    # The box runs from the knob at y = -0.29 to the back at 0.2, and everything is doubled.
    assert worlds["Door"][:3, 3] == approx((-0.6, 1, 2 * (0.21 - 0.045)), abs=1e-4)
    assert worlds["Body"][:3, 3] == approx((0, 0, 0), abs=1e-5)
    assert set(world_matrices(glb_of(tmp_path, "Prop_LOD1"))) == set(worlds) - {"Prop_01-convcolonly"}


def test_unity_gets_lod_names_unturned_nodes_and_a_collider_file(tmp_path):
    cabinet()
    report = prepared(tmp_path, "unity", lods=(1, 0.5), collider="box", max_texture=16)
    assert report.files == ["Paint_colour.png", "Prop.fbx", "Prop_collider.fbx"]
    assert Png.read(tmp_path / "Prop" / "Paint_colour.png").rgba.shape == (16, 16, 4)
    fbx = Fbx.read(tmp_path / "Prop" / "Prop.fbx")
    lods = {
        f"{name}_LOD{level}": parent
        for name, parent in (("Body",) * 2, ("Door",) * 2, ("Knob", "Door"))
        for level in "01"
    }
    assert names_in(fbx) == {"Cabinet": None, "Body": "Cabinet", "Door": "Body", "SKT_top": "Body", **lods}
    assert all(fbx.model(name).world_matrix[:3, :3] == approx(np.eye(3), abs=1e-5) for name in lods)
    assert np.ptp(fbx.vertices("Body_LOD0"), axis=0) == approx((0.6, 1, 0.4), abs=1e-5)
    assert [each.child("RelativeFilename").values for each in fbx.objects("Texture")] == [["Paint_colour.png"]]


def test_unreal_gets_a_file_for_each_part_with_its_lod_group_collider_and_socket(tmp_path):
    cabinet()
    report = prepared(tmp_path, "unreal", lods=(1, 0.5), collider="convex")
    assert [(each["file"], each["parent"]) for each in report.placements] == [
        ("Prop_Body.fbx", None),
        ("Prop_Door.fbx", "Body"),
        ("Prop_Knob.fbx", "Door"),
    ]
    fbx = Fbx.read(tmp_path / "Prop" / "Prop_Body.fbx")
    roots = dict.fromkeys(("Body", "UCX_Body_LOD0_01", "SOCKET_Body_LOD0_01"))
    assert names_in(fbx) == roots | {"Body_LOD0": "Body", "Body_LOD1": "Body"}
    assert fbx.attached(fbx.model("Body").node, "NodeAttribute")[0].values[2] == "LodGroup"
    assert fbx.model("SOCKET_Body_LOD0_01").translation[2] == approx(100)
    door = Fbx.read(tmp_path / "Prop" / "Prop_Door.fbx").world_vertices("Door_LOD0")
    assert (door[:, 0].min(), door[:, 0].max()) == approx((0, 60), abs=1e-3)


def test_unreal_in_gltf_gets_a_file_for_each_lod_in_metres(tmp_path):
    create_object("SKT_grip").parent = sphere("Ball", 0.5, segments=12)
    assert prepared(tmp_path, "unreal", format="glb", lods=(1, 0.5), collider="box").files == [
        "Prop.glb",
        "Prop_LOD1.glb",
    ]
    assert set(world_matrices(glb_of(tmp_path))) == {"Ball", "UBX_Ball_01", "SOCKET_Ball_01"}
    assert glb_of(tmp_path).corners("Ball", "POSITION")[..., 1].max() == approx(1)


@pytest.mark.parametrize(("origin", "low"), [("centre", (-1, -0.5, -1.5)), ("keep", (-1, 0.5, -1.5))])
def test_up_forward_and_origin(tmp_path, origin, low):
    box("Slab", (1, 2, 3), (-1, 0, 0))
    prepared(tmp_path, "godot", up="-X", forward="Z", origin=origin)
    points = (
        glb_of(tmp_path).corners("Slab", "POSITION").reshape(-1, 3) + world_matrices(glb_of(tmp_path))["Slab"][:3, 3]
    )
    assert (points.min(axis=0), np.ptp(points, axis=0)) == (approx(low, abs=1e-5), approx((2, 1, 3)))


def test_a_skin_its_morph_and_its_clips_survive_decimation(tmp_path):
    worm(bones=6)
    report = prepared(tmp_path, "godot", height=2, budget=120)
    assert "Skin: each vertex keeps its 4 strongest bones." in report.notes
    glb = glb_of(tmp_path)
    assert [clip["name"] for clip in glb.document["animations"]] == ["Bow", "Hop"]
    (primitive,) = glb.primitives("Skin")
    positions = glb.accessor(primitive["attributes"]["POSITION"])
    assert glb.accessor(primitive["targets"][0]["POSITION"]) == approx(positions * (1, 0, 0), abs=0.06)
    hop = glb.document["animations"][1]
    moves = [
        hop["samplers"][each["sampler"]]["output"]
        for each in hop["channels"]
        if each["target"]["path"] == "translation"
    ]
    assert max(np.ptp(glb.accessor(index), axis=0).max() for index in moves) == approx(0.8, abs=0.01)


@pytest.mark.parametrize("engine", ["unity", "unreal"])
def test_a_rig_in_fbx_has_its_takes_and_no_scale(tmp_path, engine):
    worm()
    prepared(tmp_path, engine, lods=(1, 0.5))
    fbx = Fbx.read(tmp_path / "Prop" / "Prop.fbx")
    assert sorted(stack.label for stack in fbx.objects("AnimationStack")) == ["Bow", "Hop"]
    assert fbx.model("Rig").matrix == approx(np.eye(4), abs=1e-4)


def test_an_fbx_node_stands_where_its_clip_starts(tmp_path):
    _, _, door = cabinet()
    animate(door, "location", [(-30, -21, 0), (30, -21, 0)], "Slide")
    assert prepared(tmp_path, "unity").files == ["Paint_colour.png", "Prop.fbx"]
    assert Fbx.read(tmp_path / "Prop" / "Prop.fbx").model("Door").translation[0] == approx(-0.3)


@pytest.mark.parametrize("engine", ["godot", "unity"])
def test_moving_parts_move_the_same_way_after_being_turned_and_scaled(tmp_path, engine):
    root, _, door = cabinet()
    animate(door, "rotation_euler", [(0, 0, 0), (0, 0, -1.5)], "Open")
    animate(root, "location", [(3, 4, 5), (4, 4, 5)], "Slide")
    report = prepared(tmp_path, engine, forward="X", height=3, lods=(1, 0.5), collider="convex")
    assert report.size == approx((1.47, 1.8, 3), abs=1e-3)
    assert len(report.collider.triangles) == 2


def test_what_unreal_cannot_keep_is_reported(tmp_path):
    animate(box("Lift"), "location", [(0, 0, 0), (0, 0, 1)], "Rise")
    create_object("Lamp", bpy.data.lights.new("Lamp", "POINT"))
    notes = " ".join(prepared(tmp_path, "unreal").notes)
    assert "Rise" in notes and "Lamp" in notes


def test_a_dirty_mesh_comes_out_clean(tmp_path):
    crate = box("Crate", material=textured())
    with edited(crate.data) as bm:
        for face in list(bm.faces):
            face.copy(verts=True, edges=True).normal_flip()
            bm.faces.remove(face)
        bm.verts.new((math.nan, 0, 0))
        bm.faces.new([bm.verts.new((0.1 * step, 0, 0)) for step in range(3)])
    report = prepared(tmp_path, "godot")
    assert (report.lods[0].triangles, report.lods[0].boundary_length) == (12, 0)
    assert {finding["check"] for finding in report.findings} == set()
    glb = glb_of(tmp_path)
    assert ((glb.corners("Crate", "POSITION") - (0, 0.5, 0)) * glb.corners("Crate", "NORMAL")).sum(axis=2) == approx(
        0.5, abs=1e-3
    )


def test_a_surface_that_is_there_twice_comes_out_once(tmp_path):
    with edited(sphere("Ball", segments=16).data) as bm:
        bmesh.ops.duplicate(bm, geom=[face for face in bm.faces if face.normal.z > 0])
        bmesh.ops.split_edges(bm, edges=[edge for edge in bm.edges if all(abs(v.co.x) < 1e-4 for v in edge.verts)])
    report = prepared(tmp_path, "godot", lods=(1, 0.5))
    assert [(lod.triangles, lod.boundary_length) for lod in report.lods] == [(224, 0), (112, 0)]
    assert "Ball: 64 faces that only repeat another were removed." in report.notes


def test_both_sides_of_a_leaf_and_closed_lips_are_not_welded(tmp_path):
    points = [(0, 0, 0), (1, 0, 0), (0, 0, 1)]
    for name, more, face in (("Leaf", points, (5, 4, 3)), ("Lips", [*points[:2], (0, 0, -1)], (5, 4, 3))):
        create_object(name, bpy.data.meshes.new(name)).data.from_pydata(points + more, [], [(0, 1, 2), face])
    lips = bpy.data.objects["Lips"]
    lips.location.x = 2
    lips.shape_key_add(name="Basis")
    for point in lips.shape_key_add(name="Open").data[3:]:  # witness: ignore[shape-key-value] As a model comes.
        point.co.z -= 0.5
    prepared(tmp_path, "godot")
    glb = glb_of(tmp_path)
    assert len(glb.corners("Leaf", "POSITION")) == 2
    assert sorted(glb.accessor(glb.primitives("Lips")[0]["targets"][0]["POSITION"])[:, 1]) == [-0.5] * 3 + [0] * 3


def test_modifiers_text_and_instances_are_made_real(tmp_path):
    box("Post", (0.1, 0.1, 1)).modifiers.new("Row", "ARRAY").count = 3
    create_object("Sign", bpy.data.curves.new("Sign", "FONT")).data.body = "I"
    kit = bpy.data.collections.new("Kit")
    kit.objects.link(stone := box("Stone"))
    bpy.context.scene.collection.objects.unlink(stone)
    heap = create_object("Heap", None, (3, 0, 0))
    heap.instance_type, heap.instance_collection = "COLLECTION", kit
    report = prepared(tmp_path, "godot")
    assert (report.lods[0].triangles, report.size[0]) == (36 + 2 + 12, approx(3.55))


def test_a_compound_collider_leaves_room_under_a_table(tmp_path):
    table()
    collider = prepared(tmp_path, "godot", collider="compound").collider
    assert len(collider.triangles) == 5
    assert collider.volume == approx(1.2 * 0.8 * 0.05 + 4 * 0.75 * 3 * 0.03**2, rel=0.05)


def test_a_missed_target_says_why(tmp_path):
    for index in itertools.product(range(3), repeat=2):
        box(f"Brick{index}", at=(*np.multiply(index, 2), 0))
    few = prepared(tmp_path, "godot", budget=500).gate("lod0_triangles")
    assert (few.value, few.detail) == (108, "the model has only 108, and none are added")
    many = attempt(tmp_path, "godot", budget=4).gate("lod0_triangles")
    assert not many.ok and "every separate piece keeps a few" in many.detail


def test_a_lod_keeps_the_triangles_that_its_shape_needs(tmp_path):
    box("Crate")
    gate = prepared(tmp_path, "unity", lods=(1, 0.5, 0.25)).gate("lod1_triangles")
    assert (gate.value, "would lose the shape" in gate.detail) == (12, True)
    assert prepared(tmp_path, "unity", lods=(1, 0.5), max_error=100).lods[1].triangles == 6


def test_a_part_with_nothing_to_show_does_not_stop_the_rest(tmp_path):
    box("Crate")
    box("Hidden").scale = (0, 0, 0)
    create_object("Line", bpy.data.meshes.new("Line")).data.from_pydata([(x, 0, 0) for x in range(3)], [], [(0, 1, 2)])
    assert "These have no faces to show, and are now Empties: Hidden, Line." in prepared(tmp_path, "godot").notes


def test_draco_is_in_the_file_or_nothing_is_written(tmp_path):
    sphere("Ball", segments=12, material=textured())
    try:
        prepared(tmp_path, "unity", format="glb", draco=True, collider="convex")
    except UsageError as error:
        assert "lacks Draco" in str(error) and not list(tmp_path.iterdir())
        assert bpy.app.version[:2] not in ((4, 5), (5, 0), (5, 1))
    else:
        assert "KHR_draco_mesh_compression" in glb_of(tmp_path).document["extensionsRequired"]


def test_a_models_own_lods_and_colliders_are_not_drawn(tmp_path):
    for name in ("Crate_LOD0", "Crate_LOD1", "UCX_Crate_01"):
        box(name)
    assert prepared(tmp_path, "godot").lods[0].triangles == 12
    assert set(world_matrices(glb_of(tmp_path))) == {"Crate"}


def test_names_steer_no_path(tmp_path):
    material = textured("../../paint")
    for name in ("../../up", "..\\..\\UP", "x" * 63):
        sphere(name, 1, (2 * len(bpy.data.objects), 0, 0), material, segments=12)
    report = prepared(tmp_path / "a" / "b", "unreal", lods=(1, 0.9), collider="box")
    assert {path.parent for path in tmp_path.rglob("*.*")} == {tmp_path / "a" / "b" / "Prop"}
    assert len({name.casefold() for name in report.files}) == 4


def test_a_scene_without_a_surface_is_refused(tmp_path):
    create_object("Nothing")
    with pytest.raises(UsageError, match="Prop: has no mesh with faces"):
        attempt(tmp_path, "unity")
    assert [obj.name for obj in bpy.data.objects] == ["Nothing"] and not list(tmp_path.iterdir())


@pytest.mark.parametrize("far", [1e20, float("inf")])
def test_a_vertex_beyond_reach_is_named(far, tmp_path):
    box("Stray").data.vertices[0].co.x = far  # Blender clamps infinity to the largest float.
    with pytest.raises(UsageError, match=r"Stray has a vertex .* units from its origin"):
        attempt(tmp_path, "unity")
