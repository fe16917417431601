"""Add > Mesh > Witness Props in a real window: the menu, redo, undo, and disabling."""

import pytest
import window
from support import catalogue_files

KINDS = ("objects", "meshes", "materials", "images", "node_groups")
DATA = f"{{kind: sorted(getattr(bpy.data, kind).keys()) for kind in {KINDS}}}"
HEIGHT = "round(bpy.data.objects['Wooden Barrel Cask'].dimensions.z, 2)"


@pytest.fixture(scope="module")
def session(extension_zip, tmp_path_factory):
    folder = tmp_path_factory.mktemp("add-prop")
    with window.open_window(folder / "window", window.install(extension_zip, folder / "profile")) as opened:
        opened.draw_plainly()
        yield opened
        assert "Traceback" not in opened.output, opened.output


@pytest.fixture
def blender(session):
    session.run("bpy.ops.wm.read_homefile(load_ui=False)")
    session.run("bpy.ops.ed.undo_push(message='Start')")
    return session


def test_a_prop_from_the_menu_is_redone_and_undone_as_one_step(blender):
    blender.run("bpy.context.scene.cursor.location = 1, 2, 3; bpy.ops.ed.undo_push(message='Cursor')")
    before = blender.ask(DATA)
    for nudge in (2, 0):
        blender.xdotool("mousemove", 400 + nudge, 400)
    blender.xdotool("key", "shift+a")
    blender.xdotool("type", "Wooden Barrel")  # Typing in a menu searches it and its submenus.
    blender.xdotool("key", "Return")
    blender.wait_for("bpy.context.object.name == 'Wooden Barrel'")
    assert blender.ask(f"{HEIGHT}, bpy.context.object.location[:]") == [0.9, [1, 2, 3]]
    selected = blender.ask("sorted(obj.name for obj in bpy.context.selected_objects)")
    assert selected == ["Wooden Barrel", "Wooden Barrel Bung", "Wooden Barrel Cask", "Wooden Barrel Hoops"]
    added = blender.ask(DATA)

    # As the redo panel does. Without True a script's call makes no undo step.
    blender.run("bpy.context.active_operator.properties.height = 1.2; bpy.ops.ed.undo_redo('EXEC_DEFAULT', True)")
    blender.settle()
    assert blender.ask(f"{HEIGHT}, bpy.context.object.location[:], {DATA}") == [1.2, [1, 2, 3], added]
    blender.run("bpy.ops.ed.undo()")
    blender.settle()
    assert blender.ask(DATA) == before


def test_a_prop_leaves_namesakes_alone_and_suits_the_scenes_units_and_local_view(blender):
    blender.run("""
        bpy.data.objects["Cube"].name = "Terrain Scatter Ground"
        bpy.data.materials["Material"].name = "Terrain Scatter Grass"
        bpy.context.scene.unit_settings.scale_length = 0.01
        bpy.ops.view3d.localview()
        bpy.ops.witness_prop.terrain_scatter(size=4, seed=3)
    """)
    own = "bpy.data.objects['Terrain Scatter Ground']"
    assert blender.ask(f"len({own}.data.vertices), len({own}.modifiers), {own}.active_material.users") == [8, 0, 1]
    assert blender.ask("bpy.data.objects['Terrain Scatter Ground.001'].dimensions.x") == pytest.approx(400, rel=0.01)
    assert blender.ask("len(bpy.context.selected_objects), len(bpy.context.visible_objects)") == [4, 5]
    blender.run("bpy.ops.view3d.localview()")


def test_edit_mode_refuses_a_prop(blender):
    blender.run("bpy.ops.object.mode_set(mode='EDIT')")
    with pytest.raises(AssertionError, match="add it in Object Mode"):
        blender.run("bpy.ops.witness_prop.anvil()")


def test_disabling_takes_the_menu_and_the_operators_away(blender):
    entries = "[each.__module__ for each in bpy.types.VIEW3D_MT_mesh_add._dyn_ui_initialize()]"
    state = f"""(
        len(dir(bpy.ops.witness_prop)),
        hasattr(bpy.types, "WITNESS_UI_MT_props"),
        {entries}.count("{window.PACKAGE}.operators.prop_operators"),
    )"""
    blender.run(f"bpy.ops.preferences.addon_disable(module='{window.PACKAGE}')")
    assert blender.ask(state) == [0, False, 0]
    blender.run(f"bpy.ops.preferences.addon_enable(module='{window.PACKAGE}')")
    assert blender.ask(state) == [len(catalogue_files("showcase")), True, 1]
