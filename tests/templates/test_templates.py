import json
import re
import shlex
import struct

import pytest
import yaml
from support import ROOT, WITNESS, call, commit_all, executable, wheel_python, witness, write_files

from witness.core.paths import product_version

BOTH = ["--blender", "4.5", "--blender", "5.2"]


def test_the_witness_template_passes_and_can_fail(tmp_path):
    assert witness("new", "witness", tmp_path / "3D Ch\u00e9cks").returncode == 0
    made = tmp_path / "3D Ch\u00e9cks" / "my_3d_checks.py"
    assert [witness(command, made, *BOTH).returncode for command in ("run", "falsify")] == [0, 0]


def test_the_addon_template_is_green_on_the_blenders_of_its_settings(tmp_path):
    assert witness("new", "addon", tmp_path / "Ring Tool").returncode == 0
    for command in (["check-addon", "--operators", "--platform", "--strict"], ["run"], ["falsify"]):
        done = witness(*command, cwd=tmp_path / "Ring Tool")
        assert (done.returncode, "Blender 4.5" in done.stdout, "Blender 5.2" in done.stdout) == (0, True, True)
    texts = [path.read_text() for path in (tmp_path / "Ring Tool").rglob("*") if path.is_file()]
    assert not re.search("my.?project", "".join(texts), re.IGNORECASE)


@pytest.mark.parametrize(
    ("options", "action"),
    [
        ("--repository us/my-project --ref 0a1b2c3", "us/my-project@0a1b2c3"),
        ("--repository https://github.com/us/witness.git --ref release/1.0", "us/witness@release/1.0"),
        ("--repository git@github.com:us/wit.ness.git", f"us/wit.ness@v{product_version()}"),
        ("--ref v1", "<owner>/<name>@v1"),
    ],
)
def test_the_addons_workflow_names_witness_itself_and_pins_it(options, action, tmp_path):
    done = witness("new", "addon", tmp_path, *options.split())
    text = (tmp_path / ".github/workflows/witness.yml").read_text()
    assert [step["uses"] for step in yaml.safe_load(text)["jobs"]["check"]["steps"]][1:] == [action]
    assert not re.search(r"\b(vars|secrets)\.", text), "GitHub withholds these from a fork's pull request"
    assert ("replace <owner>/<name>" in done.stdout) == ("--repository" not in options)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["addon", "--repository", "witness"], "takes OWNER/NAME"),
        (["addon", "--repository", "https://example.org/us/witness"], "takes OWNER/NAME"),
        (["addon", "--repository", "us/witness\n"], "takes OWNER/NAME"),
        (["addon", "--ref", "v1 # x"], "takes a tag"),
        (["addon", "--ref", ""], "takes a tag"),
        (["batch", "--ref", "v1"], "go with `new addon`"),
    ],
)
def test_an_address_that_would_break_the_workflow_is_refused(words, complaint, tmp_path):
    done = witness("new", *words, tmp_path)
    assert (done.returncode, complaint in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_the_batch_template_applies_modifiers_and_has_clear_exit_codes(tmp_path):
    witness("new", "batch", tmp_path)
    make = """
import bpy, os
bpy.data.objects["Cube"].modifiers.new("Array", "ARRAY").count = 3
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("a scene.blend"))
os._exit(0)
"""
    call([wheel_python("4.2"), "-c", make], cwd=tmp_path)
    for version in ("4.5", "5.2"):
        done = witness(
            "try", "export_gltf.py", "--blender", version, "--", "a scene.blend", "--out", version, cwd=tmp_path
        )
        assert done.returncode == 0, done.stdout
        data = (tmp_path / version / "a scene.glb").read_bytes()
        document = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
        assert document["accessors"][document["meshes"][0]["primitives"][0]["indices"]]["count"] == 3 * 12 * 3

    def blender(*words):
        command = [executable(), "--background", "--factory-startup", "--python", "export_gltf.py", "--", *words]
        return call(command, cwd=tmp_path).returncode

    write_files(tmp_path, {"broken.blend": "not a blend file"})
    assert blender("broken.blend", "a scene.blend", "--out", "mixed") == 1
    assert (tmp_path / "mixed/a scene.glb").exists()
    assert blender("a scene.blend", "--out", "mixed", "--overwrite") == 0
    assert blender("missing.blend", "--out", "mixed") == 2


@pytest.mark.parametrize(("kind", "taken"), [("addon", "panels.py"), ("batch", "export_gltf.py")])
def test_nothing_is_ever_overwritten(kind, taken, tmp_path):
    write_files(tmp_path, {taken: "mine"})
    done = witness("new", kind, tmp_path)
    assert (done.returncode, "exists" in done.stderr) == (2, True)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(taken, "mine")]


def test_the_tutorial_ends_in_a_green_matrix(tmp_path):
    """Each block is a file (its first line names it) or commands; `# exit N` says that one is meant to fail."""
    witness("new", "addon", tmp_path / "made", "--name", "ring_tool")
    folder = tmp_path / "ring_tool"
    write_files(folder, {path.name: path.read_text() for path in (tmp_path / "made").glob("[_bop]*.*")})
    commit_all(folder)
    commands = 0
    for language, text in re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/your-addon.md").read_text(), re.DOTALL):
        if language in ("python", "toml", "yaml"):
            write_files(folder, {text.splitlines()[0].removeprefix("# "): text})
        for line in text.splitlines() if language == "sh" else ():
            program, *words = shlex.split(line, comments=True)
            if program == "witness":
                done = call([*WITNESS, *words], cwd=folder)
                assert done.returncode == int((re.findall(r"# exit (\d+)", line) or [0])[0]), line + done.stdout
                commands += 1
    assert commands >= 6
    assert (folder / "matrix.html").read_text().count("make-ring") >= 1
