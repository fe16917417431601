"""`witness port` on files as people have them."""

import json
import os
import re
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import (
    DEFAULT_VERSION,
    NEWEST_VERSION,
    RECENT_LTS_VERSIONS,
    call,
    needs_git,
    wait_until,
    witness,
    witness_json,
    write_files,
)

ENGINE = 'import bpy\nbpy.context.scene.render.engine = "BLENDER_EEVEE_NEXT"\n'
HOPELESS = "import bpy\nbpy.context.object.face_maps.new()\n"
ADDON = {
    "tool/__init__.py": """\
        # SPDX-License-Identifier: MIT
        bl_info = {"name": "Tool", "author": 'A "B"', "version": (1, 2), "blender": (4, 2, 0), "category": "Animation",
                   "description": "Counts the curves of an action, and says so in a sentence that goes on and on."}
        import bpy
        from .parts import counting

        def register():
            print(bl_info["name"])
            bpy.utils.register_class(counting.Count)

        def unregister():
            bpy.utils.unregister_class(counting.Count)
    """,
    "tool/parts/__init__.py": "",
    "tool/parts/counting.py": """\
        import bpy

        class Count(bpy.types.Operator):
            bl_idname, bl_label = "object.count_curves", "Count"

            def execute(self, context):
                context.scene["curves"] = len(bpy.data.actions.new("New").fcurves)
                return {"FINISHED"}
    """,
}


@pytest.fixture
def port(tmp_path_factory, tmp_path):
    """Its copies of the originals go to a cache of the test's own, unless it needs Blenders."""
    cache = tmp_path_factory.mktemp("cache")

    def run(*arguments):
        own = {} if "--verify" in arguments else {"WITNESS_CACHE": cache}
        return witness("port", *arguments, cwd=tmp_path, **own)

    return run


def tracked(folder):
    for command in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=A", "-c", "user.email=a@example.invalid", "commit", "-m", "A"],
    ):
        assert call(["git", *command], cwd=folder).returncode == 0
    return folder


def contents(folder):
    files = (each for each in folder.rglob("*") if each.is_file() and not {".git", "__pycache__"} & set(each.parts))
    return {each.relative_to(folder).as_posix(): each.read_bytes() for each in files}


def test_an_addon_gets_one_module_with_only_what_it_uses_and_a_second_run_changes_nothing(port, tmp_path):
    before = contents(write_files(tmp_path, ADDON | {"tool/tests/test_it.py": ENGINE}))
    done = port("tool")
    after = contents(tmp_path)
    assert done.returncode == 0 and "Mended 2 errors" in done.stdout
    assert after.keys() - before.keys() == {"tool/blender_compat.py"}
    assert re.findall(rb"(?m)^def (\w+)", after["tool/blender_compat.py"]) == [
        b"_first_slot",
        b"_first_channelbag",
        b"each_fcurve",
    ]
    assert b"import bpy\nfrom ..blender_compat import each_fcurve\n" in after["tool/parts/counting.py"]
    assert b"def eevee_id" in after["tool/tests/test_it.py"]  # A test is not run as a part of the package.
    assert (port("tool").returncode, contents(tmp_path)) == (0, after)


def test_a_wider_target_adds_helpers_and_leaves_an_edited_one(port, tmp_path):
    write_files(tmp_path, ADDON | {"tool/blender_compat.py": "MINE = 1\n"})
    with (tmp_path / "tool/parts/counting.py").open("a") as file:
        file.write('def fast(context):\n    context.object.modifiers["Nodes"]["Socket_2"] = 1\n')
    assert port("tool", "--target", "4.2-5.0").returncode == 0
    module = tmp_path / "tool/blender_compat_2.py"
    module.write_text(edited := module.read_text().replace("return None", "return None  # Ours."))
    assert port("tool", "--target", f"4.2-{NEWEST_VERSION}").returncode == 0
    text = module.read_text()
    assert (
        edited.partition("def ")[2] in text and text.count("def each_fcurve") == text.count("def modifier_inputs") == 1
    )
    assert "blender_compat_2 import each_fcurve, modifier_inputs\n" in (tmp_path / "tool/parts/counting.py").read_text()
    assert (tmp_path / "tool/blender_compat.py").read_text() == "MINE = 1\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("encoding", "first"), [("utf-8-sig", "# Café"), ("latin-1", "# coding: latin-1")])
def test_every_other_byte_stays(newline, encoding, first, port, tmp_path):
    start = f"{first}\nimport bpy\n\x0c\ndef f(scene):  \n\tname = 'é';  "
    given, wanted = (
        (start + each).replace("\n", newline).encode(encoding)
        for each in (
            "scene.eevee.use_gtao = True # é",
            "\n\tif bpy.app.version < (5, 0):\n\t\tscene.eevee.use_gtao = True # é",
        )
    )
    write_files(tmp_path, {"a b.py": given})
    (tmp_path / "a b.py").chmod(0o755)
    assert port("a b.py").returncode == 0
    assert (tmp_path / "a b.py").read_bytes() == wanted.replace(b";  ", b"")
    assert os.access(tmp_path / "a b.py", os.X_OK)


def test_the_test_for_a_reload_is_not_upset(port, tmp_path):
    start = 'bl_info = {}\nif "bpy" in locals():\n    reload(other)\nelse:\n    from . import other\n'
    code = "from bpy import context\ncontext.scene.eevee.use_gtao = True\n"
    write_files(tmp_path, {"tool/__init__.py": start + code, "tool/other.py": ""})
    port("tool")
    assert (tmp_path / "tool/__init__.py").read_text().startswith(f"{start}import bpy\n")


@needs_git
def test_diff_writes_nothing_and_its_patch_gives_the_same_files(port, tmp_path, tmp_path_factory):
    files = ADDON | {"lone script.py": ENGINE.rstrip()}
    before = contents(write_files(tmp_path, files))
    twin = write_files(tmp_path_factory.mktemp("twin"), files)
    done = port(".", "--diff")
    assert (done.returncode, contents(tmp_path)) == (0, before) and "Would mend 2 errors" in done.stderr
    assert call(["git", "apply"], cwd=twin, input=done.stdout).returncode == 0
    port(".")
    assert contents(twin) == contents(tmp_path)


@needs_git
@pytest.mark.parametrize("command", [["port"], ["lint", "--fix"]])
def test_what_git_could_not_give_back_is_kept(command, tmp_path):
    code, folder = "import bpy\nbpy.data.lamps\n", tmp_path / "work"
    first = dict.fromkeys(["committed.py", "edited.py", "staged.py", "overlooked.py", "old/namesake.py"], code)
    tracked(write_files(folder, first | {".gitignore": "ignored.py\n"}))
    loose = {f"{name}.py": f"{code}# {name}\n".encode() for name in ("edited", "staged", "overlooked", "ignored")}
    write_files(folder, loose := loose | {"namesake.py": code.encode()})
    call(["git", "add", "staged.py"], cwd=folder)
    call(["git", "update-index", "--assume-unchanged", "overlooked.py"], cwd=folder)
    done = witness(*command, folder, WITNESS_CACHE=tmp_path / "cache")
    assert contents(Path(re.search("kept in (.*)", done.stdout + done.stderr)[1])) == loose
    assert not any(b"lamps" in each for each in contents(folder).values())


def test_a_helper_module_that_was_lost_is_written_again(port, tmp_path):
    write_files(tmp_path, ADDON)
    port("tool")
    ported = contents(tmp_path)
    (tmp_path / "tool/blender_compat.py").unlink()
    assert (port("tool").returncode, contents(tmp_path)) == (0, ported)


def test_what_is_left_is_listed_with_an_example_at_its_new_line(port, tmp_path):
    write_files(tmp_path, {"a.py": ENGINE + HOPELESS, "broken.py": "def ("})
    assert "`witness port` can mend 1 of the errors" in witness("lint", "a.py", cwd=tmp_path).stdout
    assert port("a.py", "--diff", "--json", "diff.json").returncode == 1
    assert [each["line"] for each in json.loads((tmp_path / "diff.json").read_text())["findings"]] == [4]
    done = port(".", "--json", "report.json")
    assert done.returncode == 1 and 'For example:\n      mesh.attributes.new("Top"' in done.stdout
    report = json.loads((tmp_path / "report.json").read_text())
    assert [(each["line"], each["rule"]) for each in report["mended"]] == [(2, "enum-item")]
    left, unparsed = report["findings"]
    assert "face_maps" in (tmp_path / "a.py").read_text().splitlines()[left["line"] - 1]
    assert (report["schema"], unparsed["rule"]) == (1, "syntax")


def test_an_ignored_line_is_left(port, tmp_path):
    write_files(tmp_path, {"a.py": (code := f"{ENGINE.rstrip()}  # witness: ignore[enum-item]\n")})
    assert (port("a.py").returncode, (tmp_path / "a.py").read_text()) == (0, code)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "name a script"),
        (["absent.py"], "no such file"),
        (["empty"], "no Python file"),
        (["a.py", "--target", "3.6"], "no known Blender"),
        (["a.py", "--diff", "--brief", "-"], "--brief needs a file"),
        (["a.py", "--diff", "--json"], "needs a file"),
        (["a.py", "--blender", "5.2"], "is for --verify"),
        (["a.py", "--use", "a.py"], "is for --verify"),
        (["a.py", "--extension"], "is not an add-on"),
        (["a.py", "--json", "a.py"], "will not write"),
    ],
)
def test_bad_usage_changes_nothing(arguments, said, port, tmp_path):
    before = contents(write_files(tmp_path, {"a.py": ENGINE, "empty/note.txt": ""}))
    done = port(*arguments)
    assert (done.returncode, contents(tmp_path)) == (2, before) and said in done.stderr


BLENDERS = ["--blender", RECENT_LTS_VERSIONS[0], "--blender", DEFAULT_VERSION]


@needs_git
def test_verify_keeps_a_port_that_made_things_better(port, tmp_path):
    tracked(write_files(tmp_path, ADDON))
    done = port("tool", "--verify", *BLENDERS)
    assert done.returncode == 0 and (tmp_path / "tool/blender_compat.py").exists(), done.stdout
    assert re.search(r"the original on 4.5.\d+ in \d+ cases; \d+ of \d+ statements ran", done.stdout)
    assert "Verified" not in done.stdout


def test_verify_fails_on_a_mistake_that_the_port_leaves_as_it_was(port, tmp_path):
    files = ADDON | {
        "tool/parts/counting.py": ADDON["tool/parts/counting.py"].replace("return {", "return unknown and {")
    }
    write_files(tmp_path, files)
    done = port("tool", "--verify", *BLENDERS[:2])
    assert (done.returncode, "Raises, as the original does" in done.stdout) == (1, True), done.stdout
    assert (tmp_path / "tool/blender_compat.py").exists()


def test_verify_runs_though_nothing_was_rewritten_and_fails_on_what_raises_on_the_new_blender(port, tmp_path):
    write_files(tmp_path, {"a.py": "import bpy\nprint({4: 'old'}[int(bpy.app.version_string[0])])\n"})
    done = port("a.py", "--verify", *BLENDERS)
    assert done.returncode == 1 and re.search(r"a.py:2: a.py: on 5.\S+ it raises KeyError", done.stdout), done.stdout


@needs_git
def test_verify_writes_nothing_that_made_things_worse(port, tmp_path):
    check = 'assert "each_" + "fcurve" not in globals()\n                return'
    files = ADDON | {"tool/parts/counting.py": ADDON["tool/parts/counting.py"].replace("return", check)}
    before = contents(tracked(write_files(tmp_path, files)))
    done = port("tool", "--verify", *BLENDERS[:2])
    assert (done.returncode, contents(tmp_path)) == (1, before)
    assert re.search(r"dropped: .*counting.py:\d+.* object.count_curves, .* now it raises AssertionError", done.stdout)
    assert not re.search(r"witness-\w+.tool", done.stdout)


def test_verify_runs_a_copy_and_an_edit_made_meanwhile_stays(tmp_path):
    file = write_files(tmp_path, ADDON) / "tool/parts/counting.py"
    before, scratch = contents(tmp_path / "tool"), tmp_path / "scratch"
    scratch.mkdir()
    with ThreadPoolExecutor() as threads:
        running = threads.submit(witness, "port", tmp_path / "tool", "--verify", *BLENDERS[:2], TMPDIR=scratch)
        wait_until(lambda: any(scratch.glob("*/tool/blender_compat.py")))
        file.write_bytes(edited := file.read_bytes() + b"# Meanwhile.\n")
    assert running.result().returncode == 2 and "counting.py has changed" in running.result().stderr
    assert contents(tmp_path / "tool") == before | {"parts/counting.py": edited}


def test_a_legacy_addon_becomes_an_extension_that_blender_enables(port, tmp_path):
    settings = """\
        import bpy
        import shared, os
        from tool.shared import SIZE

        class Settings(bpy.types.AddonPreferences):
            bl_idname = "tool"
    """
    first = ADDON["tool/__init__.py"].replace(
        "from .parts import counting", "from tool.parts import counting, settings"
    )
    files = {"tool/__init__.py": first, "tool/parts/settings.py": settings, "tool/shared.py": "SIZE = 1\n"}
    write_files(tmp_path, ADDON | files)
    assert port("tool", "--extension").returncode == 0
    manifest = tomllib.loads((tmp_path / "tool/blender_manifest.toml").read_text())
    assert [manifest[key] for key in ("id", "version", "maintainer", "license")] == [
        "tool",
        "1.2.0",
        'A "B"',
        ["SPDX:MIT"],
    ]
    text = (tmp_path / "tool/parts/settings.py").read_text()
    assert "from .. import shared\nimport os\nfrom ..shared import SIZE\n" in text and "= base_package" in text
    code, report = witness_json("check-addon", tmp_path / "tool", "--operators", "--blender", DEFAULT_VERSION)
    assert code == 0, report
    after = contents(tmp_path)
    assert (port("tool", "--extension").returncode, contents(tmp_path)) == (0, after)


def test_a_single_file_gets_a_folder_and_stays(port, tmp_path):
    code = f'bl_info = {{"name": "Solo"}}\n{ENGINE}'
    write_files(tmp_path, {"my-solo.py": code})
    assert port("my-solo.py", "--extension").returncode == 0
    after = contents(tmp_path)
    assert after.pop("my-solo.py") == code.encode()
    assert sorted(after) == [
        f"my-solo/{each}" for each in ("__init__.py", "blender_compat.py", "blender_manifest.toml")
    ]
    assert b'id = "my_solo"' in after["my-solo/blender_manifest.toml"]
    assert "which exists" in port("my-solo.py", "--extension").stderr
