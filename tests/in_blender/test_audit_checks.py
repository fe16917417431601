"""Each check on a clean model with one defect planted: what is reported, what is selected, and what Fix does."""

import math

import bmesh
import bpy
import pytest
from audit_models import (
    EXACTING,
    UV_CHECKS,
    asset,
    cap_triangle,
    crate,
    edit,
    editing,
    everything,
    found,
    skinned,
    textured,
)
from mathutils import Matrix

from witness.core.errors import UsageError
from witness.measure import geometry
from witness.measure.mesh_arrays import MeshArrays
from witness.pipeline.audit.asset import Asset, Source
from witness.pipeline.audit.auditing import audit_objects
from witness.pipeline.audit.checks import CHECKS
from witness.pipeline.audit.profiles import load_profile, profile_from
from witness.pipeline.audit.repairs import repair
from witness.pipeline.audit.selecting import elements_of, select_only


def lightmap(obj, gap):
    """Six squares in two rows."""
    layer = obj.data.uv_layers.new(name="Lightmap")
    for face in obj.data.polygons:
        row, column = divmod(face.index, 3)
        for loop, (u, v) in zip(face.loop_indices, [(0, 0), (1, 0), (1, 1), (0, 1)], strict=True):
            layer.uv[loop].vector = (0.1 + column * (0.2 + gap) + 0.2 * u, 0.1 + row * 0.4 + 0.2 * v)
    return layer


def fin(mesh):
    mesh.faces.new([*mesh.edges[0].verts, mesh.verts.new((-3, 0, -3))])


def set_uvs(obj, face, uvs):
    for loop, uv in zip(obj.data.polygons[face].loop_indices, uvs, strict=True):
        obj.data.uv_layers[0].uv[loop].vector = uv


def lose_texture(obj):
    image, _ = textured(obj)
    image.source, image.filepath = "FILE", "//nowhere.png"


# The check, the mistake, all that is then reported, and how many elements a click selects.
DEFECTS = [
    ("ngons", edit(lambda m: bmesh.utils.edge_split(m.edges[0], m.edges[0].verts[0], 0.5)), {"ngons": 2}, 2),
    ("loose-vertices", edit(lambda m: m.verts.new((0, 0, 3))), {"loose-vertices": 1}, 1),
    ("loose-edges", edit(lambda m: m.edges.new([m.verts[0], m.verts.new((0, 0, 3))])), {"loose-edges": 1}, 1),
    ("doubled-vertices", edit(lambda m: bmesh.ops.split_edges(m, edges=m.faces[0].edges)), {"doubled-vertices": 4}, 8),
    ("non-finite-vertices", edit(lambda m: setattr(m.verts[0].co, "x", math.nan)), {"non-finite-vertices": 1}, 1),
    ("open-edges", edit(lambda m: m.faces.remove(m.faces[0])), {"open-edges": 4}, 4),
    ("overshared-edges", edit(fin), {"overshared-edges": 1, "open-edges": 2, "degenerate-uvs": 1}, 1),
    ("zero-area-faces", edit(cap_triangle), {"zero-area-faces": 1, "ngons": 1}, 1),
    ("mixed-winding", edit(lambda m: m.faces[0].normal_flip()), {"mixed-winding": 4}, 4),
    ("inward-winding", lambda obj: obj.data.flip_normals(), {"inward-winding": 1}, 6),
    ("buried-shells", edit(lambda m: bmesh.ops.create_cube(m, size=1)), {"buried-shells": 1, "degenerate-uvs": 6}, 6),
    ("unapplied-scale", lambda obj: setattr(obj, "scale", (1, 2, 3)), {"unapplied-scale": 1}, 0),
    ("negative-scale", lambda obj: setattr(obj, "scale", (1, -1, 1)), {"negative-scale": 1}, 0),
    ("implausible-scale", lambda obj: obj.data.transform(Matrix.Scale(100, 4)), {"implausible-scale": 1}, 0),
    ("origin", lambda obj: obj.data.transform(Matrix.Translation((5, 0, 0))), {"origin": 1}, 0),
    ("missing-uvs", lambda obj: obj.data.uv_layers.remove(obj.data.uv_layers[0]), {"missing-uvs": 1}, 0),
    ("degenerate-uvs", lambda obj: set_uvs(obj, 2, [(0.5, 0.5)] * 4), {"degenerate-uvs": 1}, 1),
    (
        "overlapping-uvs",
        lambda obj: set_uvs(obj, 2, [(0.4, 0.05), (0.5, 0.05), (0.5, 0.2), (0.4, 0.2)]),
        {"overlapping-uvs": 2},
        2,
    ),
    ("lightmap-overlap", lambda obj: lightmap(obj, -0.05), {"lightmap-overlap": 6, "lightmap-margin": 6}, 6),
    ("lightmap-margin", lambda obj: lightmap(obj, 1.9 / 512), {"lightmap-margin": 6}, 6),
    ("too-many-weights", lambda obj: skinned(obj, [0.3, 0.25, 0.2, 0.15, 0.1]), {"too-many-weights": 1}, 1),
    ("unnormalised-weights", lambda obj: skinned(obj, [0.3, 0.3]), {"unnormalised-weights": 1}, 1),
    ("missing-textures", lose_texture, {"missing-textures": 1}, 0),
    ("oversized-textures", lambda obj: textured(obj, 4097), {"oversized-textures": 1}, 0),
    (
        "empty-material-slots",
        lambda obj: (textured(obj), obj.data.materials.append(None)),
        {"empty-material-slots": 1},
        0,
    ),
    ("default-names", lambda obj: setattr(obj, "name", "Cube.003"), {"default-names": 1}, 0),
]


@pytest.mark.parametrize(("check", "plant", "expected", "selected"), DEFECTS, ids=[row[0] for row in DEFECTS])
def test_a_defect_is_reported_selected_and_repaired(check, plant, expected, selected):
    obj = crate()
    assert found() == {}
    plant(obj)
    assert found() == expected
    hit = elements_of(asset(), check, obj)
    assert len(hit.elements) == selected
    if selected:
        select_only(obj.data, hit)
        elements = {"VERT": obj.data.vertices, "EDGE": obj.data.edges, "FACE": obj.data.polygons}[hit.domain]
        assert [each.index for each in elements if each.select] == list(hit.elements)
    before = audit_objects(everything(), EXACTING)
    assert next(each for each in before.findings if each.check == check).fixable == bool(CHECKS[check].repair)
    if CHECKS[check].repair:
        repair(asset(), check, obj)
        assert set(found()) <= set(expected) - {check}
        assert audit_objects(everything()).size == pytest.approx(before.size)
        assert len(bpy.data.meshes) == 1
    else:
        with pytest.raises(UsageError):
            repair(asset(), check, obj)


def test_weights_are_limited_in_proportion_and_masks_are_let_be():
    obj = crate()
    skinned(obj, [0.3, 0.25, 0.2, 0.15, 0.1])
    repair(asset(), "too-many-weights", obj)
    weights = {obj.vertex_groups[each.group].name: each.weight for each in obj.data.vertices[0].groups}
    assert weights == pytest.approx({"b0": 0.3 / 0.9, "b1": 0.25 / 0.9, "b2": 0.2 / 0.9, "b3": 0.15 / 0.9, "mask": 0.7})


def test_closed_parts_that_touch_are_neither_over_shared_nor_merged():
    edit(lambda mesh: bmesh.ops.create_cube(mesh, size=2, matrix=Matrix.Translation((2, 2, 0))))(crate())
    assert found(ignoring=UV_CHECKS) == {"doubled-vertices": 2}
    assert not any(finding.fixable for finding in audit_objects(everything()).findings)


def test_a_repair_keeps_shape_keys_and_will_not_merge_under_them():
    obj = crate()
    edit(lambda mesh: (mesh.verts.new((0, 0, 3)), bmesh.ops.split_edges(mesh, edges=mesh.faces[0].edges)))(obj)
    obj.shape_key_add(name="Basis")
    key = obj.shape_key_add(name="Dent")
    key.value = 0.0
    key.data[0].co.z += 0.5
    repair(asset(), "loose-vertices", obj)
    basis, dent = obj.data.shape_keys.key_blocks
    assert [(a.co - b.co).length for a, b in zip(basis.data, dent.data, strict=True)] == [0.5] + [0] * 11
    with pytest.raises(UsageError, match="no safe repair"):
        repair(asset(), "doubled-vertices", obj)
    assert len(bpy.data.shape_keys) == 1


def test_only_another_object_makes_a_mesh_too_shared_to_repair(tmp_path):
    obj = crate()
    obj.scale, obj.data.use_fake_user = (1, 2, 3), True
    bevel = obj.modifiers.new("Bevel", "BEVEL")
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "crate.glb"), export_apply=True)
    obj.modifiers.remove(bevel)
    twin = obj.copy()
    with pytest.raises(UsageError, match="no safe repair"):
        repair(asset(), "unapplied-scale", obj)
    bpy.data.objects.remove(twin)
    repair(asset(), "unapplied-scale", obj)
    assert found() == {}


def test_applying_a_mirror_moves_nothing():
    obj = crate(location=(1, 2, 3))
    obj.data.vertices[0].co.x -= 1
    obj.scale, obj.rotation_euler = (2, -1, 0.5), (0.3, 0.2, 0.1)
    bpy.context.view_layer.update()
    before = MeshArrays.of(obj.data, obj.matrix_world).positions
    repair(asset(), "negative-scale", obj)
    assert MeshArrays.of(obj.data, obj.matrix_world).positions == pytest.approx(before, abs=1e-5)
    assert (found(), tuple(obj.rotation_euler)) == ({}, pytest.approx((0.3, 0.2, 0.1), abs=1e-5))


@pytest.mark.parametrize("size", [0.001, 1000.0])
def test_the_shape_checks_do_not_depend_on_units(size):
    bpy.ops.mesh.primitive_uv_sphere_add(radius=size)
    assert found("print") == {}


def test_modifiers_are_judged_by_their_result():
    obj = crate()
    edit(lambda mesh: mesh.faces.remove(mesh.faces[0]))(obj)
    obj.data.transform(Matrix.Translation((1, 0, 0)))
    assert found() == {"open-edges": 4}
    obj.modifiers.new("Mirror", "MIRROR")
    assert found(ignoring=UV_CHECKS) == {}
    assert audit_objects([obj]).triangles == 20


def test_instances_and_text_count_as_drawn_and_a_shared_mesh_is_reported_once():
    part = crate()
    edit(lambda mesh: mesh.faces.remove(mesh.faces[0]))(part)
    kit = bpy.data.collections.new("Kit")
    kit.objects.link(part)
    for x in (3, 6):
        bpy.ops.object.collection_instance_add(collection="Kit", location=(x, 0, 0))
    audit = audit_objects(everything())
    assert (audit.triangles, [str(each) for each in audit.findings]) == (30, ["Crate: 4 open edges"])
    bpy.ops.object.text_add()
    text = bpy.context.object
    # witness: ignore[to-mesh-not-cleared] The next test starts from an empty file.
    assert audit_objects([text]).triangles == MeshArrays.of(text.to_mesh()).triangle_count > 0


def test_an_object_is_buried_in_another_unless_that_is_glass():
    _, shader = textured(crate())
    crate("Coin", 0.5)
    assert [str(each) for each in audit_objects(everything()).findings] == ["Coin: 1 buried shell"]
    shader.inputs["Transmission Weight"].default_value = 1
    assert found() == {}


@pytest.mark.parametrize("joined", [False, True])
@pytest.mark.parametrize(("size", "place", "buried"), [((2.4, 0.1, 0.1), 0, 0), ((0.1, 0.1, 0.1), 1, 1)])
def test_a_board_whose_ends_are_in_a_frame_is_not_buried(joined, size, place, buried):
    # The opening is so small that neither a corner of the board nor the middle of a triangle is in it.
    bpy.ops.mesh.primitive_torus_add(major_radius=1, minor_radius=0.8, major_segments=12, minor_segments=8)
    frame = bpy.context.object
    board = crate("Board", 1)
    board.data.transform(Matrix.Translation((place, 0, 0)) @ Matrix.Diagonal((*size, 1)))
    if joined:
        with editing(frame) as mesh:
            mesh.from_mesh(board.data)
        bpy.data.objects.remove(board)
    assert found().get("buried-shells", 0) == buried


@pytest.mark.parametrize(("inner", "profile", "count"), [(0.9, "general", 1), (0.3, "general", 2), (0.9, "print", 2)])
def test_a_shell_close_around_another_is_an_outline_which_the_fix_leaves(inner, profile, count):
    bpy.ops.mesh.primitive_uv_sphere_add(radius=inner)
    bpy.ops.mesh.primitive_uv_sphere_add()
    hull = bpy.context.object
    with editing(hull) as mesh:
        bmesh.ops.create_cube(mesh, size=1, matrix=Matrix.Translation((3, 0, 0)))
    hull.data.flip_normals()
    assert found(profile)["inward-winding"] == count
    repair(Asset(everything(), load_profile(profile), Source()), "inward-winding", hull)
    assert (geometry.shell_volumes(MeshArrays.of(hull.data)) > 0).sum() == count


def test_a_cavity_is_not_inside_out_and_a_room_only_warns():
    obj = crate()
    with editing(obj) as mesh:
        bmesh.ops.create_cube(mesh, size=1)
        bmesh.ops.reverse_faces(mesh, faces=mesh.faces[6:])
    assert found("print") == {"buried-shells": 1}
    bpy.ops.mesh.primitive_uv_sphere_add(location=(5, 0, 0))
    room = bpy.context.object
    edit(lambda mesh: (mesh.faces.remove(mesh.faces[0]), bmesh.ops.reverse_faces(mesh, faces=mesh.faces)))(room)
    assert {each.check: each.severity for each in audit_objects([room]).findings}["inward-winding"] == "warning"


@pytest.mark.parametrize(
    ("engine", "names", "misleading"),
    [
        ("unity", ["Crate_LOD0", "Crate_LOD1"], []),
        ("unreal", ["Crate_LOD0", "Crate_LOD1", "UCX_Crate_LOD0_00", "UBX_Crate_01"], []),
        ("godot", ["Crate", "Crate-convcolonly", "Crate-convcolonly.001"], []),
        ("unity", ["Crate", "UCX_Crate"], ["UCX_Crate"]),
        ("unreal", ["Crate", "UCX_Barrel_00"], ["UCX_Barrel_00"]),
        ("godot", ["Crate_LOD0", "Crate_LOD1"], ["Crate_LOD1"]),
        ("godot", ["front_wheel.001"], ["front_wheel.001"]),
    ],
)
def test_lods_and_colliders_are_known_by_name(engine, names, misleading):
    for index, name in enumerate(names):
        obj = crate(name, 2 + index / 10)
        if name.startswith("U") or "colonly" in name:
            obj.data.uv_layers.remove(obj.data.uv_layers[0])
    audit = audit_objects(everything(), engine)
    assert [(each.check, each.object) for each in audit.findings] == [("engine-names", name) for name in misleading]
    assert audit.triangles == 12


def test_a_convex_collider_must_be_closed_convex_and_small():
    crate()
    bpy.ops.mesh.primitive_torus_add(major_segments=8, minor_segments=4)
    bpy.context.object.name = "UCX_Crate_00"
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=3)
    bpy.context.object.name = "UCX_Crate_01"
    edit(lambda mesh: mesh.faces.remove(mesh.faces[0]))(crate("UCX_Crate_02"))
    assert list(map(str, audit_objects(everything(), "unreal").errors)) == [
        "UCX_Crate_01: 320 collider triangles: the limit is 255",
        "UCX_Crate_00: 1 unfit collider: it is not convex",
        "UCX_Crate_02: 1 unfit collider: it is not closed",
    ]


def test_budgets_and_severities_follow_the_profile():
    obj = crate("Cube")
    textured(obj)
    crate("Cube-convcolonly")
    limits = {"max_triangles": 12, "max_materials": 1, "max_colliders": 1}
    lenient = profile_from({"limits": limits, "severities": {"default-names": "off"}}, "lenient")
    assert found(lenient) == {}
    tight = profile_from({"limits": {key: most - 1 for key, most in limits.items()} | {"origin": "base"}}, "tight")
    errors = {each.check: each.count for each in audit_objects(everything(), tight).errors}
    assert errors == {"origin": 1, "triangle-budget": 12, "material-budget": 1, "collider-budget": 1}
