import hashlib
import os
import shlex
import signal
import subprocess
import zipfile

import pytest
from support import (
    CRASH,
    WITNESS,
    call,
    environment,
    results_by_name,
    wait_until,
    wheel_python,
    witness,
    witness_json,
    write_files,
)


def own(name, value="1", top=""):
    return f"""import bpy
from witness import Gate, Witness
{top}
class {name}(Witness):
    "A claim."
    gate = Gate("It holds", equals=1)
    def measure(self):
        yield self.gate.of({value})
"""


def contents(folder):
    return {path: hashlib.sha256(path.read_bytes()).digest() for path in folder.rglob("*") if path.is_file()}


def test_a_file_that_does_not_load_is_an_error_at_its_line_and_the_rest_run(tmp_path):
    files = {
        "a_good.py": own("Good", "helper.ONE", "import helper\nfrom witness import idioms, measure, render_probe"),
        "b_syntax.py": own("Syntax", "1 +"),
        "c_import.py": own("Imports", top="import no_such_module"),
        "d_twin.py": own("Good"),
        "e_crash.py": own("Crash", top=CRASH),
        "f_windows.py": ("\ufeff" + own("Windows")).replace("\n", "\r\n").encode(),
        "helper.py": "ONE = 1",
    }
    before = contents(write_files(tmp_path, files))
    code, report = witness_json("run", tmp_path)
    results = results_by_name(report)
    assert code == 1
    assert (results["good"]["status"], results["windows"]["status"]) == ("pass", "pass")
    assert "b_syntax.py:8: SyntaxError" in results["b-syntax"]["message"]
    assert "c_import.py:3: ModuleNotFoundError" in results["c-import"]["message"]
    assert "d_twin.py:4: the name good is already used at" in results["d-twin"]["message"]
    assert "e_crash.py:1: while it was imported" in results["e-crash"]["message"]
    assert contents(tmp_path) == before


ADDON = """
import bpy
def register():
    bpy.types.Scene.answer = bpy.props.IntProperty(default=1)
def unregister():
    del bpy.types.Scene.answer
def explode():
    raise KeyError("from the add-on")
"""
MANIFEST = """
schema_version = "1.0.0"
id = "sample"
version = "1.0.0"
name = "Sample"
tagline = "A sample"
maintainer = "Tests"
type = "add-on"
blender_version_min = "4.5.0"
license = ["SPDX:GPL-3.0-or-later"]
"""
LEGACY = 'bl_info = {"name": "Sample", "blender": (4, 5, 0)}\n' + ADDON


@pytest.mark.parametrize(
    ("files", "given"),
    [
        ({"sample/blender_manifest.toml": MANIFEST, "sample/__init__.py": ADDON}, "sample"),
        ({"sample/blender_manifest.toml": MANIFEST, "sample/__init__.py": ADDON}, "sample.zip"),
        ({"sample/__init__.py": LEGACY}, "sample"),
        ({"sample/__init__.py": LEGACY}, "sample.zip"),
        ({"sample.py": LEGACY}, "sample.py"),
    ],
    ids=["extension", "extension-zip", "legacy", "legacy-zip", "legacy-file"],
)
def test_the_addon_is_enabled_in_a_throw_away_profile(files, given, tmp_path):
    uses = own("First", "bpy.context.scene.answer") + own("Second", "bpy.context.scene.answer")
    write_files(tmp_path, {**files, "checks/uses.py": uses, "profile/keep": ""})
    with zipfile.ZipFile(tmp_path / "sample.zip", "w") as archive:
        for name in files:
            archive.write(tmp_path / name, name)
    before = contents(tmp_path)
    arguments = ["run", "checks/", "--addon", given, "--jobs", "1"]
    code, report = witness_json(*arguments, cwd=tmp_path, BLENDER_USER_RESOURCES=tmp_path / "profile")
    assert (code, len(results_by_name(report))) == (0, 2), report
    assert contents(tmp_path) == before


def test_faults_of_the_addon_point_at_its_own_files(tmp_path):
    files = {
        "sample/blender_manifest.toml": MANIFEST,
        "sample/__init__.py": ADDON,
        "calls.py": own("Calls", "__import__('sys').modules['bl_ext.user_default.sample'].explode()"),
    }
    write_files(tmp_path, files)
    _, report = witness_json(
        "run", "calls.py", "--addon", "sample", "--blender", "4.5", "--blender", "4.2", cwd=tmp_path
    )
    assert f'{tmp_path / "sample" / "__init__.py"}", line 8' in results_by_name(report)["calls"]["traceback"]
    skipped = results_by_name(report, 1)["calls"]
    assert (skipped["status"], skipped["message"]) == ("skip", "the add-on needs Blender 4.5.0 or newer")

    write_files(tmp_path, {"sample/__init__.py": ADDON.replace("IntProperty", "NoSuchProperty")})
    code, report = witness_json("run", "calls.py", "--addon", "sample", cwd=tmp_path)
    assert code == 1
    assert f"{tmp_path / 'sample/__init__.py'}:4: AttributeError" in results_by_name(report)["calls"]["message"]


def test_a_blend_file_opens_with_scripts_off_and_is_never_saved_over(tmp_path):
    make = f"""
import bpy, os
script = bpy.data.texts.new("on_open.py")
script.write("open({str(tmp_path / "ran")!r}, 'w')")
script.use_module = True
bpy.data.objects["Cube"].name = "Rig"
bpy.ops.wm.save_as_mainfile(filepath={str(tmp_path / "rig.blend")!r})
os._exit(0)
"""
    assert call([wheel_python("4.5"), "-c", make]).returncode == 0
    source = own("Opens", "len(bpy.ops.wm.save_mainfile()) * ('Rig' in bpy.data.objects)")
    before = contents(write_files(tmp_path, {"opens.py": source + '    blend_file = "rig.blend"\n'}))
    assert witness("run", tmp_path / "opens.py").returncode == 0
    assert contents(tmp_path) == before


def test_watch_reruns_what_changed(tmp_path):
    folder = write_files(
        tmp_path / "checks",
        {"one.py": own("One"), "two.py": own("Two", "helper.ONE", "import helper"), "helper.py": "ONE = 1"},
    )
    log = tmp_path / "log"

    def round_after(number):
        wait_until(lambda: log.read_text().count("Watching") >= number)
        return log.read_text().split("Watching")[number - 1]

    command = [*WITNESS, "run", folder, "--watch", "--jobs", "1", "--json", folder / "report.json"]
    with open(log, "w") as out, subprocess.Popen(command, env=environment(), stdout=out, stderr=out) as run:
        try:
            assert "2 passed" in round_after(1)
            write_files(folder, {"one.py": own("One", "2")})
            assert "\n1 failed on" in round_after(2)
            write_files(folder, {"helper.py": "ONE = 3"})
            assert "\n2 failed on" in round_after(3)
        finally:
            run.kill() if os.name == "nt" else run.send_signal(signal.SIGINT)
    assert os.name == "nt" or run.returncode == 130


def test_a_subclass_in_another_file_and_a_hidden_class_are_found(tmp_path):
    files = {
        "_base.py": own("Base", "self.value").replace("(Witness)", "(Witness, abstract=True)"),
        "_middle.py": "import _base\nclass Middle(_base.Base, abstract=True): value = 2",
        "child.py": "from ._middle import Middle as Parent\nclass Child(Parent): 'A claim.'",
        "helper.py": "from _middle import Middle\nclass Plain(dict): ...\nraise SystemExit('not to be run')",
        "twice.py": own("Twice", "2") + own("Twice"),
    }
    code, report = witness_json("run", write_files(tmp_path, files), "--jobs", "1")
    results = results_by_name(report)
    assert code == 3
    assert {name: each["status"] for name, each in results.items()} == {
        "child": "fail",
        "twice": "fail",
        "twice-2": "error",
    }
    assert f"already used at {tmp_path / 'twice.py'}:4" in results["twice-2"]["message"]


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no colon in a name")
def test_the_repeat_line_works_in_a_folder_with_two_colons(tmp_path):
    write_files(tmp_path, {"a::b/bad.py": own("Bad", "2")})
    command = results_by_name(witness_json("run", "a::b", cwd=tmp_path)[1])["bad"]["command"]
    assert call(shlex.split(command), cwd=tmp_path).returncode == 3
