"""scripts/primer.py, in a repository of its own that holds a copy of the source."""

import shutil
import sys

import pytest
from support import DEFAULT_VERSION, ROOT, call, needs_git, wheel_python, write_files

pytestmark = needs_git

ADDON = """
    import bpy

    bl_info = {"name": "Tally", "blender": (4, 2, 0)}

    def tree():
        return bpy.context.scene.node_tree.nodes.active

    def register():
        pass

    def unregister():
        pass
"""


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "checkout"
    unwanted = shutil.ignore_patterns(".*", "__pycache__", "build", "tests", "docs", "witnesses", "modeling")
    shutil.copytree(ROOT, folder, ignore=unwanted)
    for words in (["init"], ["add", "."], ["-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-m", "A"]):
        assert call(["git", *words], cwd=folder).returncode == 0
    write_files(tmp_path / "addons", {"tally/__init__.py": ADDON, "tally/witness.toml": '[lint]\nselect = ["bl-info"]'})
    return folder


def primer(checkout, *commands):
    options = ["--addons", checkout.parent / "addons", "--blender", wheel_python(DEFAULT_VERSION)]
    options += [f"--command={each}" for each in commands]
    done = call([sys.executable, checkout / "scripts/primer.py", "HEAD", *options], WITNESS_CACHE=checkout.parent / "c")
    return done.returncode, done.stdout + done.stderr


def reword(checkout, old, new):
    files = [file for file in checkout.rglob("*.py") if old.encode() in file.read_bytes()]
    assert files
    for file in files:
        file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))


def test_it_shows_the_findings_hunks_and_results_that_came_and_went(checkout):
    assert primer(checkout) == (0, "From HEAD to the working tree: 3 same\n")
    reword(checkout, "has bl_info and no manifest", "lacks a manifest")
    reword(checkout, "blender_compat", "portable")
    code, said = primer(checkout)
    assert code == 1, said
    lint, port, check = (part.splitlines() for part in said.split("tally, ")[1:])
    for lines in (lint, port, check):
        assert [line[0] for line in lines if "has bl_info and no manifest" in line] == ["-"]
        assert [line[0] for line in lines if "lacks a manifest" in line] == ["+"]
    assert {"- b/tally/blender_compat.py", "+ b/tally/portable.py", "+ b/tally/__init__.py"} <= set(port)
    assert any(line.startswith("    +") and "portable" in line for line in port)
    assert {path.name for path in checkout.parent.glob("addons/tally/*")} == {"__init__.py", "witness.toml"}


def test_a_side_that_crashed_or_checked_nothing_is_no_empty_diff(checkout):
    (checkout / "cli/main.py").write_text("raise RuntimeError('half an edit')")
    code, said = primer(checkout, "lint")
    assert (code, "no result from the working tree" in said, "half an edit" in said) == (2, True, True), said
    write_files(checkout.parent / "addons/tally", {"witness.toml": '[lint]\nexclude = ["*.py"]'})
    code, said = primer(checkout, "lint")
    assert (code, "no result from HEAD" in said) == (2, True), said
