"""The live link, in a real window."""

import contextlib
import json
import time
from pathlib import Path

import psutil
import pytest
import window
from assistant import build_a_scene, connect, fail_outside_undo
from support import CRASH, executable, wait_until, witness

from witness.link import mailbox

pytestmark = pytest.mark.xdist_group("live-link")
# In pixels from the sidebar's top left corner.
LOOK_ONLY, RUN_CODE, STOP = (75, 73), (195, 73), (135, 99)
MOVE = "bpy.data.objects['Cube'].location.x += 1"
CUBE_X = "bpy.data.objects['Cube'].location.x"


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    folder = tmp_path_factory.mktemp("profile")
    done = witness("link", "install", "--blender", executable(), BLENDER_USER_RESOURCES=folder)
    assert done.returncode == 0, done.stderr
    return folder


@contextlib.contextmanager
def linked_window(folder, profile, link_folder):
    with window.open_window(folder, profile) as opened:
        opened.link_folder = link_folder
        opened.draw_plainly()
        opened.run(f"""
            import sys
            listener = sys.modules["bl_ext.user_default.witness_link.listener"]
            assert listener.link is None, "it is off at every start"
            bpy.context.preferences.addons["bl_ext.user_default.witness_link"].preferences.folder = {str(link_folder)!r}
            bpy.ops.witness_link.start(level="RUN_CODE")
        """)
        yield opened


@pytest.fixture(scope="module")
def session(profile, tmp_path_factory):
    folder = tmp_path_factory.mktemp("link")
    with (
        linked_window(folder / "window", profile, folder / "link é") as opened,
        connect(opened.link_folder, "--blender", "5.2") as assistant,
    ):
        yield opened, assistant
        assert "Traceback" not in opened.output, opened.output


@pytest.fixture
def blender(session):
    session[0].run("bpy.ops.wm.read_homefile(load_ui=False); bpy.ops.witness_link.start(level='RUN_CODE')")
    return session[0]


@pytest.fixture
def assistant(session, blender):
    assert session[1].ok("status")["where"] == "live"
    return session[1]


def test_a_scene_is_built_and_ctrl_z_takes_back_one_run(blender, assistant):
    blender.run("viewport()['area'].spaces.active.shading.type = 'SOLID'")
    blender.run("bpy.data.objects['Light'].name = 'Mine'")  # An edit with no undo step.
    build_a_scene(assistant, "live")
    blender.draw_plainly()
    slots = "len(bpy.data.objects['Ball'].material_slots)"
    assert blender.ask(slots) == 1
    blender.xdotool("mousemove", 400, 400, "mousemove", 402, 400, "key", "ctrl+z")
    blender.wait_for(f"{slots} == 0")
    assert blender.ask("[bpy.data.objects.keys(), bpy.data.is_dirty]") == [["Ball", "Camera", "Cube", "Mine"], True]
    assistant.refused("undo")

    recovery = assistant.ok("status")["recovery_copy"]
    blender.run(f"with bpy.data.libraries.load({recovery!r}) as (held, _): saved = sorted(held.objects)")
    assert blender.ask("[saved, bpy.data.filepath]") == [["Camera", "Cube", "Mine"], ""]


def model(blender, steps):
    """The person moves the cube up, with an undo step each time."""
    for _ in range(steps):
        blender.run("bpy.ops.transform.translate('EXEC_DEFAULT', True, value=(0, 0, 1))")


def history(blender):
    """The cube's x and z at each undo step, from the oldest to the last that can be redone."""
    return blender.run("""
        back, answer = 0, []
        while bpy.ops.ed.undo.poll():
            bpy.ops.ed.undo()
            back += 1
        while True:
            answer.append([round(each) for each in bpy.data.objects["Cube"].location.xz])
            if not bpy.ops.ed.redo.poll():
                break
            bpy.ops.ed.redo()
        for _ in range(len(answer) - 1 - back):
            bpy.ops.ed.undo()
    """)


def test_only_a_run_that_changes_something_costs_an_undo_step_even_in_a_full_history(blender, assistant):
    model(blender, 34)
    before = history(blender)
    assert before[0] != [0, 0] and before[-1] == [0, 34]
    for _ in range(2):
        blender.run("bpy.data.objects['Cube'].update_tag()")  # So that the link cannot know the current step.
        assistant.ok("run", code=f"print({CUBE_X})")
        assistant.ok("run", code=f"{CUBE_X} = {CUBE_X}")
        assistant.refused("run", code="1 / 0")
        assert assistant.refused("run", code=f"{MOVE}; 1 / 0")["verified"]
    invert = "with bpy.context.temp_override(edit_image=bpy.data.images.new('a', 4, 4)): bpy.ops.image.invert()"
    assert assistant.refused("run", code=f"{MOVE}\n{invert}\n1 / 0")["verified"]  # It pushes steps of its own.
    assert not blender.ask("bpy.ops.ed.redo.poll()") and history(blender) == before

    model(blender, 1)
    assistant.ok("run", code=MOVE)
    assistant.refused("run", code=f"{MOVE}; 1 / 0")
    assistant.ok("run", code=f"{MOVE}; bpy.ops.mesh.primitive_cone_add('EXEC_DEFAULT', True)")
    assert history(blender) == [*before[3:], [0, 35], [1, 35], [2, 35]]
    assert blender.ask("bpy.context.preferences.edit.undo_steps") == 32


def test_edits_that_had_no_step_outlive_every_kind_of_run(blender, assistant):
    model(blender, 1)
    blender.run("bpy.data.objects['Cube'].location.z = 7; bpy.data.images.new('Card', 2, 2).pixels[0] = 1")
    assistant.ok("run", code="pass")
    assert assistant.refused("run", code=f"{MOVE}; 1 / 0")["verified"]
    assistant.ok("run", code=MOVE)
    assert blender.ask("bpy.data.images['Card'].pixels[0]") == 1
    assert history(blender) == [[0, 0], [0, 1], [0, 7], [1, 7]]


def test_the_persons_redo_outlives_a_run_that_changes_nothing(blender, assistant):
    model(blender, 2)
    blender.xdotool("mousemove", 400, 400, "mousemove", 402, 400, "key", "ctrl+z")
    blender.wait_for("bpy.ops.ed.redo.poll()")
    assistant.ok("run", code="print(1)")
    assistant.refused("run", code="1 / 0")
    assert history(blender) == [[0, 0], [0, 1], [0, 2]]
    assert assistant.refused("run", code=f"{MOVE}; 1 / 0")["verified"]
    assert history(blender) == [[0, 0], [0, 1]]


def test_a_failed_run_is_taken_back_beyond_undo_and_what_stays_is_named(blender, assistant, tmp_path):
    own = "[repr(each) for each in (bpy.utils.register_class, bpy.app.timers.register, bpy.msgbus.subscribe_rna)]"
    before = blender.ask(own)
    fail_outside_undo(assistant, tmp_path)
    assert blender.ask(own) == before

    code = "bpy.msgbus.subscribe_rna(key=(bpy.types.Object, 'name'), owner=1, args=({},), notify=bpy.heard.append)"
    blender.run("bpy.heard = []; cube = bpy.data.objects['Cube']")
    assistant.ok("run", code=code.format(1), force=True)
    assistant.refused("run", code=code.format(2) + "; 1 / 0", force=True)
    blender.run("cube.name = 'Heard'")  # A reference that an add-on holds is still good.
    blender.settle()
    assert blender.ask("bpy.heard") == [1]


def test_the_panel_switches_it_and_look_only_changes_nothing(blender, assistant):
    blender.run("viewport()['area'].spaces.active.show_region_ui = True")
    blender.wait_for("viewport('UI')['region'].width > 100")
    blender.settle()
    blender.run("viewport('UI')['region'].active_panel_category = 'Link'; viewport()['area'].tag_redraw()")
    blender.click(*LOOK_ONLY)
    state = "[bpy.data.is_dirty, sorted(map(repr, bpy.data.user_map())), tuple(bpy.data.objects['Cube'].location)]"
    before = blender.ask(state)
    assert "Look Only" in assistant.refused("run", code=MOVE, force=True)["error"]
    assert blender.ask("listener.log[-1].code") == MOVE
    assistant.refused("undo")
    assistant.ok("run", code=MOVE, rehearse=True)
    assistant.ok("look", view="sides")
    assert blender.ask(state) == before

    blender.click(*RUN_CODE)
    assistant.ok("run", code=MOVE)
    blender.click(*STOP)
    assert list(blender.link_folder.glob("blender-*")) == []
    assert "switched on or off" in assistant.refused("run", code=MOVE)["error"]
    assert assistant.ok("run", code=MOVE)["where"] == "background"
    blender.click(*RUN_CODE)
    assistant.refused("run", code=MOVE)
    assert blender.ask(CUBE_X) == 1


@pytest.mark.parametrize(
    ("code", "why"),
    [
        ("while True:\n try: pass\n except: pass", "timeout"),
        ("__import__('time').sleep(1)", "timeout"),
        ("bpy.ops.wm.read_factory_settings(use_empty=True)", "replace the person's file"),
        ("bpy.ops.wm.save_mainfile()", "save for the person"),
        ("bpy.ops.ed.undo()", "defeat the rollback"),
    ],
)
def test_code_that_would_hang_or_lose_work_is_taken_back(blender, assistant, code, why):
    blender.run(MOVE)
    failed = assistant.refused("run", code=f"{MOVE}\n{code}", timeout=0.3)
    assert why in failed["error"] and failed["verified"] and blender.ask(CUBE_X) == 1


@pytest.mark.parametrize(
    ("enter", "leave", "why"),
    [
        ("bpy.ops.object.mode_set(mode='EDIT')", "bpy.ops.object.mode_set(mode='OBJECT')", "Edit Mode"),
        ("bpy.context.preferences.edit.undo_steps = 0", "bpy.context.preferences.edit.undo_steps = 32", "switched off"),
        (
            "bpy.context.preferences.edit.use_global_undo = False",
            "bpy.context.preferences.edit.use_global_undo = True",
            "switched off",
        ),
        ("bpy.ops.transform.rotate('INVOKE_DEFAULT')", "", "in the middle of"),
        ("bpy.ops.wm.read_homefile(load_ui=False)", "pass", "Another file"),
    ],
)
def test_nothing_runs_where_it_could_not_be_taken_back(blender, assistant, enter, leave, why):
    blender.run(enter)
    assert why in assistant.refused("run", code=MOVE)["error"]
    assert assistant.names() == ["Camera", "Cube", "Light"]
    if why == "Edit Mode":
        assistant.ok("run", code=MOVE, rehearse=True)
    blender.run(leave) if leave else blender.xdotool("mousemove", 400, 400, "key", "Escape")
    assistant.ok("run", code=MOVE)
    assert blender.ask(CUBE_X) == 1


def test_a_scene_that_was_asked_for_while_its_file_opened_counts_as_read(blender, assistant):
    blender.run("""
        import time
        def open_once_asked():
            end = time.time() + 60
            while not any(listener.link.box.glob("*.request")) and time.time() < end:
                (listener.link.box / "busy").touch()
            bpy.ops.wm.read_homefile(load_ui=False, use_empty=True)
        bpy.app.timers.register(open_once_asked, first_interval=0.2)
    """)
    wait_until(lambda: any(blender.link_folder.glob("*/busy")))
    assert assistant.names() == []
    assistant.ok("run", code="pass")


@pytest.mark.parametrize(
    "edit", ["bpy.ops.transform.translate('EXEC_DEFAULT', True, value=(0, 0, 1))", "bpy.ops.ed.undo_push()"]
)
def test_undo_never_takes_the_persons_step(blender, assistant, edit):
    assistant.ok("run", code=MOVE)
    blender.run(edit)
    before = assistant.ok("scene")
    assistant.refused("undo")
    assert assistant.ok("scene") == before


def test_a_stale_damaged_or_half_written_request_is_never_run(blender, assistant):
    (box,) = blender.link_folder.glob("blender-*")
    token = mailbox.read(box / mailbox.HEARTBEAT)["token"]
    whole = {"tool": "run", "arguments": {"code": MOVE, "timeout": 5}, "token": token, "expires": time.time() + 900}
    (box / "half.request.partial").write_text(json.dumps(whole))
    (box / "torn.request").write_text(json.dumps(whole)[:40])
    mailbox.send(box / "stale.request", whole | {"expires": time.time() - 1})
    mailbox.send(box / "other.request", whole | {"token": "of the file before"})
    mailbox.send(box / "odd.request", whole | {"arguments": []})
    for name, why in {"torn": "damaged", "stale": "expired", "other": "Another file", "odd": "failed"}.items():
        assert why in wait_until(lambda: mailbox.read(box / f"{name}.reply"))["error"]  # noqa: B023
    assert blender.ask(CUBE_X) == 0


def test_a_request_that_a_busy_blender_did_not_take_never_runs(blender, assistant):
    process = psutil.Process(blender.process.pid)
    process.suspend()
    try:
        assert "withdrawn" in assistant.refused("run", code=MOVE)["error"]
    finally:
        process.resume()
    blender.settle()
    assert blender.ask(CUBE_X) == 0


def test_two_servers_take_turns_and_one_may_be_killed_or_cancelled(blender, assistant, tmp_path):
    def waiting(mark):
        return f"{MOVE}\nopen({str(tmp_path / mark)!r}, 'w').close()\nwhile True: pass"

    with connect(blender.link_folder, "--blender", tmp_path) as other:
        for each in [server.begin("run", code=MOVE) for server in (assistant, other) * 3]:
            assert "error" not in each.result()
        pending = assistant.begin("run", code=waiting("first"), timeout=3000)
        wait_until((tmp_path / "first").exists)
        pending.cancel()
        other.begin("run", code=waiting("second"), timeout=2)
        wait_until((tmp_path / "second").exists)
        (server,) = (each for each in psutil.Process().children() if str(tmp_path) in each.cmdline())
        server.kill()
    assert assistant.ok("scene", name="Cube")["object"]["location"][0] == 6


def test_two_blenders_are_told_apart_and_a_crash_is_answered(blender, profile, tmp_path):
    with linked_window(tmp_path, profile, blender.link_folder) as second, connect(blender.link_folder) as assistant:
        assert "Several Blenders" in assistant.refused("run", code=MOVE)["error"]
        name = second.ask("listener.link.box.name")
        assert name in [each["blender"] for each in assistant.ok("status")["linked"]]
        recovery = assistant.ok("run", code=MOVE, blender=name)["recovery_copy"]
        second.run("bpy.data.objects['Light'].name = 'Later'")
        assert "crashed" in assistant.refused("run", code=CRASH)["error"]
        assert "nothing was run" in assistant.refused("run", code=MOVE)["error"]
    assert Path(recovery).is_file() and blender.ask(CUBE_X) == 0
    blender.run(f"bpy.ops.wm.open_mainfile(filepath={recovery.replace('.blend', '-latest.blend')!r}, load_ui=False)")
    assert blender.ask("bpy.data.objects.keys()") == ["Camera", "Cube", "Later"]


def test_a_folder_that_others_can_enter_is_refused(blender, assistant):
    blender.run("bpy.ops.witness_link.stop()")
    blender.link_folder.chmod(0o755)
    try:
        assert "yours alone" in assistant.refused("status")["error"]
        with pytest.raises(AssertionError, match="yours alone"):
            blender.run("bpy.ops.witness_link.start()")
    finally:
        blender.link_folder.chmod(0o700)
