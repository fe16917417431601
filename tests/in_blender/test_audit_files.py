"""The audit of files in every format, with what their importers split, hide and drop."""

import base64
import math

import bmesh
import bpy
import numpy as np
import pytest
from audit_models import (
    GENERAL,
    UV_CHECKS,
    asset,
    cap_triangle,
    crate,
    edit,
    editing,
    export,
    found,
    skinned,
    textured,
)

from witness.core.errors import UsageError
from witness.measure.png import Png
from witness.pipeline import presets
from witness.pipeline.audit.file_audit import audit_file
from witness.pipeline.audit.profiles import PROFILES
from witness.pipeline.audit.repairs import repair
from witness.pipeline.presets import PRESETS
from witness.worker.jobs import prepare


def in_file(path, profile=GENERAL):
    return {finding.check: finding.count for finding in audit_file(path, profile).findings}


SUFFIXES = [".glb", ".gltf", ".fbx", ".obj", ".stl", ".ply", ".usda", ".usdc", ".usdz", ".blend"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_format_tells_a_hole_from_a_seam_in_any_letter_case(suffix, tmp_path):
    obj = crate()
    clean = export(tmp_path / f"clean{suffix}").rename(tmp_path / f"CRATE{suffix.upper()}")
    edit(lambda mesh: mesh.faces.remove(mesh.faces[0]))(obj)
    holed = export(tmp_path / f"holed{suffix}")
    audit = audit_file(clean, PROFILES["unity"])
    assert (audit.findings, audit.triangles, audit.size) == ([], 12, pytest.approx([2, 2, 2]))
    assert in_file(holed) == {"open-edges": 4}


@pytest.mark.parametrize("suffix", [".glb", ".fbx", ".obj", ".stl", ".ply", ".usda", ".blend"])
def test_a_nan_is_found_though_the_importer_hides_it(suffix, tmp_path):
    crate().data.vertices[7].co.x = 0.8125
    path = export(tmp_path / f"crate{suffix}")
    data = path.read_bytes()
    for kind in ("<f8", "<f4"):
        data = data.replace(np.array(0.8125, kind).tobytes(), np.array(np.nan, kind).tobytes())
    if suffix in (".obj", ".usda"):
        data = data.replace(b"0.812500", b"nan").replace(b"(0.8125,", b"(nan,")
    if suffix in (".fbx", ".blend"):  # They are compressed.
        bpy.context.object.data.vertices[7].co.x = math.nan
        data = export(path).read_bytes()
    path.write_bytes(data)
    assert in_file(path)["non-finite-vertices"] == 1


def test_faces_that_the_importer_drops_are_reported(tmp_path):
    path = tmp_path / "wedge.obj"
    path.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\nf 1 1 2\nf 1 2 99\n")
    assert in_file(path, PROFILES["print"]) == {"discarded-faces": 2}


def through_gltf(tmp_path):
    path = export(tmp_path / "crate.glb")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.import_scene.gltf(filepath=str(path))
    return bpy.data.objects["Crate"]


def test_an_imported_gltf_is_clean_in_the_scene_too(tmp_path):
    crate()
    assert len(through_gltf(tmp_path).data.vertices) == 24
    assert found() == {}


@pytest.mark.parametrize("flipped", [[0], [0, 1, 2, 3, 4], [0, 1, 2, 3, 4, 5]])
def test_winding_is_mended_across_seams_with_its_normals(flipped, tmp_path):
    edit(lambda mesh: bmesh.ops.reverse_faces(mesh, faces=[mesh.faces[each] for each in flipped]))(crate())
    obj = through_gltf(tmp_path)
    (check,) = found()
    repair(asset(), check, obj)
    assert found() == {}
    assert len(obj.data.vertices) >= 24
    for face in obj.data.polygons:
        assert face.normal.dot(face.center) == pytest.approx(1)
        assert all(obj.data.corner_normals[loop].vector.dot(face.normal) > 0.999 for loop in face.loop_indices)


def test_a_flat_triangle_is_dissolved_across_seams_and_leaves_triangles(tmp_path):
    with editing(crate()) as mesh:
        bmesh.ops.triangulate(mesh, faces=mesh.faces)
        mesh.edges.ensure_lookup_table()
        cap_triangle(mesh)
    obj = through_gltf(tmp_path)
    assert found(ignoring=UV_CHECKS) == {"zero-area-faces": 1}
    repair(asset(), "zero-area-faces", obj)
    assert found(ignoring=UV_CHECKS) == {}
    assert {len(face.vertices) for face in obj.data.polygons} == {3}


def test_bad_weights_survive_the_gltf_importer(tmp_path):
    skinned(crate(), [0.3, 0.25, 0.2, 0.15, 0.1])
    # witness: ignore[unprepared-import] This mesh was built here.
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "five.glb"), export_all_influences=True)
    assert in_file(tmp_path / "five.glb") == {"too-many-weights": 1}


def test_a_blend_is_judged_as_it_renders_and_its_scripts_never_run(tmp_path):
    hidden = crate(location=(0, 0, 1))
    hidden.modifiers.new("Row", "ARRAY").relative_offset_displace = (2, 0, 0)
    hidden.hide_viewport = crate("Cutter", 9).hide_render = crate("UCX_Crate").hide_render = True
    script = bpy.data.texts.new("start.py")
    script.write(f"open({str(tmp_path / 'ran')!r}, 'w')")
    script.use_module = True
    hidden.driver_add("location", 0).driver.expression = f"open({str(tmp_path / 'driven')!r}, 'w') and 0"
    path = export(tmp_path / "crate.blend")
    (tmp_path / "driven").unlink(missing_ok=True)
    audit = audit_file(path, GENERAL)
    assert (audit.triangles, audit.colliders, audit.size) == (24, 1, [6, 2, 2])
    assert [each.name for each in tmp_path.iterdir()] == ["crate.blend"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", " \r\n").encode(),
    ],
    ids=["bom", "utf-16", "cr", "padded"],
)
def test_text_is_read_however_it_was_saved(save, tmp_path):
    points, faces = ["0 0 0", "1.5 0 0", "0 1 0", "0 0 1"], [(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)]
    facets = ["FACET NORMAL 0 0 0\nOUTER LOOP\n" + "".join(f"VERTEX {points[v]}\n" for v in face) for face in faces]
    header = "ply\nformat ascii 1.0\nelement vertex 4\n" + "".join(f"property float {axis}\n" for axis in "xyz")
    header += "element face 4\nproperty list uchar int vertex_indices\nend_header"
    texts = {
        "obj": [*(f"v {point}" for point in points), *(f"f {a + 1} {b + 1} {c + 1}" for a, b, c in faces)],
        "stl": ["SOLID WEDGE", *(f"{facet}ENDLOOP\nENDFACET" for facet in facets), "ENDSOLID WEDGE"],
        "ply": [header, *points, *(f"3 {a} {b} {c}" for a, b, c in faces)],
    }
    for suffix, lines in texts.items():
        (path := tmp_path / f"wedge.{suffix}").write_bytes(save("\n".join(lines) + "\n"))
        audit = audit_file(path, PROFILES["print"])
        assert (audit.triangles, audit.size, audit.findings) == (4, pytest.approx([1.5, 1, 1]), [])


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_a_material_library_is_read_however_it_was_saved(encoding, newline, named, tmp_path):
    image, _ = textured(crate())
    image.filepath_raw, image.file_format = str(tmp_path / "red paint.png"), "PNG"
    image.save()
    path = export(tmp_path / "crate.obj")
    material = path.read_text().partition("usemtl ")[2].splitlines()[0]
    text = f"newmtl {material}\nmap_Kd -s 2 2 1 -clamp on red paint.png\n"
    path.with_suffix(".mtl").write_text(text, encoding, newline=newline)
    path.write_text("# A long licence.\n" * 999 + path.read_text().replace("mtllib", "mtllib" if named else "#"))
    assert in_file(path) == {}
    (tmp_path / "red paint.png").unlink()
    assert in_file(path) == {"missing-textures": 1}
    path.with_suffix(".mtl").write_text("")
    (finding,) = audit_file(path, GENERAL).findings
    assert (finding.severity, finding.detail) == ("warning", f"no material library defines {material}")


@pytest.mark.parametrize("suffix", [".gltf", ".obj", ".fbx", ".usda", ".usdc"])
def test_a_missing_texture_is_named(suffix, tmp_path):
    image, _ = textured(crate())
    image.filepath_raw, image.file_format = str(tmp_path / "paint.png"), "PNG"
    image.save()
    path = export(tmp_path / f"crate{suffix}")
    if suffix in (".gltf", ".obj"):  # As Notepad saves it, so that a copy is imported.
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes())
    assert in_file(path) == {}
    for picture in tmp_path.rglob("*.png"):
        picture.unlink()
    (finding,) = audit_file(path, GENERAL).findings
    assert (finding.check, finding.count, finding.severity) == ("missing-textures", 1, "error")
    assert ("Paint" if suffix == ".usdc" else "paint.png") in finding.detail


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize(
    "arc",
    [
        "(subLayers = [@lid.usdc@])",
        'def "Lid" (references = @lid.usdc@</root>) {}',
        'def "Lid" (payload = @lid.usdc@</root>) {}',
    ],
)
def test_a_usd_layer_that_only_the_importer_misses_is_refused(arc, nested, tmp_path):
    """No scan of the file's text sees these: the name is a search path, or stands in another layer."""
    crate()
    lid, _ = export(tmp_path / "lid.usdc"), export(tmp_path / "box.usdc")
    (path := tmp_path / "crate.usda").write_text(f'#usda 1.0\n{arc}\ndef "Box" (references = @./box.usdc@</root>) {{}}')
    if nested:
        (path := tmp_path / "outer.usda").write_text("#usda 1.0\n(subLayers = [@./crate.usda@])")
    assert audit_file(path, GENERAL).triangles == 24
    lid.unlink()
    with pytest.raises(UsageError, match=r"its layer .*lid\.usdc is missing"):
        audit_file(path, GENERAL)


@pytest.mark.parametrize("place", ["model", "private"])
@pytest.mark.parametrize("suffix", [".fbx", ".blend", ".usdc", ".usdz"])
def test_prepare_names_a_picture_from_outside_the_models_folder(suffix, place, tmp_path):
    (tmp_path / "model").mkdir()
    image, _ = textured(crate())
    image.filepath_raw, image.file_format = str(tmp_path / place / "photo.png"), "PNG"
    image.save()
    path = export(tmp_path / "model" / f"crate{suffix}")
    if suffix == ".fbx":  # Its importer follows no absolute path.
        # witness: ignore[unprepared-import] This mesh was built here.
        bpy.ops.export_scene.fbx(filepath=str(path), path_mode="RELATIVE")
    report = prepare.run("Crate", str(path), str(tmp_path / "Crate"), {"engine": "godot"})
    named = ["photo.png" in note for note in report["notes"] if "outside the model's folder" in note]
    # The USD exporter takes a copy of the picture along.
    assert named == ([True] if place == "private" and not suffix.startswith(".usd") else [])


def test_the_picture_marks_a_hole_where_it_is(tmp_path):
    obj = crate()
    clean = export(tmp_path / "clean.glb")
    edit(lambda mesh: mesh.faces.remove(max(mesh.faces, key=lambda face: face.normal.z)))(obj)
    marked = []
    for path in (export(tmp_path / "lidless.glb"), clean):
        (tmp_path / "p.png").write_bytes(base64.b64decode(audit_file(path, GENERAL, with_picture=True).picture))
        front = Png.read(tmp_path / "p.png").samples[:, :480]
        marked.append(np.nonzero((front == (0xD5, 0x5E, 0x00)).all(axis=2))[0])
    assert len(marked[0]) > 500
    assert marked[0].min() > 240  # The rim is at the top.
    assert len(marked[1]) == 0


@pytest.mark.parametrize("engine", PRESETS)
def test_the_unit_of_an_fbx_file_is_not_an_unapplied_scale(engine, tmp_path):
    presets.export([crate()], tmp_path / "crate.fbx", PRESETS[engine])
    audit = audit_file(tmp_path / "crate.fbx", PROFILES[engine])
    assert (audit.findings, audit.size) == ([], pytest.approx([2, 2, 2]))


@pytest.mark.parametrize("suffix", [".obj", ".fbx", ".ply", ".usdc"])
def test_a_loose_vertex_is_found_in_a_file(suffix, tmp_path):
    edit(lambda mesh: mesh.verts.new((0, 0, 3)))(crate())
    assert in_file(export(tmp_path / f"crate{suffix}")) == {"loose-vertices": 1}
