"""What `check-installed` says of a manifest, held to what each Blender does with it."""

import json
import shutil
import zipfile

import pytest
from lint_support import MANIFEST
from support import call, wheel_python, write_files

from witness.addons.installed.listing import Installed
from witness.addons.installed.reading import read
from witness.addons.installed.verdict import UpgradeVerdict
from witness.addons.wheel_coverage import this_platform
from witness.api_record.masks import EVERY, labels_of

LINUX = "manylinux_2_28_x86_64"
# What each manifest has in place of the plain one's. A wheel is given by its tags, and RELEASE is the one under test.
# `wheels = []` is not among them: it makes 4.3.0 skip its checks of all the others.
TABLE = {
    "plain": {},
    "ended": {"blender_version_max": "5.0.0"},
    "ends_here": {"blender_version_max": "RELEASE.0"},
    "ends_within": {"blender_version_max": "RELEASE.1"},
    "ends_after": {"blender_version_max": "RELEASE.99"},
    "ends_short": {"blender_version_max": "9.0"},
    "ends_in_words": {"blender_version_max": "latest"},
    "ends_as_number": {"blender_version_max": 9},
    "ends_empty": {"blender_version_max": ""},
    "starts_late": {"blender_version_min": "5.1.0"},
    "starts_here": {"blender_version_min": "RELEASE.0"},
    "starts_short": {"blender_version_min": "4.2"},
    "this_platform": {"platforms": [this_platform(), "haiku-x64"]},
    "other_platform": {"platforms": ["haiku-x64"]},
    "no_platform": {"platforms": []},
    "no_maintainer": {"maintainer": None},
    "no_tagline": {"tagline": None},
    "no_licence": {"license": None},
    "licence_as_text": {"license": "SPDX:GPL-3.0-or-later"},
    "pure": {"wheels": ["py3-none-any"]},
    "pure_for_both": {"wheels": ["py2.py3-none-any"]},
    "pure_minor": {"wheels": ["py311-none-any"]},
    "pure_old_minor": {"wheels": ["py38-none-any"]},
    "old_python": {"wheels": [f"cp311-cp311-{LINUX}"]},
    "new_python": {"wheels": [f"cp313-cp313-{LINUX}"]},
    "both_pythons": {"wheels": [f"cp311-cp311-{LINUX}", f"cp313-cp313-{LINUX}"]},
    "both_in_a_tag": {"wheels": ["cp311.cp313-none-any"]},
    "other_system": {"wheels": ["cp311-cp311-win_arm64"]},
    "new_elsewhere": {"wheels": [f"cp311-cp311-{LINUX}", "cp313-cp313-win_arm64"]},
    "stable_abi": {"wheels": [f"cp37-abi3-{LINUX}"]},
    "stable_and_old": {"wheels": [f"cp37-abi3-{LINUX}", f"cp311-cp311-{LINUX}"]},
    "pure_and_old": {"wheels": ["py3-none-any", f"cp311-cp311-{LINUX}"]},
    "pypy_and_old": {"wheels": [f"pp310-pypy310_pp73-{LINUX}", f"cp311-cp311-{LINUX}"]},
}
INSTALL = """import bpy, json, os, pathlib, sys
enabled = {}
for archive in pathlib.Path(sys.argv[1]).glob("*.zip"):
    try:
        bpy.ops.extensions.package_install_files(filepath=str(archive), repo="user_default", enable_on_install=True)
    except RuntimeError:
        pass
    enabled[archive.stem] = f"bl_ext.user_default.{archive.stem}" in sys.modules
pathlib.Path(sys.argv[1], "enabled.json").write_text(json.dumps(enabled))
os._exit(0)"""
# As after an upgrade: the folders are there already, and no installer has seen them.
ENABLE = """import bpy, addon_utils, json, os, pathlib, sys
enabled = {}
for folder in pathlib.Path(sys.argv[1], "extensions/user_default").glob("[a-z]*"):
    module = addon_utils.enable(f"bl_ext.user_default.{folder.name}", default_set=True, handle_error=lambda _: None)
    enabled[folder.name] = module is not None
pathlib.Path(sys.argv[1], "enabled.json").write_text(json.dumps(enabled))
os._exit(0)"""


def write_extension(folder, fields, release):
    fields = dict(fields)
    if "wheels" in fields:
        fields["wheels"] = [f"./wheels/{folder.name}{n}-1.0-{tags}.whl" for n, tags in enumerate(fields["wheels"])]
    lines = [line for line in MANIFEST.format(folder.name).splitlines() if line.split()[0] not in fields]
    lines += [f"{key} = {json.dumps(value)}" for key, value in fields.items() if value is not None]
    code = "def register(): pass\ndef unregister(): pass\n"
    write_files(folder, {"blender_manifest.toml": "\n".join(lines).replace("RELEASE", release), "__init__.py": code})
    for wheel in (folder / each for each in fields.get("wheels", ())):
        wheel.parent.mkdir(exist_ok=True)
        project = wheel.name.partition("-")[0]
        with zipfile.ZipFile(wheel, "w") as packed:
            packed.writestr(f"{project}.py", "")
            packed.writestr(f"{project}-1.0.dist-info/RECORD", f"{project}.py,,\n")
    return folder


def disagreements(script, profile, folders, release):
    done = call([wheel_python(release), "-c", script, profile], BLENDER_USER_RESOURCES=profile)
    assert done.returncode == 0, done.stderr
    enabled, wrong = json.loads((profile / "enabled.json").read_text()), {}
    assert enabled["plain"] and not enabled["other_platform"]
    for name, folder in folders.items():
        addon = Installed(f"bl_ext.user_default.{name}", name, str(folder))
        said = UpgradeVerdict(addon, release, release, read(addon)).headline
        # The patch number decides this one, and a target has none.
        is_right = said == "May not enable" if name == "ends_within" else (said == "Will not enable") != enabled[name]
        if not is_right:
            wrong[name] = said
    return wrong


@pytest.mark.parametrize("release", labels_of(EVERY))
def test_it_will_not_enable_just_where_blender_refuses_it(tmp_path, release):
    repository = tmp_path / "extensions/user_default"
    folders = {name: write_extension(repository / name, fields, release) for name, fields in TABLE.items()}
    assert disagreements(ENABLE, tmp_path, folders, release) == {}


@pytest.mark.thorough
@pytest.mark.parametrize("release", labels_of(EVERY))
def test_it_will_not_enable_just_where_the_installer_refuses_its_zip(tmp_path, release):
    folders = {name: write_extension(tmp_path / "made" / name, fields, release) for name, fields in TABLE.items()}
    for name, folder in folders.items():
        shutil.make_archive(str(tmp_path / name), "zip", folder)
    assert disagreements(INSTALL, tmp_path, folders, release) == {}
