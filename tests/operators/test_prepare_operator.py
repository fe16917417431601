"""Prepare for Engine in a real window: on copies, with its dialog, Adjust Last Operation and undo."""

import json

import pytest
import window
from support import gltf_errors

SCENE = f"""
import sys
latest = sys.modules["{window.PACKAGE}.props.preparation"].latest
bpy.ops.mesh.primitive_uv_sphere_add(segments=16, ring_count=8, location=(4, 0, 2))
ball = lambda: bpy.data.objects["Ball"]
bpy.context.object.name, bpy.context.object.scale = "Ball", (1, 1, 2)
bpy.ops.ed.undo_push(message="Ball")
state = lambda: [len(ball().data.polygons), *ball().scale, *ball().location, len(ball().data.materials)]
names = lambda: sorted(obj.name for obj in bpy.data.objects)
shown = lambda: [len(obj.data.polygons) for obj in bpy.data.objects if obj.name.startswith("Ball.")]
"""


@pytest.fixture(scope="module")
def blender(extension_zip, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prepare-operator")
    with window.open_window(folder / "window", window.install(extension_zip, folder / "profile")) as opened:
        opened.draw_plainly()
        opened.open_sidebar("ASSET")
        opened.run(SCENE)
        yield opened
        assert "Traceback" not in opened.output, opened.output


def test_a_redo_replaces_the_result_and_an_undo_leaves_the_model_as_it_was(blender, tmp_path):
    before = blender.ask("[state(), names()]")
    given = f"engine='GODOT', directory={str(tmp_path)!r}, budget=200, lods='1, 0.5', collider='BOX'"
    blender.run(f"bpy.ops.witness_ui.prepare('INVOKE_DEFAULT', True, {given})")
    blender.xdotool("key", "Return")
    blender.wait_for("shown()")
    assert blender.ask("[state(), shown()]") == [before[0], [200]]
    assert blender.ask("[obj.name for obj in bpy.context.selected_objects]") == ["Ball"]
    assert not gltf_errors(tmp_path) and (tmp_path / "Ball" / "Ball_LOD1.glb").exists()

    blender.run("last = bpy.context.window_manager.operators[-1]; last.budget, last.lods = 120, '1'")
    blender.run("bpy.ops.ed.undo_redo('EXEC_DEFAULT', True)")
    assert blender.ask("[state(), shown()]") == [before[0], [120]]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["Ball", "Ball.glb", "Ball.report.json"]
    assert json.loads((tmp_path / "Ball" / "Ball.report.json").read_text())["status"] == "pass"

    blender.run("bpy.ops.ed.undo()")
    assert blender.ask("[state(), names()]") == before


def start(blender, given):
    blender.run(f"bpy.ops.witness_ui.prepare('INVOKE_DEFAULT', True, engine='GODOT', lods='1', {given})")
    blender.xdotool("key", "Return")


def test_the_window_stays_live_and_cancel_writes_nothing(blender, tmp_path):
    before = blender.ask("names()")
    start(blender, f"directory={str(tmp_path)!r}, budget=100, bake_normals=True, bake_size=8192")
    blender.wait_for("latest.stage == 'Reducing and baking'")
    assert not blender.ask("bpy.ops.witness_ui.prepare.poll()")
    blender.run("bpy.ops.witness_ui.cancel()")
    blender.wait_for("not latest.stage")
    assert blender.ask("[names(), latest.name, bpy.ops.witness_ui.prepare.poll()]") == [before, "", True]
    assert not list(tmp_path.iterdir())


def test_a_failed_gate_stays_in_the_panel_and_an_unsaved_file_gets_a_folder(blender, tmp_path):
    blender.run(f"import os; home, os.environ['HOME'] = os.environ['HOME'], {str(tmp_path)!r}")
    start(blender, "directory='//prepared', budget=8, bake_normals=False, show_result=False")
    blender.run("os.environ['HOME'] = home")
    blender.wait_for("latest.report and not latest.stage")
    assert "lod0_error" in blender.ask("[gate.name for gate in latest.report.failures]")
    assert blender.ask("[each.label for each in latest.pictures]") == ["Before", "After", "Difference"]
    assert (tmp_path / "prepared" / "Ball" / "Ball.glb").exists()


@pytest.mark.parametrize(
    ("given", "said"), [("directory='//out', lods='1'", "save the file"), ("lods='half'", "numbers between commas")]
)
def test_a_bad_setting_is_one_line(blender, given, said):
    attempt = f"try:\n    bpy.ops.witness_ui.prepare({given})\nexcept RuntimeError as error:\n    answer = str(error)"
    assert said in blender.run(attempt)
