"""`check-addon` uses the add-on: it draws, fires callbacks and presses buttons."""

import pytest
from addon_support import check, failed, lines_of, operator, panel, place_of, sample
from support import CRASH, executable, results_by_name, witness, witness_json, write_files

OLD_AND_NEW = ("--blender", "4.5", "--blender", "5.2")
DRAWN_WRONG = {
    "name": "self.layout.label(text=undefined_name)",
    "icon": "self.layout.label(icon='NO_SUCH_ICON')",
    "printed": "self.layout.prop(context.scene, 'no_such_property')",
    "button": "self.layout.operator('sample.absent')",
    "folded": "self.layout.panel('part')[1].label(caption='')",
    "editing": "context.mode == 'EDIT_MESH' and only_in_edit_mode",
}


@pytest.mark.parametrize(
    "blender", ["4.2", "5.2", pytest.param("executable", marks=pytest.mark.linux("Debian executable"))]
)
def test_each_mistake_in_a_panel_fails_at_its_line_and_sound_panels_do_not(blender, tmp_path):
    folder, source = sample(
        tmp_path,
        *(panel(name, body) for name, body in DRAWN_WRONG.items()),
        panel("tree", "self.layout.label(text=context.space_data.tree_type)", "NODE_EDITOR"),
        panel("object", "self.layout.prop(context.object, 'name')", more="poll = classmethod(lambda _, c: c.object)"),
        panel("never", "never_drawn", more="poll = classmethod(lambda _, c: False)"),
    )
    code, report = witness_json(
        "check-addon", folder, "--blender", executable() if blender == "executable" else blender
    )
    results = results_by_name(report)
    assert (code, failed(results)) == (1, ["draw"])
    assert lines_of(results["draw"]) == [place_of(source, body) for body in DRAWN_WRONG.values()]
    assert "panel SAMPLE_PT_editing; scene mesh-edit" in results["draw"]["faults"][-1]
    assert results["draw"]["warnings"] == []
    assert report["notes"][:2] == [
        "Reached 8 of 9 panels.",
        "Not run, since its poll held in no scene: panel SAMPLE_PT_never.",
    ]


def test_menus_lists_preferences_handlers_and_update_functions_are_reached(tmp_path):
    parts = """
class SAMPLE_MT_menu(bpy.types.Menu):
    bl_label = "Sample"
    def draw(self, context): in_menu
class SAMPLE_UL_list(bpy.types.UIList):
    def draw_item(self, context, layout, data, item, icon, active, name): in_list
class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__
    def draw(self, context): in_preferences
def entry(self, context): in_entry
def changed(self, context): in_update
def on_save(*_): in_handler
"""
    end = """
classes = SAMPLE_MT_menu, SAMPLE_UL_list, Preferences
def register():
    for each in classes: bpy.utils.register_class(each)
    bpy.types.VIEW3D_MT_object.append(entry)
    bpy.types.Scene.sample = bpy.props.BoolProperty(update=changed)
    bpy.app.handlers.save_pre.append(on_save)
def unregister():
    bpy.app.handlers.save_pre.remove(on_save)
    del bpy.types.Scene.sample
    bpy.types.VIEW3D_MT_object.remove(entry)
    for each in classes: bpy.utils.unregister_class(each)
"""
    folder, source = sample(tmp_path, parts, end=end)
    _, results = check(folder)
    drawn = ("in_menu", "in_list", "in_preferences", "in_entry")
    assert lines_of(results["draw"]) == [place_of(source, each) for each in drawn]
    assert lines_of(results["callbacks"]) == [place_of(source, each) for each in ("in_update", "in_handler")]


def test_an_operator_fails_only_on_the_blender_where_it_breaks(tmp_path):
    modal = """
        def invoke(self, context, event):
            context.window_manager.modal_handler_add(self)
            return {"RUNNING_MODAL"}
        def modal(self, context, event):
            return on_escape if event.type == "ESC" else {"RUNNING_MODAL"}
    """
    kinds = "kind: bpy.props.EnumProperty(items=[(each, each, '') for each in 'AB'])"
    folder, source = sample(
        tmp_path,
        operator("curves", "bpy.data.actions.new('A').fcurves"),
        operator("lookup", "{4: 0}[bpy.app.version[0]]"),
        operator("modal", "pass", modal),
        operator("choice", "self.kind == 'B' and second_choice", kinds),
        operator("needy", "bpy.data.objects['Only in my file']"),
        operator("drift", "[bpy.data.materials.new('M') for _ in range(bpy.app.version[0])]"),
        operator("nodes", "bpy.data.materials.new('M').use_nodes"),
    )
    code, report = witness_json("check-addon", folder, "--operators", *OLD_AND_NEW)
    old, new = (results_by_name(report, run)["operators"] for run in (0, 1))
    everywhere = [place_of(source, "on_escape"), place_of(source, "second_choice")]
    assert (code, lines_of(old)) == (1, everywhere)
    assert lines_of(new) == [place_of(source, ".fcurves"), place_of(source, "{4: 0}"), *everywhere]
    assert "but works on 4.5" in new["faults"][1]
    assert "sample.choice(kind='B')" in new["faults"][3]
    warnings = "\n".join(new["warnings"])
    assert f"{place_of(source, 'Only in my file')} KeyError" in warnings
    assert "silent change in sample.drift" in warnings
    assert f"{place_of(source, '.use_nodes')} deprecated" in warnings

    code, results = check(folder, "--operator", "sample.needy")
    assert (code, results["operators"]["message"]) == (0, "reached 1 of 1 operator")
    assert witness("check-addon", folder, "--operator", "sample.nedy").returncode == 2


def test_an_exception_that_an_operator_catches_and_gives_up_over_counts(tmp_path):
    body = """try: caught_name
        except Exception: __import__("traceback").print_exc(); return {"CANCELLED"}"""
    folder, source = sample(tmp_path, operator("careful", body))
    _, results = check(folder, "--operators")
    assert lines_of(results["operators"]) == [place_of(source, "caught_name")]


def test_a_crash_a_hang_and_a_popup_cost_one_operator_each(tmp_path):
    folder, source = sample(
        tmp_path,
        operator("a_crash", CRASH),
        operator("b_hang", "__import__('time').sleep(600)"),
        operator("c_popup", "context.window_manager.popup_menu(lambda menu, context: menu.layout.label(text='Hi'))"),
        operator("d_last", "last_name"),
    )
    write_files(folder, {"witness.toml": "[exercise]\ntimeout = 3"})
    _, results = check(folder, "--operators")
    assert lines_of(results["operators"]) == [place_of(source, CRASH), place_of(source, "last_name")]
    assert any("sample.b_hang: still busy after 3 s" in each for each in results["operators"]["warnings"])


def test_an_importer_reads_what_an_exporter_wrote(tmp_path):
    browser = """
        filepath: bpy.props.StringProperty()
        filename_ext = ".tally"
        def invoke(self, context, event):
            context.window_manager.fileselect_add(self)
            return {"RUNNING_MODAL"}
    """
    folder, source = sample(
        tmp_path,
        operator("export_it", "open(self.filepath, 'w').write('tally')", browser),
        operator("import_it", "open(self.filepath).read() == 'tally' and was_read", browser),
    )
    _, results = check(folder, "--operators")
    assert lines_of(results["operators"]) == [place_of(source, "was_read")]


def test_settings_add_scenes_give_arguments_and_leave_operators_out(tmp_path):
    poll = "size: bpy.props.IntProperty()\npoll = classmethod(lambda _, context: 'Mine' in bpy.data.materials)"
    folder, source = sample(tmp_path, operator("mine", "self.size == 7 and given", poll), operator("left", "left_out"))
    settings = '[exercise]\nscenes = ["set_up.py"]\nskip = ["sample.l*"]\narguments."sample.mine" = { size = 7 }'
    write_files(folder, {"witness.toml": settings, "set_up.py": "import bpy\nbpy.data.materials.new('Mine')"})
    _, results = check(folder, "--operators")
    assert lines_of(results["operators"]) == [place_of(source, "and given")]
    assert "scene set_up.py" in results["operators"]["faults"][0]

    write_files(folder, {"witness.toml": settings.replace("size", "sise")})
    done = witness("check-addon", folder, "--operators")
    assert (done.returncode, "takes no 'sise'" in done.stderr) == (2, True)
