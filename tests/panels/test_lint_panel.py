"""The Lint panel, in a real window."""

import pytest
import window

pytestmark = pytest.mark.xdist_group("lint-panel")

SCRIPT = (
    "import bpy\n"
    + "\n" * 150
    + 'größe = bpy.data.materials.new("Glass"); größe.shadow_method = "NONE"\n'
    + "class Tally(bpy.types.PropertyGroup):\n    count = bpy.props.IntProperty()\n"
)
# The largest editor becomes the Text Editor, and a small one the viewport that the driver needs.
OPEN = f"""
    area = viewport()["area"]
    next(each for each in bpy.context.screen.areas if each.type == "OUTLINER").type = "VIEW_3D"
    area.type = "TEXT_EDITOR"
    text = area.spaces.active.text = bpy.data.texts.new("script.py")
    text.from_string({SCRIPT!r})
    text.cursor_set(0)
    area.spaces.active.show_region_ui = True
    side = next(each for each in area.regions if each.type == "UI")
    reports = __import__("sys").modules["{window.PACKAGE}.props.text_lint"].reports
    def lint():
        with bpy.context.temp_override(area=area, region=side):
            bpy.ops.witness_ui.lint_text()
        return [[each.line, each.rule] for each in reports[text.session_uid].report.findings]
"""


@pytest.fixture(scope="module")
def blender(extension_zip, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lint")
    with window.open_window(folder / "window", window.install(extension_zip, folder / "profile")) as opened:
        opened.run(OPEN)
        opened.wait_for("side.width > 100")
        opened.settle()
        opened.run("side.active_panel_category = 'Witness'; area.tag_redraw()")
        opened.sidebar = lambda: opened.ask(f"side.x, {window.HEIGHT} - side.y - side.height, side.width, side.height")
        opened.settle()
        yield opened
        assert "Traceback" not in opened.output, opened.output


def test_one_click_lints_and_another_goes_to_the_line(blender):
    blender.click(80, 70)
    assert blender.ask("len(reports[text.session_uid].report.findings)") == 2
    blender.click(80, 160)
    assert blender.ask("text.region_as_string()") == 'shadow_method = "NONE"'
    assert blender.ask("area.spaces.active.top") > 100
    assert blender.ask("text.as_string()") == SCRIPT


def test_the_versions_can_be_chosen(blender):
    both = [[152, "attribute"], [154, "property-assigned"]]
    blender.run("settings = bpy.context.window_manager.witness_lint; settings.versions = 'range'")
    assert blender.ask("len(reports)") == 0
    assert blender.ask("lint()") == both
    blender.run("settings.newest = '4.2'")
    assert blender.ask("lint()") == both[1:]
    blender.run("settings.versions = 'running'")
    assert blender.ask("lint()") == (both if blender.ask("bpy.app.version >= (4, 3)") else both[1:])


def test_a_saved_text_is_linted_as_it_stands_for_its_manifest(blender, tmp_path):
    (tmp_path / "blender_manifest.toml").write_text('blender_version_min = "5.0.0"')
    (tmp_path / "tool.py").write_bytes(b"\xef\xbb\xbfimport bpy\r\nbpy.data.actions[0].slots\r\n")
    blender.run(f"""
        bpy.context.window_manager.witness_lint.versions = "project"
        text = area.spaces.active.text = bpy.data.texts.load({str(tmp_path / "tool.py")!r})
    """)
    assert blender.ask("lint()") == []
    blender.run("text.cursor_set(len(text.lines) - 1); text.write('import bgl')")
    assert blender.ask("lint()") == [[3, "import"]]
    blender.run("text.clear()")
    blender.run("with bpy.context.temp_override(area=area): bpy.ops.witness_ui.lint_jump(line=3, column=8)")
    assert blender.ask("text.current_line_index") == 0
    blender.run("bpy.data.texts.remove(text); area.tag_redraw()")
    blender.settle()


def test_a_finding_is_copied_and_fixed_alone_and_the_text_is_tried_on_another_blender(blender):
    script = "import bpy\nbpy.context.scene.render.engine = 'BLENDER_EEVEE_NEXT'\nbpy.data.actions.new('A').fcurves\n"
    blender.run(f"""
        text = area.spaces.active.text = bpy.data.texts.new("bpy.py")
        text.from_string({script!r})
        bpy.context.preferences.addons["{window.PACKAGE}"].preferences.blenders.add().path = "5.2"
        tasks = __import__("sys").modules["{window.PACKAGE}.props.tasks"].tasks
        def tried():
            with bpy.context.temp_override(area=area, region=side):
                bpy.ops.witness_ui.try_text()
            other = tasks["text", str(text.session_uid)][1]
            return [other.badges, [each.line for each in other.faults]]
    """)
    assert blender.ask("tried()") == [{"5.2": "fail"}, [2]]
    blender.click(80, 70)
    blender.click(100, 204)
    assert "BLENDER_EEVEE_NEXT" in blender.ask("bpy.context.window_manager.clipboard")
    blender.click(40, 204)
    assert [rule for _, rule in blender.ask("lint()")] == ["attribute"]
    blender.click(40, 204)
    assert blender.ask("lint()") == []
    assert blender.ask("tried()") == [{"5.2": "pass"}, []]
    blender.xdotool("mousemove", 300, 400, "key", "ctrl+z")
    blender.wait_for("area.spaces.active.text.as_string().endswith(\"new('A').fcurves\\n\")")


def test_the_templates_are_in_the_menu_and_the_witness_among_them_runs(blender):
    assert blender.ask("[each.__module__ for each in bpy.types.TEXT_MT_templates.draw._draw_funcs][-1]").startswith(
        window.PACKAGE
    )
    blender.run("""
        with bpy.context.temp_override(area=area, region=side):
            bpy.ops.witness_ui.open_template(template="witness/my_project.py")
        with bpy.context.temp_override(area=area, region=side):
            bpy.ops.text.run_script()
            bpy.ops.wm.call_menu(name="WITNESS_MT_templates")
        __import__("sys").stdout.flush()
    """)
    blender.xdotool("key", "Escape")
    assert "my-project: pass" in blender.output
