"""Other people's code harms nothing of a person's, and a refusal neither hides a fault nor passes for a check."""

import socket
import sys

import pytest
from addon_support import REGISTER, check, failed, lines_of, operator, place_of, sample
from support import ROOT, call, executable, results_by_name, witness, witness_json, write_files

from witness.core.paths import cache_folder

needs_landlock = pytest.mark.linux("Landlock")


def test_what_would_reach_outside_blender_is_stopped_and_said(tmp_path):
    kept, made = write_files(tmp_path / "mine", {"kept.txt": "mine"}) / "kept.txt", tmp_path / "mine" / "made.txt"
    with socket.create_server(("127.0.0.1", 0)) as server:
        bodies = {
            "connect": f"__import__('socket').create_connection({server.getsockname()!r})",
            "spawn": "__import__('subprocess').run([__import__('sys').executable, '-V'])",
            "browse": f"__import__('webbrowser').open('http://127.0.0.1:{server.getsockname()[1]}')",
            "write": f"open({str(made)!r}, 'w')",
            "delete": f"os.remove({str(kept)!r})",
            "save": f"bpy.ops.wm.save_as_mainfile(filepath={str(made)!r})",
            "scratch": "open(bpy.path.abspath('//notes.txt'), 'w').close()",
        }
        folder, _ = sample(tmp_path, *(operator(*each) for each in bodies.items()))
        code, report = witness_json("check-addon", folder, "--operators")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert (code, [each.name for each in kept.parent.iterdir()]) == (0, ["kept.txt"])
    notes = "\n".join(report["notes"])
    assert "Reached 1 of 7 operators" in notes
    for reason in ("uses the network", "starts a process", "opens a browser", "writes outside", "deletes outside"):
        assert f"Not run, since it {reason}" in notes


# Each gets past Python's audit hook.
BLENDER_WRITES = {
    "library": "bpy.data.libraries.write(MINE + 'library', set(bpy.data.scenes))",
    "imbuf": "imbuf.write(imbuf.new((4, 4)), filepath=MINE + 'imbuf')",
    "table": "bpy.ops.mesh.primitive_cube_add(); EXPORTERS['OBJ'](filepath=MINE + 'table')",
    "text": "text = bpy.data.texts.new('T'); text.filepath = MINE + 'text'\n"
    "        with context.temp_override(edit_text=text): bpy.ops.text.save()",
}


@needs_landlock
@pytest.mark.parametrize("blender", ["5.2", "executable"])
def test_the_system_refuses_what_blender_itself_would_write(blender, tmp_path):
    mine = write_files(tmp_path / "mine", dict.fromkeys(BLENDER_WRITES, "mine"))
    start = f"import imbuf\nMINE, EXPORTERS = '{mine}/', {{'OBJ': bpy.ops.wm.obj_export}}\n"
    only_once = "poll = classmethod(lambda _, context: not bpy.data.objects)"
    parts = [operator(name, body, only_once) for name, body in BLENDER_WRITES.items()]
    folder, _ = sample(tmp_path, start, *parts, operator("sound", "pass"))
    chosen = executable() if blender == "executable" else blender
    code, report = witness_json("check-addon", folder, "--operators", "--blender", chosen)
    assert {each.name: each.read_text() for each in mine.iterdir()} == dict.fromkeys(BLENDER_WRITES, "mine")
    assert (code, results_by_name(report)["operators"]["warnings"]) == (0, [])
    assert "Reached 1 of 5 operators." in report["notes"]
    assert sum("writes outside the scratch folder" in each for each in report["notes"]) == len(BLENDER_WRITES)
    assert not any(each.startswith("Not confined") for each in report["notes"])


@needs_landlock
def test_the_launcher_alone_refuses_writes_and_the_network(tmp_path):
    kept = write_files(tmp_path, {"mine/kept": "mine", "scratch/given": ""}) / "mine" / "kept"
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = {
            f"open({str(tmp_path / 'scratch/made')!r}, 'w')": 0,
            f"open({str(kept)!r}, 'a')": 1,
            f"os.truncate({str(kept)!r}, 0)": 1,
            f"os.rename({str(kept)!r}, {str(tmp_path / 'scratch/taken')!r})": 1,
            f"os.symlink({str(kept)!r}, 'link'); open('link', 'w')": 1,
            f"socket.create_connection({server.getsockname()!r})": 1,
        }
        launcher = [sys.executable, "-I", ROOT / "runner" / "confine.py", tmp_path / "scratch", sys.executable, "-c"]
        done = {each: call([*launcher, f"import os, socket; {each}"], cwd=tmp_path / "scratch") for each in attempts}
    assert {each: done[each].returncode for each in attempts} == attempts
    assert kept.read_text() == "mine"


@needs_landlock
def test_a_report_says_where_the_system_does_not_confine(tmp_path):
    """Landlock takes sixteen layers of rules and refuses the next, as a kernel without it refuses the first."""
    layer = [sys.executable, "-I", "-S", ROOT / "runner" / "confine.py", "/"]
    folder, _ = sample(tmp_path)
    done = call([*layer * 16, sys.executable, ROOT / "__main__.py", "check-addon", folder])
    assert "Not confined: this system does not refuse writes outside the scratch folder" in done.stdout, done.stderr


def test_the_life_cycle_is_confined_from_the_first_import_and_has_a_home_of_its_own(tmp_path):
    mine = write_files(tmp_path / "mine", {"settings": "mine", "previews/one": "mine"})
    code = f"""
import contextlib, multiprocessing, shutil
lock = multiprocessing.Event()
def save(): open({str(mine / "settings")!r}, "w")
with contextlib.suppress(OSError): save()
def register():
    open(os.path.expanduser("~/.sample"), "w").close()
    bpy.app.timers.register(save)
def unregister(): shutil.rmtree({str(mine / "previews")!r})
"""
    folder, _ = sample(tmp_path, code, end="")
    code, report = witness_json("check-addon", folder, HOME=mine, USERPROFILE=mine, WITNESS_CACHE=cache_folder())
    assert {each.name: each.read_text() for each in mine.rglob("*") if each.is_file()} == dict.fromkeys(
        ["settings", "one"], "mine"
    )
    results = results_by_name(report)
    assert [results[each]["status"] for each in ("enable", "timers", "disable")] == ["pass", "pass", "skip"]
    assert "a part of enable was refused, since it writes outside" in results["enable"]["warnings"][0]
    assert code == 2
    assert report["gaps"][0].startswith("disable was not run to its end, since it deletes outside")


def test_a_refusal_does_not_hide_the_exception_that_led_to_it(tmp_path):
    log = f"open({str(tmp_path / 'errors.log')!r}, 'a')"
    folder, source = sample(
        tmp_path,
        operator("again", f"try: raised_again\n        except Exception: {log}; raise"),
        operator("last", f"try: on_its_way\n        finally: {log}"),
        operator("spare", f"try: import no_such_module\n        except ImportError: {log}"),
        end=REGISTER + f"def unregister():\n    try: in_unregister\n    finally: {log}",
    )
    code, results = check(folder, "--operators")
    assert (code, failed(results)) == (1, ["disable", "operators"])
    assert "in_unregister" in results["disable"]["message"]
    assert lines_of(results["operators"]) == [place_of(source, "raised_again"), place_of(source, "on_its_way")]
    assert lines_of(results["operators"], "warnings") == [place_of(source, "no_such_module")]


@pytest.mark.parametrize("option", ["--operator=sample.never", "--operators"])
def test_operators_that_were_asked_for_and_never_ran_are_no_pass(option, tmp_path):
    folder, _ = sample(tmp_path, operator("never", "undefined", "poll = classmethod(lambda _, context: False)"))
    done = witness("check-addon", folder, option)
    assert (done.returncode, "since its poll held in no scene" in done.stderr) == (2, True)


@pytest.mark.parametrize("blender", ["5.2", pytest.param("executable", marks=pytest.mark.linux("Debian executable"))])
def test_a_set_has_the_same_order_in_every_run(blender, tmp_path):
    folder, _ = sample(tmp_path, end="def register(): raise ValueError(hash('order'))")
    chosen = executable() if blender == "executable" else blender
    assert len({check(folder, "--blender", chosen)[1]["enable"]["message"] for _ in range(2)}) == 1
