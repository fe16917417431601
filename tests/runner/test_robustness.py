"""Nothing is lost and nothing hangs, whatever a witness or a person does."""

import json
import os
import signal
import subprocess

import pytest
from support import (
    WITNESS,
    environment,
    executable,
    processes_mentioning,
    results_by_name,
    wait_until,
    witness,
    witness_json,
    write_files,
)

BASE = """
import ctypes, os, pathlib, subprocess, sys, time
import bpy
from witness import Gate, Witness

class Base(Witness, abstract=True):
    gate = Gate("It holds", equals=True)
    def measure(self):
        yield self.gate.of(self.act() is not False)
"""


def witnesses(**bodies):
    return BASE + "".join(
        f'\nclass {name}(Base):\n    "A claim."\n    def act(self):\n'
        + "".join(f"        {line}\n" for line in body.splitlines())
        for name, body in bodies.items()
    )


@pytest.mark.parametrize("blender", ["5.2", pytest.param("executable", marks=pytest.mark.linux("Debian executable"))])
def test_each_misbehaviour_gets_its_status_and_the_rest_still_run(blender, tmp_path):
    source = witnesses(
        Raises="1 / 0",
        Segfaults="import faulthandler; faulthandler._read_null()",
        Loops="while True: pass",
        Exits="sys.exit(0)",
        Vanishes="os._exit(0)",
        Floods="for _ in range(3000): print('x' * 10_000)\nreturn False",
        Reads="return sys.stdin.read() == ''",
        ClosesOutput="sys.stdout.close()",
        Last="print('still here')",
    )
    write_files(tmp_path, {"unruly.py": source})
    (tmp_path / "tmp").mkdir()
    chosen = executable() if blender == "executable" else blender
    options = ["--blender", chosen, "--timeout", "12", "--jobs", "1"]
    code, report = witness_json("run", tmp_path / "unruly.py", *options, TMPDIR=tmp_path / "tmp")
    results = results_by_name(report)
    assert {name: result["status"] for name, result in results.items()} == {
        "raises": "error",
        "segfaults": "crash",
        "loops": "timeout",
        "exits": "error",
        "vanishes": "crash",
        "floods": "fail",
        "reads": "pass",
        "closes-output": "pass",
        "last": "pass",
    }
    assert code == 1
    assert "unruly.py" in results["loops"]["log"], "a timeout says where it was stuck"
    assert len(results["floods"]["log"]) < 40_000
    assert (list((tmp_path / "tmp").iterdir()), processes_mentioning(tmp_path)) == ([], [])


def test_what_one_witness_leaves_the_next_never_sees(tmp_path):
    source = witnesses(
        Litters="""
bpy.data.meshes.new("Litter")
bpy.app.handlers.frame_change_post.append(bpy.app.handlers.persistent(lambda *_: None))
sys.litter_timer = lambda: 1.0
bpy.app.timers.register(sys.litter_timer, persistent=True)
bpy.types.Scene.litter = bpy.props.IntProperty()
panel = dict(bl_label="x", bl_space_type="VIEW_3D", bl_region_type="UI", draw=lambda self, context: None)
bpy.utils.register_class(type("LITTER_PT_it", (bpy.types.Panel,), panel))
bpy.app.driver_namespace["litter"] = 1
bpy.context.preferences.edit.undo_steps = 7
os.environ["LITTER"] = "1"
""",
        Looks="""
assert not bpy.data.meshes and not bpy.app.handlers.frame_change_post
assert not bpy.app.timers.is_registered(sys.litter_timer), "the same worker, or the timer would be unknown"
assert not hasattr(bpy.context.scene, "litter") and not hasattr(bpy.types, "LITTER_PT_it")
assert "litter" not in bpy.app.driver_namespace and "LITTER" not in os.environ
assert bpy.context.preferences.edit.undo_steps != 7
""",
    )
    write_files(tmp_path, {"pair.py": source})
    code, report = witness_json("run", tmp_path, "--jobs", "1", "--blender", "4.5", "--blender", "5.2")
    assert code == 0, report


@pytest.mark.parametrize(
    "how", ["SIGKILL", *(pytest.param(name, marks=pytest.mark.posix(name)) for name in ("SIGINT", "SIGTERM"))]
)
def test_ending_a_run_leaves_no_process_and_no_folder(how, tmp_path):
    temporary, flag = tmp_path / "tmp", tmp_path / "stuck"
    temporary.mkdir()
    stuck = f"""
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)", {str(temporary)!r}])
pathlib.Path({str(flag)!r}).touch()
ctypes.PyDLL("kernel32").Sleep(600_000) if os.name == "nt" else ctypes.PyDLL(None).sleep(600)
"""
    write_files(tmp_path, {"slow.py": witnesses(Quick="pass", Stuck=stuck, Never="pass")})
    command = [*WITNESS, "run", "slow.py", "--jobs", "1", "--json", "report.json"]
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment(TMPDIR=temporary), stdout=subprocess.PIPE, start_new_session=True
    ) as run:
        wait_until(flag.exists)
        # The whole group, as a terminal does it.
        run.kill() if os.name == "nt" else os.killpg(run.pid, signal.Signals[how])
        run.communicate()
    wait_until(lambda: not processes_mentioning(temporary) and not list(temporary.iterdir()), 60)
    if how != "SIGKILL":
        report = json.loads((tmp_path / "report.json").read_text())
        assert (run.returncode, report["interrupted"], list(results_by_name(report))) == (
            128 + signal.Signals[how],
            True,
            ["quick"],
        )


NOTES_ITS_PROCESS = """
import os

import bpy

from witness import Falsifier, Gate, Param, Witness
from witness.idioms.sequencer_strips import strips_of


class Edit(Witness):
    '''A strip is added.'''

    channel = Param(2, min=1, max=3, help="Its channel")
    added = Gate("There is one strip", equals=1)
    add_none = Falsifier("Add none", trips=added)

    def stage(self):
        if not self.add_none:
            strips_of(bpy.context.scene).{strip}

    def measure(self, _):
        with open({log!r}, "a") as log:
            print(os.getpid(), file=log)
        yield self.added.of(len(strips_of(bpy.context.scene)))
"""


@pytest.mark.parametrize(
    ("strip", "workers"),
    [("new_scene('S', bpy.data.scenes.new('Other'), self.channel, 1)", 2), ("new_meta('M', self.channel, 1)", 1)],
)
def test_a_worker_is_replaced_after_a_scene_strip_and_not_after_another(tmp_path, strip, workers):
    log = tmp_path / "processes.txt"
    (tmp_path / "edit.py").write_text(NOTES_ITS_PROCESS.format(strip=strip, log=str(log)))
    done = witness("run", tmp_path / "edit.py", "--extremes", "--jobs", "1", "--blender", "5.2")
    assert done.returncode == 0, done.stdout + done.stderr
    assert len(set(log.read_text().split()[-2:])) == workers
