import tomllib

import pytest
from addon_support import EMPTY, MANIFEST, addon, check, failed
from support import ROOT, write_files

from witness.addons.platform_rules import breaches


def found(tmp_path, code, manifest=MANIFEST):
    write_files(tmp_path, {"__init__.py": "def register():\n    from . import tools\n", "tools.py": code})
    write_files(tmp_path, {"release.py": "import requests\nrequests.post\n"})  # The add-on never imports it.
    return [str(each) for each in breaches(tomllib.loads(manifest), tmp_path, {tmp_path / "__init__.py"})]


@pytest.mark.parametrize(
    ("code", "permission"),
    [
        ("import bpy\nfrom urllib.request import urlopen as get\nbpy.app.online_access and get('')", "network"),
        ("from bpy_extras.io_utils import ExportHelper\n\nclass Export(ExportHelper): ...", "files"),
        ("import bpy\n\nfolder: bpy.props.StringProperty(subtype='DIR_PATH')", "files"),
        ("import bpy\n\nbpy.context.window_manager.clipboard = ''", "clipboard"),
    ],
)
def test_a_use_needs_its_permission(code, permission, tmp_path):
    (text,) = found(tmp_path, code)
    assert text.startswith("tools.py:3: ")
    assert f"needs `{permission}`" in text
    assert found(tmp_path, code, f'{MANIFEST}[permissions]\n{permission} = "Why"') == []


def test_a_variable_is_not_taken_for_a_module(tmp_path):
    assert (
        found(tmp_path, "requests = []\nrequests.append(socket.socket)\nimport urllib.parse\nurllib.parse.quote") == []
    )


def test_the_network_needs_the_persons_consent_and_pip_is_refused(tmp_path):
    code = "import requests, subprocess\nrequests.get('')\nsubprocess.run(['python', '-m', 'pip'])"
    pip, consent = found(tmp_path, code, f'{MANIFEST}[permissions]\nnetwork = "Why"')
    assert "tools.py:3: it may not run pip" in pip
    assert "online_access" in consent


def test_the_name_the_licence_and_blenders_own_warnings(tmp_path):
    manifest = MANIFEST.replace('"Sample"', '"Sample for Blender"').replace("GPL-3.0-or-later", "MIT")
    code = "import os, sys\nsys.path.append(os.path.dirname(__file__))\nimport helper\n" + EMPTY
    folder = write_files(addon(tmp_path, code, manifest), {"helper.py": ""})
    assert check(folder)[0] == 0
    code, results = check(folder, "--platform")
    assert (code, failed(results)) == (1, ["platform"])
    words = ("top level module: helper", "with sys.path", '"Blender" in it', "license")
    assert [word in fault for word, fault in zip(words, results["platform"]["faults"], strict=True)] == [True] * 4


@pytest.mark.thorough
def test_witness_itself_passes():
    code, results = check(ROOT, "--platform")
    assert (code, results["platform"]["status"]) == (0, "pass")
