"""What decimation does to small, thin and painted pieces, and what `prepare` must put right."""

import math

import bmesh
import pytest
from mathutils import Matrix
from prepare_support import glb_of, prepared
from pytest import approx

from witness.idioms.bmesh_edit import edited
from witness.measure import geometry, topology
from witness.measure.mesh_arrays import MeshArrays
from witness.modeling.shapes import box, sphere
from witness.pipeline import attributes
from witness.pipeline.prepare.cleaning import clean
from witness.pipeline.prepare.decimating import decimated
from witness.pipeline.prepare.report import PrepareReport


def levels_of(obj, targets):
    attributes.carry(obj)
    clean(obj, PrepareReport("", "", {}, "", {}))
    return decimated([obj.data], targets)[0]


def test_a_part_of_tiny_pieces_stays_within_its_share(tmp_path):
    sphere("Ball", segments=24)
    with edited(box("Rivets").data) as bm:
        bm.clear()
        for step in range(20):
            place = Matrix.Rotation(step * math.tau / 20, 4, "Z") @ Matrix.Translation((1, 0, 0))
            bmesh.ops.create_cube(bm, size=0.004, matrix=place)
    report = prepared(tmp_path, "godot", lods=(1, 0.5, 0.25))
    assert [lod.triangles for lod in report.lods] == approx([768, 384, 192], rel=0.05)
    assert len(glb_of(tmp_path, "Prop_LOD2").corners("Rivets", "POSITION"))


def test_a_part_that_cannot_be_as_small_as_asked_is_as_small_as_it_can_be():
    (level,) = levels_of(sphere("Bead", segments=16), [2])
    assert 4 <= len(level.polygons) <= 8 and geometry.signed_volume(MeshArrays.of(level)) > 0


def test_a_thin_bent_blade_is_never_inside_out():
    blade = box("Blade", (1, 0.2, 0.002))
    with edited(blade.data) as bm:
        bmesh.ops.subdivide_edges(
            bm, edges=[edge for edge in bm.edges if edge.calc_length() > 0.1], cuts=4, use_grid_fill=True
        )
        for vert in bm.verts:
            vert.co.z += 0.1 * math.sin(5 * vert.co.x) + vert.co.x * vert.co.y
    levels = levels_of(blade, range(6, 120, 4))
    assert min(geometry.shell_volumes(MeshArrays.of(level)).min() for level in levels) > 0


@pytest.mark.parametrize(("inner", "inward"), [(0.5, 1), (0.995, 0)])
def test_a_cavity_faces_inward_unless_it_breaks_through_its_wall(tmp_path, inner, inward):
    with edited(sphere("Ball", segments=24).data) as bm:
        copy = bmesh.ops.duplicate(bm, geom=bm.faces[:])["geom"]
        bmesh.ops.scale(bm, vec=(inner,) * 3, verts=[each for each in copy if isinstance(each, bmesh.types.BMVert)])
        bmesh.ops.reverse_faces(bm, faces=[each for each in copy if isinstance(each, bmesh.types.BMFace)])
    prepared(tmp_path, "godot", budget=300)
    written = topology.welded(MeshArrays.from_triangles(glb_of(tmp_path).corners("Ball", "POSITION")))
    assert (geometry.shell_volumes(written) < 0).sum() == inward


def test_light_chamfers_that_collapse_are_a_note_and_no_lost_colours(tmp_path):
    hoop = box("Hoop")
    with edited(hoop.data) as bm:
        bm.clear()
        ring = [bm.verts.new((x, 0, z)) for x, z in ((0.3, 0), (0.31, 0), (0.31, 0.04), (0.3, 0.04))]
        edges = [bm.edges.new((ring[index - 1], ring[index])) for index in range(4)]
        bmesh.ops.spin(bm, geom=[*ring, *edges], axis=(0, 0, 1), angle=math.tau, steps=16, use_merge=True)
        bmesh.ops.recalc_face_normals(bm, faces=bm.faces[:])
        rims = [edge for edge in bm.edges if edge.calc_face_angle() > 1]
        paint = bm.loops.layers.float_color.new("Paint")
        chamfers = bmesh.ops.bevel(bm, geom=rims, offset=0.002, affect="EDGES")["faces"]
        for face in bm.faces:
            for loop in face.loops:
                loop[paint] = (1, 1, 1, 1) if face in chamfers else (0.15, 0.15, 0.15, 1)
    report = prepared(tmp_path, "godot", budget=128)
    assert glb_of(tmp_path).corners("Hoop", "COLOR_0")[..., :3] == approx(0.15, abs=1e-3)
    assert any(
        note.startswith("Hoop: decimation removed painted detail, and the mean of Paint") for note in report.notes
    )


@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_the_hole_of_a_vertex_that_is_not_finite_is_a_note_and_no_crack(tmp_path, bad):
    ball = sphere("Ball", segments=24)
    positions = MeshArrays.of(ball.data).positions.copy()
    positions[positions[:, 0].argmin(), 1] = bad
    ball.data.vertices.foreach_set("co", positions.ravel())  # Assigning to `co` would clamp an infinity.
    report = prepared(tmp_path, "godot")
    assert report.lods[0].triangles == 528 - 8
    assert report.lods[0].boundary_length == approx(8 * math.tau / 24, rel=0.03)
    assert (
        "Ball: 1 vertices that are not finite were removed, with their 4 faces. Holes are not filled." in report.notes
    )
