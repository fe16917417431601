"""`witness check-installed`, on a profile of add-ons whose fate real Blenders confirm."""

import json
import os
import zipfile

import pytest
from lint_support import MANIFEST
from support import (
    NEWEST_VERSION,
    call,
    executable_or_wheel,
    results_by_name,
    wheel_python,
    witness,
    witness_json,
    write_files,
)

from witness.addons.installed import ported_copy
from witness.addons.installed.listing import Installed
from witness.addons.installed.reading import read
from witness.addons.installed.verdict import UpgradeVerdict
from witness.addons.wheel_coverage import this_platform
from witness.core.errors import UsageError
from witness.core.versions import Version

INFO = 'import bpy\nbl_info = {"name": "%s", "version": (1, 2), "blender": (4, 2, 0)}\n'
NOTHING = "def register(): pass\ndef unregister(): pass\n"
BUTTONS = """
import bpy
from . import keys

class Counting:
    def execute(self, context):
        keys.count(context.object.animation_data.action)
        return {"FINISHED"}

class OBJECT_OT_count(Counting, bpy.types.Operator):
    bl_idname, bl_label = "object.count_keys", "Count Keys"

class OBJECT_OT_greet(bpy.types.Operator):
    bl_idname, bl_label = "object.greet", "Greet"
    def execute(self, context):
        return {"FINISHED"}

register, unregister = bpy.utils.register_classes_factory([OBJECT_OT_count, OBJECT_OT_greet])
"""
TAG = {"windows": "win_amd64", "macos": "macosx_11_0_universal2"}.get(this_platform().split("-")[0])
WHEEL = f"wheels/fast-1.0-cp311-cp311-{TAG or 'manylinux2014_x86_64.manylinux2014_aarch64'}.whl"
FILES = {
    "scripts/addons/drawing/__init__.py": INFO % "Drawing"
    + "try:\n from . import gl\nexcept SystemError:\n pass\n"
    + NOTHING,
    "scripts/addons/drawing/gl.py": "import bgl\n",
    "scripts/addons/late.py": INFO % "Late"
    + NOTHING
    + "def setup(): bpy.types.ShaderNodeSeparateRGB\ndef register(): setup()\n",
    "scripts/addons/maybe.py": INFO % "Maybe" + NOTHING + "import os\nif os.environ.get('GL'):\n import bgl\n",
    "scripts/addons/sound/__init__.py": INFO % "Sound" + NOTHING + "def unused(): import bgl\n# unused()\n",
    "scripts/addons/sound/tests/old.py": "import bpy, bgl\n",
    "scripts/addons/helper.py": "import bgl\n",
    "extensions/user_default/keys/blender_manifest.toml": MANIFEST.format("keys"),
    "extensions/user_default/keys/__init__.py": BUTTONS,
    "extensions/user_default/keys/keys.py": "import bpy\ndef count(action):\n    return len(action.fcurves)\n",
    "extensions/user_default/capped/blender_manifest.toml": MANIFEST.format("capped") + 'blender_version_max = "5.0.0"',
    "extensions/user_default/capped/__init__.py": NOTHING,
    "extensions/user_default/fast/blender_manifest.toml": MANIFEST.format("fast") + f'wheels = ["./{WHEEL}"]',
    "extensions/user_default/fast/__init__.py": NOTHING,
}


@pytest.fixture
def profile(tmp_path):
    return write_files(tmp_path / "Zoë's profile", FILES)


def check(profile, target, blender="4.5"):
    options = ["--target", target, "--blender", blender]
    code, document = witness_json("check-installed", *options, BLENDER_USER_RESOURCES=profile)
    return code, {each["module"].rpartition(".")[2]: each for each in document["addons"]}


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_each_addon_gets_its_verdict_and_is_not_read_twice(profile):
    before = snapshot(profile)
    code, addons = check(profile, "5.2")
    assert code == 1 and snapshot(profile) == before
    assert {name: each["verdict"] for name, each in addons.items()} == {
        **dict.fromkeys(("drawing", "late", "capped", "fast"), "Will not enable"),
        "maybe": "May not enable",
        "keys": "These buttons will fail",
        "sound": "Nothing found, which is no proof",
    }
    assert addons["keys"]["buttons"] == ["Count Keys"]
    assert [(each["path"], each["line"]) for each in addons["keys"]["findings"]] == [("keys.py", 3)]

    write_files(profile, {"scripts/addons/drawing/gl.py": "import gpu\n"})
    code, addons = check(profile, "4.5")
    assert code == 0 and [name for name, each in addons.items() if not each["cached"]] == ["drawing"]


@pytest.mark.parametrize("name", ["drawing", "late.py"])
def test_blender_does_refuse_what_will_not_enable(profile, name):
    _, report = witness_json("check-addon", profile / "scripts/addons" / name, "--blender", "4.5", "--blender", "5.2")
    assert [results_by_name(report, run)["enable"]["status"] for run in (0, 1)] == ["pass", "fail"]


@pytest.mark.parametrize("version", ["executable", "4.2", NEWEST_VERSION])
def test_saved_preferences_are_followed_and_no_addon_is_run(tmp_path, version):
    tripwire = f"open({str(tmp_path / 'ran')!r}, 'w').close()\n" + NOTHING
    write_files(
        tmp_path, {"studio/tool/blender_manifest.toml": MANIFEST.format("tool"), "studio/tool/__init__.py": tripwire}
    )
    write_files(tmp_path, {"shared/addons/old.py": INFO % "Old" + tripwire, "profile/config/.keep": ""})
    save = f"""import bpy
        preferences = bpy.context.preferences
        preferences.extensions.repos.new(name="Studio", module="studio", custom_directory={str(tmp_path / "studio")!r})
        preferences.filepaths.script_directories.new().directory = {str(tmp_path / "shared")!r}
        preferences.addons.new().module = "bl_ext.studio.tool"
        preferences.addons.new().module = "gone"
        bpy.ops.wm.save_userpref(); __import__("os")._exit(0)""".replace("\n        ", "\n")
    blender = executable_or_wheel() if version == "executable" else wheel_python(version)
    options = ["-c"] if "python" in blender.name else ["--background", "--python-expr"]
    assert call([blender, *options, save], BLENDER_USER_RESOURCES=tmp_path / "profile").returncode == 0
    before = snapshot(tmp_path)
    _, report = witness_json("check-installed", "--blender", blender, BLENDER_USER_RESOURCES=tmp_path / "profile")
    assert {each["module"]: each["enabled"] for each in report["addons"]} == {"bl_ext.studio.tool": True, "old": False}
    assert [each.split()[0] for each in report["left_out"]] == ["gone"]
    assert snapshot(tmp_path) == before


_BLENDERS_OWN_LIST = """import bpy, addon_utils, os
print("listed", *(each.__name__ for each in addon_utils.modules() if "addons_core" not in each.__file__), flush=True)
os._exit(0)"""


@pytest.mark.parametrize("version", ["4.2", "5.2"])
def test_all_that_blender_lists_is_read_and_the_rest_is_named(tmp_path, version):
    legacy = ("_first.py", "_pack/__init__.py", "twice.py", "modules/library.py", "../startup/early.py")
    write_files(tmp_path / "profile/scripts/addons", dict.fromkeys(legacy, INFO % "A"))
    write_files(tmp_path / "studio/addons", dict.fromkeys(("shared.py", "twice.py"), INFO % "A"))
    extension = {"blender_manifest.toml": MANIFEST.format("tool"), "__init__.py": NOTHING}
    write_files(tmp_path / "profile/extensions/user_default/_tool", extension)
    write_files(tmp_path / "site/system/given", extension)
    places = {"USER_RESOURCES": "profile", "SYSTEM_SCRIPTS": "studio", "SYSTEM_EXTENSIONS": "site"}
    variables = {f"BLENDER_{name}": tmp_path / place for name, place in places.items()}

    _, report = witness_json("check-installed", "--blender", version, **variables)
    printed = call([wheel_python(version), "-c", _BLENDERS_OWN_LIST], **variables).stdout
    listed = printed.rpartition("listed")[2].splitlines()[0].split()  # On Windows, Blender says more as it ends.
    assert sorted(each["module"] for each in report["addons"]) == sorted(listed) and len(listed) == 6
    named = [os.path.relpath(each.split(" h")[0], tmp_path).replace(os.sep, "/") for each in report["left_out"]]
    assert named == ["profile/scripts/startup", "profile/scripts/addons/modules", "studio/addons/twice.py"]


@pytest.mark.linux("XDG_CONFIG_HOME")
def test_the_profile_in_its_usual_place_is_found(tmp_path):
    write_files(tmp_path, {"blender/4.5/scripts/addons/a.py": INFO % "A"})
    _, report = witness_json("check-installed", "--blender", "4.5", XDG_CONFIG_HOME=tmp_path, BLENDER_USER_RESOURCES="")
    assert [each["module"] for each in report["addons"]] == ["a"]


@pytest.mark.posix("links for every user")
def test_a_linked_folder_is_read_and_what_is_passed_over_is_named(tmp_path):
    files = {"tool/__init__.py": INFO % "Tool" + "from .lib import gl\n", "tool/site-packages/six.py": ""}
    write_files(tmp_path, files | {"lib/__init__.py": "", "lib/gl.py": "import bgl\n"})
    (tmp_path / "tool/lib").symlink_to(tmp_path / "lib")
    (tmp_path / "lib/back").symlink_to(tmp_path / "tool")
    verdict = verdict_of(tmp_path / "tool", "5.2")
    assert (verdict.headline, [each["path"] for each in verdict.errors]) == ("Will not enable", ["lib/gl.py"])
    assert [each.split()[0] for each in verdict.left_out] == ["site-packages", "lib/back"]


def test_a_manifest_means_nothing_among_the_legacy_addons(profile):
    capped = FILES["extensions/user_default/capped/blender_manifest.toml"]
    path = write_files(profile / "scripts/addons/sound", {"blender_manifest.toml": capped})
    addon = Installed("sound", "Sound", str(path))
    assert UpgradeVerdict(addon, "5.2", "4.5", read(addon)).status == "pass"


def test_nothing_installed_a_damaged_addon_and_a_bad_target_are_not_green(tmp_path):
    assert check(tmp_path, "5.2") == (2, {})
    write_files(
        tmp_path, {"extensions/user_default/torn/blender_manifest.toml": "id = ", "scripts/addons/a.py": INFO % "A"}
    )
    code, addons = check(tmp_path, "5.2")
    assert (code, addons["torn"]["status"], addons["a"]["status"]) == (2, "error", "pass")
    assert "not valid TOML" in addons["torn"]["message"] and str(tmp_path) not in addons["torn"]["message"]
    done = witness("check-installed", "--target", "4.5-5.2")
    assert done.returncode == 2 and "one version" in done.stderr


def verdict_of(path, target, running="4.5"):
    addon = Installed(
        "bl_ext.own.keys" if (path / "blender_manifest.toml").exists() else "keys", "Keys", str(path), "1.0"
    )
    return UpgradeVerdict(addon, target, running, json.loads(json.dumps(read(addon))))


def test_the_report_has_the_line_and_the_advice_and_no_folder(profile):
    path = profile / "extensions/user_default/keys"
    report = verdict_of(path, "5.2").report()
    assert all(text in report for text in ("Keys 1.0 on Blender 5.2", "Count Keys", "keys.py:3", "channelbag"))
    assert "profile" not in report and os.sep + "keys" not in report
    assert verdict_of(path, NEWEST_VERSION, running="5.0").is_no_worse


TABLE = """
def in_action(): return len(bpy.data.actions[0].fcurves)
def in_nothing(): return 0
COUNTERS = {"Action": in_action, "NoneType": in_nothing}
def count(block): return COUNTERS.get(type(block).__name__)()
"""
METHOD = """
class Counter:
    def __enter__(self): return self
    def __exit__(self, *_): pass
    def NAME(self): return len(bpy.data.actions[0].fcurves)
def count(block):
    with Counter() as counter: return counter.NAME()
"""


@pytest.mark.parametrize(
    ("code", "buttons"),
    [(TABLE, ["Count Keys"]), (METHOD.replace("NAME", "tally"), ["Count Keys"]), (METHOD.replace("NAME", "get"), [])],
    ids=["a table of functions", "a method", "a method whose name says nothing"],
)
def test_a_button_is_found_where_the_linter_loses_sight_of_the_call(profile, code, buttons):
    verdict = verdict_of(write_files(profile / "extensions/user_default/keys", {"keys.py": "import bpy" + code}), "5.2")
    assert (verdict.status, verdict.buttons) == ("fail", buttons)


@pytest.mark.parametrize(
    ("start", "enables"),
    [
        ('if "bpy" in locals():\n import imp\n', True),
        ('if "bpy" not in locals():\n import os\nelse:\n import imp\n', True),
        ('if "bpy" in locals():\n import os\nelse:\n import imp\n', False),
        ('import bpy\nif "bpy" in locals():\n import imp\n', False),
    ],
)
def test_code_for_reloading_does_not_stop_the_first_enabling(tmp_path, start, enables):
    path = write_files(tmp_path / "again", {"__init__.py": start + INFO % "Again" + NOTHING})
    assert verdict_of(path, "5.2").headline == ("Nothing found, which is no proof" if enables else "Will not enable")
    _, document = witness_json("check-addon", path, "--blender", "5.2")
    assert (results_by_name(document)["enable"]["status"] == "pass") == enables


@pytest.mark.parametrize(
    ("code", "headline"),
    [
        ("if bpy.app.version >= (4, 0):\n import bgl", "Will not enable"),
        ("NEW = bpy.app.version >= (4, 0)\nif NEW:\n import bgl", "Will not enable"),
        ("if not bpy.app.background:\n import bgl", "Will not enable"),
        ("if hasattr(bpy.types, 'Object') and not locals().get('loaded'):\n import bgl", "Will not enable"),
        ("import os\nif os.environ.get('CONVERSION'):\n import bgl", "May not enable"),
        ("import os\nif bpy.app.version >= (4, 0) and os.environ.get('GL'):\n import bgl", "May not enable"),
        ("if bpy.app.background:\n import bgl", "May not enable"),
        ("if __name__ == '__main__':\n import bgl", "Parts of it will fail"),
        ("def unused(a, a): pass", "Will not enable"),
        ("class Engine(bpy.types.RenderEngine):\n def __init__(self): pass", "Parts of it will fail"),
        ("from . import gone", "Will not enable"),
    ],
)
def test_a_test_is_judged_by_what_it_means_and_not_by_its_words(tmp_path, code, headline):
    path = write_files(tmp_path / "tool", {"__init__.py": f"{INFO % 'Tool'}{code}\n{NOTHING}"})
    assert verdict_of(path, "5.2").headline == headline


def test_a_compiled_module_for_another_python_is_found(profile):
    path = write_files(profile / "scripts/addons/sound", {"lib/core.cp311-win_amd64.pyd": b""})
    assert [verdict_of(path, target).status for target in ("5.0", "5.1")] == ["pass", "fail"]


def test_a_ported_copy_works_and_the_addon_is_untouched(profile, tmp_path):
    path, archive = profile / "extensions/user_default/keys", tmp_path / "keys.zip"

    def save(path, where, module="bl_ext.user_default.keys"):
        addon = Installed(module, "Name", str(path))
        copy = ported_copy.make(addon, Version("4.5.3"), Version("5.2"))
        ported_copy.save(addon, copy.files, where)
        return copy.summary

    write_files(path, {"blender_manifest.toml": MANIFEST.format("keys") + 'blender_version_max = "5.0.0"'})
    before = snapshot(profile)
    assert save(path, archive) == "1 place mended. Reading finds no fault left on 5.2. Its manifest now allows 5.2."
    assert witness("check-addon", archive, "--blender", "5.2").returncode == 0
    for refused, where in ((path, path / "copy.zip"), (profile / "scripts/addons/sound/tests", archive)):
        with pytest.raises(UsageError):
            save(refused, where)
    assert snapshot(profile) == before

    save(profile / "extensions/user_default/capped", archive)
    assert b'blender_version_max = "5.3.0"' in zipfile.ZipFile(archive).read("blender_manifest.toml")

    write_files(tmp_path, {"single.py": INFO % "Single" + "bpy.data.actions[0].fcurves\n"})
    save(tmp_path / "single.py", archive, "single")
    assert zipfile.ZipFile(archive).namelist() == ["single.py"]
