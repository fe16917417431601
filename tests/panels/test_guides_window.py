"""The Snippets panel, and the guides' examples that need a window."""

import re

import pytest
import window
from support import call, executable, write_files

from witness.api_record.masks import EVERY
from witness.guides.guide import find_guide
from witness.guides.snippets import all_snippets

pytestmark = pytest.mark.xdist_group("guides")


def example(name):
    return re.search(r"^```python\n(.*?)^```$", find_guide(name).text(EVERY), re.M | re.S)[1]


@pytest.fixture(scope="module")
def blender(extension_zip, tmp_path_factory):
    folder = tmp_path_factory.mktemp("guides")
    with window.open_window(folder / "window", window.install(extension_zip, folder / "profile")) as opened:
        opened.profile = folder / "profile"
        yield opened
        assert "Traceback" not in opened.output, opened.output


def test_the_modal_example_finishes_and_stops(blender):
    running = "bpy.context.window.modal_operators"
    blender.run(example("modal-operators"))
    blender.wait_for(f"not {running}")
    assert blender.ask("bpy.data.objects['Cube']['faces']") == 6

    start = """
        for _ in range(500):
            bpy.context.scene.collection.objects.link(bpy.data.objects.new(f"Empty {_}", None))
        del bpy.data.objects["Cube"]["faces"]
        bpy.ops.object.count_faces("INVOKE_DEFAULT")
    """
    blender.run(start)
    blender.xdotool("mousemove", 400, 400, "key", "Escape")
    blender.wait_for(f"not {running}")
    assert blender.ask("'faces' not in bpy.data.objects['Cube']"), "the cube comes last"

    blender.run("bpy.ops.object.count_faces('INVOKE_DEFAULT'); bpy.ops.wm.read_homefile(load_ui=False)")
    assert blender.ask(f"len({running})") == 0


def test_the_panel_example_draws(blender):
    blender.run("""
        def noting(draw):
            return lambda self, context: (draw(self, context), drawn.add(self.bl_label))[0]
        drawn = set()
    """)
    blender.run(
        example("panels").replace("    def draw", "    @noting\n    def draw").replace('{"DEFAULT_CLOSED"}', "set()")
    )
    blender.open_sidebar()
    blender.run("viewport('UI')['region'].active_panel_category = 'Tidy'; viewport()['area'].tag_redraw()")
    blender.wait_for("drawn == {'Object', 'Display'}")
    blender.run("unregister()")


def test_a_click_on_a_snippet_shows_it_in_the_text_editor(blender):
    blender.open_sidebar()
    blender.click(220, 69)
    blender.click(70, 158)
    editor = "bpy.context.window_manager.windows[-1].screen.areas[0]"
    blender.wait_for(f"{editor}.type == 'TEXT_EDITOR'")
    shown = blender.ask(f"[{editor}.spaces.active.text.as_string(), {editor}.spaces.active.text.filepath]")
    assert shown == [next(iter(all_snippets().values())).source, ""], "a copy, so a save cannot reach the install"


def test_the_installed_zip_has_the_guides(blender):
    done = call([executable(), "--command", "witness", "guides", "show", "usd"], BLENDER_USER_RESOURCES=blender.profile)
    assert find_guide("usd").text(EVERY) in done.stdout


def test_blender_accepts_the_manifest_that_the_migration_example_makes(tmp_path):
    names = {}
    exec(example("migrating-from-bl-info"), names)
    write_files(tmp_path, {"blender_manifest.toml": names["manifest"], "__init__.py": ""})
    done = call([executable(), "--command", "extension", "validate", tmp_path])
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_batch_guides_command_line_fails_when_the_script_does(tmp_path):
    words = re.search(r"`blender (--background .*?)`", find_guide("headless-batches").body)[1].split()
    write_files(tmp_path, {"script.py": "raise ValueError"})
    assert call([executable(), *words], tmp_path).returncode == 1
