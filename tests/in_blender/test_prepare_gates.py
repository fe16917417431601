"""Every gate of `prepare` can fail: a step makes the real mistake, and the file that is read back gives it away."""

import bmesh
import bpy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mathutils import Euler, Matrix
from prepare_support import attempt, cabinet, textured, worm

from witness.idioms.bmesh_edit import edited
from witness.idioms.convex_collider import convex_collider
from witness.measure import geometry, topology
from witness.measure.mesh_arrays import MeshArrays
from witness.modeling.shapes import box, sphere
from witness.pipeline import attributes
from witness.pipeline.prepare import cleaning, decimating, layouts, placing, textures, writing


def failed(report):
    assert not report.ok
    assert all(bool(gate.problem) != gate.ok for gate in report.gates)
    return {gate.name for gate in report.failures}


def export_with(monkeypatch, before=lambda: None, **mistakes):
    export = writing.export
    monkeypatch.setattr(writing, "export", lambda *given, **own: (before(), export(*given, **own | mistakes)))


def test_decimating_without_a_weld_cracks(tmp_path, monkeypatch):
    with edited(sphere("Ball", segments=24).data) as bm:
        bmesh.ops.triangulate(bm, faces=bm.faces[:])
        bmesh.ops.split_edges(bm, edges=[edge for edge in bm.edges if all(abs(v.co.x) < 1e-4 for v in edge.verts)])
    assert attempt(tmp_path, "godot", budget=150).ok
    monkeypatch.setattr(cleaning, "clean_mesh", lambda *_: None)
    with edited(box("Anvil", (0.5, 0.5, 0.5), (-1.5, 0, 0)).data) as bm:
        bmesh.ops.triangulate(bm, faces=bm.faces[:])
    report = attempt(tmp_path, "godot", budget=162)
    assert failed(report) == {"lod0_cracks"} and report.failures[0].problem.startswith("Ball has cracks in LOD0")


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        ("scale", (100,) * 3, "Body is 100 times too large"),
        ("scale", (0.5,) * 3, "Body is 2 times too small"),
        ("delta_location", (0, 3, 0), "Body is 3 m from its place"),
        ("delta_rotation_euler", (0, 0, 0.7), "Body has changed shape"),
    ],
)
def test_a_failure_says_what_is_wrong_with_which_part(tmp_path, monkeypatch, path, value, said):
    box("Anvil", (1, 1, 1), (-3, 0, 0))
    box("Body", (0.5, 0.5, 2))
    export_with(monkeypatch, lambda: setattr(bpy.context.scene.objects["Body"], path, value))
    report = attempt(tmp_path, "godot", max_error=0.5)
    assert str(report.gate("places")).startswith(f"places: {said}")
    assert report.gate("lod0_error").problem.startswith("Body loses its shape in LOD0")


def test_lods_that_were_not_decimated(tmp_path, monkeypatch):
    sphere("Ball", segments=32)
    monkeypatch.setattr(decimating, "lod_chain", lambda mesh, targets: [mesh.copy() for _ in targets])
    assert failed(attempt(tmp_path, "godot", lods=(1, 0.5, 0.25))) == {"lod1_triangles", "lod2_triangles"}


def test_an_exporter_that_drops_things(tmp_path, monkeypatch):
    _, skin = worm()
    colours = skin.data.color_attributes.new("Paint", "FLOAT_COLOR", "POINT")
    colours.data.foreach_set("color", [0.2, 0.4, 0.6, 1] * len(colours.data))
    nothing = dict.fromkeys(("export_skins", "export_morph", "export_animations", "export_all_vertex_colors"), False)
    export_with(monkeypatch, export_materials="NONE", export_vertex_color="NONE", **nothing)
    expected = {"skins", "morph_targets", "animations", "vertex_colours", "materials", "textures", "render"}
    assert failed(attempt(tmp_path, "godot")) >= expected


@pytest.mark.parametrize("step", ["carry", "restore"])
def test_colours_that_are_wiped_before_or_after_decimation(tmp_path, monkeypatch, step):
    colours = sphere("Ball", segments=12).data.color_attributes.new("Paint", "FLOAT_COLOR", "CORNER")
    colours.data.foreach_set("color", [0.2, 0.4, 0.6, 1] * len(colours.data))
    real = getattr(attributes, step)

    def wiping(owner, *rest):
        mesh = getattr(owner, "data", owner)
        attributes.write(mesh, "Paint", np.ones((len(mesh.loops), 4)))
        return real(owner, *rest)

    monkeypatch.setattr(attributes, step, wiping)
    assert "vertex_colours" in failed(attempt(tmp_path, "godot", budget=60))


def test_a_flattened_z_up_file_with_a_renamed_node(tmp_path, monkeypatch):
    cabinet()

    def rename():
        bpy.context.scene.objects["SKT_top"].name = "Other"

    export_with(monkeypatch, rename, export_hierarchy_flatten_objs=True, export_yup=False)
    assert failed(attempt(tmp_path, "godot")) == {"names", "hierarchy", "lod0_error", "places", "render"}


def test_location_keys_that_were_not_scaled(tmp_path, monkeypatch):
    worm()
    monkeypatch.setattr(placing, "_scale_keys", lambda *_: None)
    assert attempt(tmp_path, "godot").gate("animations").detail == "Hop moves differently"


def test_a_texture_that_was_not_shrunk_and_uvs_that_were_not_written(tmp_path, monkeypatch):
    sphere("Ball", segments=8, material=textured())
    monkeypatch.setattr(textures, "shrink", lambda *_: None)
    export_with(monkeypatch, export_texcoords=False)
    report = attempt(tmp_path, "godot", max_texture=8)
    assert failed(report) == {"texture_size", "audit", "render"}
    assert report.gate("texture_size").problem.startswith("The texture Paint colour is 32 pixels")


def test_a_torus_is_no_collider(tmp_path, monkeypatch):
    bpy.ops.mesh.primitive_torus_add(major_segments=16, minor_segments=10)

    def smaller_and_open(triangles, kind):
        return [(0.9 * triangles[1:].reshape(-1, 3), np.arange(3 * len(triangles) - 3).reshape(-1, 3))]

    monkeypatch.setattr(layouts, "pieces_around", smaller_and_open)
    gates = {f"collider_{name}" for name in ("closed", "convex", "triangles", "contains")}
    report = attempt(tmp_path, "godot", collider="convex")
    assert failed(report) == gates | {"audit"}
    assert all(("Torus" if "contains" in gate else "Prop_01") in report.gate(gate).problem for gate in gates)


@settings(max_examples=60)
@given(
    seed=st.integers(0, 10**6),
    count=st.sampled_from([1, 2, 3, 30, 1500]),
    kind=st.sampled_from(["ball", "lattice", "pipe"]),
    stretch=st.tuples(*[st.sampled_from([0, 0.02, 1, 1, 1])] * 3),
    turned=st.booleans(),
    size=st.sampled_from([1e-3, 1, 500]),
)
def test_a_hull_is_closed_convex_small_and_around_every_point(seed, count, kind, stretch, turned, size):
    random = np.random.default_rng(seed)
    points = random.normal(size=(count, 3))
    points /= np.linalg.norm(points[:, : 2 if kind == "pipe" else 3], axis=1, keepdims=True)
    if kind != "ball":
        points = (
            np.round(points * 3) / 3 if kind == "lattice" else np.column_stack([points[:, :2], np.sign(points[:, 2])])
        )
    turn = np.array(Euler(random.uniform(0, 6, 3)).to_matrix() if turned else Matrix.Identity(3))
    points = ((points * stretch) @ turn * size).astype(np.float32)
    vertices, faces = convex_collider(points)
    hull = MeshArrays.from_triangles(vertices.astype(np.float32), faces)
    near = 1e-3 * np.ptp(vertices, axis=0).max()
    assert len(faces) <= 255 and topology.is_watertight(hull) and topology.euler_number(hull) == 2
    assert geometry.heights_above(hull, np.vstack([points, hull.positions])).max() <= near


def test_a_hull_of_a_dense_ball_is_snug_and_stands_on_the_ground():
    points = MeshArrays.of(sphere("Ball", segments=96).data).positions
    vertices, faces = convex_collider(points)
    assert geometry.signed_volume(MeshArrays.from_triangles(vertices, faces)) == pytest.approx(4 / 3 * np.pi, rel=0.12)
    assert vertices[:, 2].min() == pytest.approx(-1, abs=0.01)
