"""`port --brief`, and the steps that lead an assistant to it."""

import re
from pathlib import Path

import pytest
from addon_support import REGISTER, addon, operator
from support import call, needs_git, witness, words_of

from witness.api_record.masks import EVERY, mask_of
from witness.guides import formats, porting

CODE = "import bpy\n" + operator("a", 'len(bpy.data.actions.new("A").fcurves)')
CODE += "".join(operator(name, "context.object.face_maps.new()") for name in "bc") + REGISTER


def brief_of(folder, *options):
    file = folder.parent / "brief.md"
    done = witness("port", folder, "--target", "4.5-5.2", "--brief", file, *options, WITNESS_CACHE=folder.parent / "c")
    assert done.returncode == 1, done.stdout + done.stderr
    text = file.read_text("utf-8")
    return text, words_of(re.search(r"```(?:sh|powershell)\n(witness compare .*)", text)[1])


def test_each_cause_comes_once_with_its_lines_as_they_are_after_the_port(tmp_path):
    text, _ = brief_of(folder := addon(tmp_path, CODE))
    lines = (folder / "__init__.py").read_text().split("\n")
    listed = re.findall(r"- `__init__.py:(\d+)`: `(.*face_maps.*)`", text)
    assert [lines[int(number) - 1].strip() for number, _ in listed] == [code for _, code in listed] and len(listed) == 2
    assert text.count("### 1. Object.face_maps") == 1 and "### 2." not in text


def test_outside_git_the_command_names_a_whole_copy_of_the_original(tmp_path):
    _, command = brief_of(folder := addon(tmp_path, CODE), "--effort", "0", "--use", tmp_path / "use.py")
    kept = Path(command[4])
    assert command[:4] == ["witness", "compare", str(folder.resolve()), "--against"]
    assert command[5:] == ["--blender", "4.5", "--blender", "5.2", "--use", str(tmp_path / "use.py"), "--effort", "0"]
    assert (kept / "__init__.py").read_text() == CODE != (folder / "__init__.py").read_text()
    assert (kept / "blender_manifest.toml").exists()


@needs_git
def test_the_command_names_the_commit_only_if_that_has_every_file(tmp_path):
    folder = addon(tmp_path, CODE)
    for words in (["init"], ["add", "."], ["-c", "user.name=A", "-c", "user.email=a@example.org", "commit", "-m", "A"]):
        assert call(["git", *words], folder).returncode == 0
    text, command = brief_of(folder, "--diff")
    assert command[3] == "--since" and call(["git", "rev-parse", "HEAD"], folder).stdout.startswith(command[4])
    assert "Apply the patch first" in text and (folder / "__init__.py").read_text() == CODE
    (folder / "data.txt").write_text("Untracked")
    assert brief_of(folder)[1][3] == "--against"


@pytest.mark.parametrize("options", [["--brief", "x.py"], ["--brief", ""], ["--effort", "0"]])
def test_bad_usage_writes_nothing(options, tmp_path):
    folder = addon(tmp_path, CODE)
    assert witness("port", folder, *options).returncode == 2 and (folder / "__init__.py").read_text() == CODE


def test_the_skill_has_the_steps_with_the_ends_of_the_target():
    text = porting.steps(mask_of("4.2-5.0"))[1]
    assert "--target 4.2-5.0 --verify --blender 4.2 --blender 5.0" in text and "{" not in text
    assert formats.skills(EVERY)["blender-port-addon/SKILL.md"].endswith(porting.steps()[1])
