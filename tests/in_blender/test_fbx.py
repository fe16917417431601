import struct

import bpy
import numpy as np
import pytest

from witness.core.errors import UsageError
from witness.idioms.foreach import read_positions
from witness.idioms.objects import create_object
from witness.measure.fbx import Fbx
from witness.modeling import shapes

# Blender's own exporter sets an array's shape in a way that numpy 2.5 deprecates.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture
def drum():
    """Large enough for its arrays to be deflated, under a parent that is moved, turned and scaled."""
    root = create_object("Root", None, (1, 2, 3))
    root.rotation_euler, root.scale = (0.3, -0.5, 1.1), (2, 2, 2)
    drum = shapes.cylinder("Trömmel", 0.5, 2.0, (0.5, 0, 1), bpy.data.materials.new("Skin"), segments=40)
    drum.parent, drum.rotation_euler, drum.scale = root, (0.7, 0.2, -0.4), (1, 2, 3)
    bpy.context.view_layer.update()
    return drum


def export(folder, **options):
    bpy.ops.export_scene.fbx(filepath=str(folder / "scene.fbx"), **options)
    return Fbx.read(folder / "scene.fbx")


def test_models_have_their_names_kinds_parents_and_local_transforms(drum, tmp_path):
    fbx = export(tmp_path)
    root, child = fbx.models()
    assert (root.name, root.kind, root.parent) == ("Root", "Null", None)
    assert (child.name, child.kind, child.parent) == ("Trömmel", "Mesh", root)
    assert child.translation == pytest.approx((0.5, 0, 1), abs=1e-5)
    assert child.rotation == pytest.approx(np.degrees((0.7, 0.2, -0.4)), abs=1e-3)
    assert child.scale == pytest.approx((1, 2, 3), abs=1e-5)
    assert [material.label for material in fbx.attached(child.node, "Material")] == ["Skin"]


def test_geometry_is_the_mesh(drum, tmp_path):
    fbx = export(tmp_path)
    assert fbx.vertices(drum.name) == pytest.approx(read_positions(drum.data))
    assert [list(face) for face in fbx.polygons(drum.name)] == [list(face.vertices) for face in drum.data.polygons]
    with pytest.raises(KeyError, match="Root has no geometry"):
        fbx.vertices("Root")


@pytest.mark.parametrize(
    ("options", "axes", "unit_scale"),
    [
        ({}, ("Y", "Z", "X"), 1),
        ({"axis_up": "Z", "axis_forward": "Y"}, ("Z", "-Y", "X"), 1),
        ({"axis_up": "Z", "axis_forward": "X", "apply_scale_options": "FBX_SCALE_ALL"}, ("Z", "-X", "-Y"), 100),
    ],
)
def test_axes_units_and_transforms_together_give_the_world_back(drum, tmp_path, options, axes, unit_scale):
    fbx = export(tmp_path, **options)
    assert (fbx.axes, fbx.unit_scale) == (axes, unit_scale)
    metres = fbx.world_vertices(drum.name) * fbx.unit_scale / 100
    up, front, right = (metres[:, "XYZ".index(axis[-1])] * (-1 if "-" in axis else 1) for axis in axes)
    expected = np.array([drum.matrix_world @ vertex.co for vertex in drum.data.vertices])
    assert np.column_stack([right, -front, up]) == pytest.approx(expected, abs=1e-4)


def test_records_have_wide_offsets_from_version_7500(tmp_path):
    head = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7500)
    values = b"L" + struct.pack("<q", -5) + b"i" + struct.pack("<IIIii", 2, 0, 8, 7, 9)
    record = struct.pack("<QQQB", len(head) + 25 + 4 + len(values), 2, len(values), 4) + b"Wide" + values
    (tmp_path / "wide.fbx").write_bytes(head + record + bytes(25))
    number, array = Fbx.read(tmp_path / "wide.fbx").root.child("Wide").values
    assert (number, list(array)) == (-5, [7, 9])


def test_a_text_file_and_a_cut_file_are_refused(drum, tmp_path):
    export(tmp_path)
    path = tmp_path / "scene.fbx"
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(UsageError, match="damaged or cut short"):
        Fbx.read(path)
    path.write_text("; FBX 7.4.0 project file")
    with pytest.raises(UsageError, match="does not start as an FBX file does"):
        Fbx.read(path)
