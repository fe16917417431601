"""The Asset panel in a real window: audit, a click on a finding, Fix, and undo."""

import pytest
import window

SCENE = f"""
import bmesh, sys
shown = sys.modules["{window.PACKAGE}.props.asset_audit"].shown
findings = lambda: {{finding.check: finding.count for finding in shown.audit.findings}}
crate = lambda: bpy.data.objects["Crate"]
bpy.data.objects["Cube"].name = "Crate"
mesh = bmesh.new()
mesh.from_mesh(crate().data)
mesh.verts.new((0, 0, 2))
mesh.faces.remove(max(mesh.faces, key=lambda face: face.normal.z))
mesh.to_mesh(crate().data)
crate().scale = (1, 2, 1)
bpy.ops.ed.undo_push(message="Crate")
bpy.ops.witness_ui.audit()
"""
FOUND = {"loose-vertices": 1, "open-edges": 4, "unapplied-scale": 1, "default-names": 1}


@pytest.fixture(scope="module")
def session(extension_zip, tmp_path_factory):
    folder = tmp_path_factory.mktemp("asset-panel")
    with window.open_window(folder / "window", window.install(extension_zip, folder / "profile")) as opened:
        opened.draw_plainly()
        opened.open_sidebar("ASSET")
        yield opened
        assert "Traceback" not in opened.output, opened.output


@pytest.fixture
def blender(session):
    session.run("bpy.ops.wm.read_homefile(load_ui=False)")
    session.run("bpy.context.window_manager.witness.job = 'ASSET'")
    session.run(SCENE)
    return session


def press(blender, operator, check):
    """As a button does, with an undo step."""
    blender.run(f"bpy.ops.witness_ui.audit_{operator}('INVOKE_DEFAULT', True, check={check!r}, object='Crate')")


def test_a_finding_selects_its_elements_and_the_audit_changes_nothing(blender):
    assert blender.ask("findings()") == FOUND
    press(blender, "select", "open-edges")
    selected = "[[v.co.z for v in e.verts] for e in bmesh.from_edit_mesh(crate().data).edges if e.select]"
    assert blender.ask(selected) == [[1, 1]] * 4
    blender.run("bpy.ops.mesh.edge_face_add(); bpy.ops.witness_ui.audit()")
    assert blender.ask("[bpy.context.mode, 'open-edges' in findings()]") == ["EDIT_MESH", False]
    blender.run("bpy.ops.mesh.select_all(action='SELECT'); bpy.ops.mesh.hide()")
    press(blender, "select", "loose-vertices")
    assert blender.ask("[v.co[:] for v in bmesh.from_edit_mesh(crate().data).verts if v.select]") == [[0, 0, 2]]


@pytest.mark.parametrize("from_edit_mode", [pytest.param(False, marks=pytest.mark.thorough), True])
def test_each_fix_is_one_undo_step(blender, from_edit_mode):
    state = "[crate().update_from_editmode(), len(crate().data.vertices), *crate().scale, *crate().dimensions][1:]"
    before = blender.ask(state)
    for check, after in (("loose-vertices", [8, 1, 2, 1, 2, 4, 2]), ("unapplied-scale", [9, 1, 1, 1, 2, 4, 3])):
        if from_edit_mode:
            press(blender, "select", "open-edges")
        press(blender, "fix", check)
        assert (blender.ask(state), set(blender.ask("findings()"))) == (after, set(FOUND) - {check})
        blender.run("bpy.ops.ed.undo()")
        blender.settle()
        assert blender.ask(state) == before
        if from_edit_mode:
            assert blender.ask("shown.stale")
            blender.run("bpy.ops.witness_ui.audit()")
        assert blender.ask("findings()") == FOUND


def test_a_clicked_finding_is_framed(blender):
    blender.run("crate().location.x = 40; bpy.context.preferences.view.smooth_view = 0")
    press(blender, "select", "open-edges")
    assert blender.ask("viewport()['area'].spaces.active.region_3d.view_location[:]") == pytest.approx([40, 0, 1])


def test_fix_all_is_one_undo_step(blender):
    blender.run("bpy.ops.witness_ui.audit_fix_all('INVOKE_DEFAULT', True)")
    assert set(blender.ask("findings()")) == {"open-edges", "default-names"}
    assert not blender.ask("bpy.ops.witness_ui.audit_fix_all.poll()")
    blender.run("bpy.ops.ed.undo()")
    blender.settle()
    assert blender.ask("findings()") == FOUND


def test_a_bad_profile_or_a_renamed_object_is_one_line(blender):
    attempt = "try:\n    {}\nexcept RuntimeError as error:\n    answer = str(error).strip()"
    blender.run("crate().name = 'Box'")
    fix = "bpy.ops.witness_ui.audit_fix(check='loose-vertices', object='Crate')"
    assert "renamed" in blender.run(attempt.format(fix))
    blender.run(
        "panel = bpy.context.window_manager.witness_audit; panel.profile, panel.profile_file = 'file', 'no.toml'"
    )
    assert blender.run(attempt.format("bpy.ops.witness_ui.audit()")).startswith("Error: cannot read no.toml")
    blender.run("panel.profile = 'general'")
