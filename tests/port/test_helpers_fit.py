"""The helpers fit the code that they join: its names, its guards, its loader and its manifest."""

import ast
import sys
import tomllib

import pytest
from lint_support import MANIFEST, enabling, lint, ported, run_on
from support import DEFAULT_VERSION, call, write_files

from witness.analysis.sources import Source
from witness.api_record.masks import EVERY
from witness.core.errors import UsageError
from witness.lint.options import Options
from witness.port import helpers
from witness.port.edits import spliced
from witness.port.helper_block import HelperBlock
from witness.port.layout import layout_of
from witness.port.manifest import with_items
from witness.port.project import port_paths

COUNT = "def count():\n    return [len(action.fcurves) for action in bpy.data.actions]\n"
HOOKS = "def register(): pass\ndef unregister(): pass\n"
ADDON = {"__init__.py": f"bl_info = {{}}\nfrom . import ops\n{HOOKS}", "ops.py": f"import bpy\n{COUNT}"}
GUARD = "try:\n    import bpy\nexcept ImportError:\n    bpy = None\n"


def port(*folders):
    result = port_paths(list(folders), EVERY, Options())
    for path, (_, new) in result.files.items():
        path.write_bytes(new)
    assert result.report.count("error") == 0 and port_paths(list(folders), EVERY, Options()).files == {}
    return {each.name: each.read_text() for each in folders[0].iterdir() if each.is_file()}


def with_all_helpers(code):
    block = HelperBlock(layout_of(code))
    names = {block.name_for(name, ()) for name in helpers.definitions()}
    return spliced(Source(code), block.edits(names, (), 99, (), is_guarded=True))[0].original


def outside_blender(folder, module):
    done = call([sys.executable, "-S", "-c", f"import {module}"], cwd=folder)
    assert done.returncode == 0, done.stderr


def test_every_helper_loads_outside_blender_and_is_recognised(tmp_path):
    text = with_all_helpers("import os\n")
    outside_blender(write_files(tmp_path, {"everything.py": text}), "everything")
    block = HelperBlock(layout_of(text))
    assert (block.own.keys(), block.outdated(block.own), block.lost()) == (helpers.definitions().keys(), [], set())


def test_no_helper_reads_a_name_that_the_file_has_taken():
    taken = {*helpers.definitions(), *(name for each in helpers.definitions().values() for name in each.outside)}
    layout = layout_of(with_all_helpers(f"{' = '.join(sorted(taken))} = 0\n"))
    block = HelperBlock(layout)
    named = {each.id for node in block.own.values() for each in helpers.global_names(layout, node)}
    assert named.isdisjoint(taken) and {"bpy_", "getattr_"} < named <= layout.module_names | {"__name__"}
    assert (len(block.own), block.outdated(block.own)) == (len(helpers.definitions()), [])


def test_classes_constants_and_other_idioms_come_along(tmp_path):
    base = '"""A."""\nimport math\n# Twice.\nTURN: float = math.tau\nclass Base:\n    def kin(self): return Wheel()\n'
    wheel = '"""B."""\nfrom typing import NamedTuple\nfrom .base import Wheel\nclass Pair(NamedTuple):\n    a: int\n'
    files = {"base.py": f"{base}class Wheel(Base):\n    size = TURN\n"}
    files["pair.py"] = f"{wheel}def pair() -> Pair:\n    return Pair(Wheel().kin().size)\n"
    known = helpers.definitions_in(write_files(tmp_path, files), ["pair"])
    needed = [known[name] for name in helpers.with_needs(["pair"], known)]
    text = "\n".join([*(line for each in needed for line in each.imports), *(each.source for each in needed)])
    outside_blender(write_files(tmp_path, {"copy_of.py": f"{text}\nassert round(pair().a) == 6"}), "copy_of")
    assert "# Twice." in text


def test_scripts_with_taken_names_run():
    keyed = 'bpy.data.scenes[0].keyframe_insert("gravity")\nassert len(bpy.data.actions[0].fcurves) == 3\n'
    strip = 'bpy.context.scene.sequence_editor_create().sequences.new_effect("A", "COLOR", 1, 1, frame_end=9)\n'
    made = 'data = bpy.context.scene.animation_data_create()\naction = bpy.data.actions.new("A")\n'
    made += 'data.action = action\naction.fcurves.new("gravity")\n'
    scripts = {
        "built-ins": f"import bpy\nmax = next = getattr = isinstance = 48\n{keyed}{strip}",
        "numpy": f"import bpy\nfrom numpy import *\n{strip}",
        "own": f"import bpy\ndef each_fcurve(): return 7\n_first_channelbag = 1\n{keyed}assert each_fcurve() == 7\n",
        "two rounds": f"import bpy\n{made}",
        "guarded": GUARD + keyed,
    }
    texts = {name: ported(code)[0] for name, code in scripts.items()}
    assert run_on(DEFAULT_VERSION, texts) == dict.fromkeys(scripts)
    assert [name for name, text in texts.items() if ported(text)[0] != text or lint(text).findings] == []


@pytest.mark.parametrize(
    "code",
    [
        GUARD + COUNT,
        COUNT.replace(":\n", ":\n    import bpy\n"),
        "def f(context):\n    context.scene.eevee.use_gtao = 1\n",
    ],
)
def test_what_imported_outside_blender_still_does(code, tmp_path):
    write_files(tmp_path, {"lone.py": ported(code)[0]})
    assert (tmp_path / "lone.py").read_text() != code
    assert port(write_files(tmp_path / "tool", ADDON | {"ops.py": code}))["ops.py"] != code
    outside_blender(tmp_path, "lone, tool")


@pytest.mark.parametrize(
    "files",
    [
        {"blender_compat/__init__.py": ""},
        {"blender_compat.abi3.so": ""},
        {"__init__.py": ADDON["__init__.py"] + "blender_compat = (4, 2)\n"},
        {"__init__.py": ADDON["__init__.py"] + "from .limits import *\n", "limits.py": "blender_compat = 1\n"},
    ],
)
def test_the_module_takes_a_name_that_is_free(files, tmp_path):
    assert "from .blender_compat_2 import" in port(write_files(tmp_path / "tool", ADDON | files))["ops.py"]


def test_a_helper_is_imported_under_a_name_that_is_free(tmp_path):
    files = ADDON | {"ops.py": ADDON["ops.py"] + "def other(each_fcurve): pass\n"}
    text = port(write_files(tmp_path / "tool", files))["ops.py"]
    assert "import each_fcurve as each_fcurve_\n" in text and "len(each_fcurve_(action))" in text


def test_a_loader_that_finds_every_module_still_enables(tmp_path):
    start = "import importlib, os, pkgutil\nnames = {}\n"
    start += 'modules = [importlib.import_module("." + name, __package__) for name in names]\ndef unregister(): pass\n'
    listed = '[name[:-3] for name in os.listdir(__path__[0]) if name[0] != "_" and name.endswith(".py")]'
    found = "[each.name for each in pkgutil.iter_modules(__path__)]"
    loaders = {
        "calls": (found, "each.register()"),
        "reads": (listed, "list(each.classes)"),
        "asks": (found, 'hasattr(each, "register") and each.register()'),
    }
    results = {}
    for name, (names, use) in loaders.items():
        files = {"__init__.py": f"{start.format(names)}def register():\n    for each in modules: {use}\n"}
        files["ops.py"] = f"{ADDON['ops.py']}{HOOKS}class Tool: pass\nclasses = ()\n"
        results[name] = port(write_files(tmp_path / name, files))
    scripts = {name: enabling(files, name) for name, files in results.items()}
    assert run_on(DEFAULT_VERSION, scripts) == dict.fromkeys(loaders)
    assert "def register" not in results["asks"]["blender_compat.py"] and "blender_compat.py" in results["calls"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('paths = ["__init__.py", "ops.py"]', 'paths = ["__init__.py", "ops.py", "blender_compat.py"]'),
        ("paths = [\n  'ops.py'  # ]\n]", "paths = [\n  'ops.py',  # ]\n  'blender_compat.py'\n]"),
        ('# paths = []\npaths = [\n\t"ops.py",\n]', '# paths = []\npaths = [\n\t"ops.py",\n\t"blender_compat.py",\n]'),
        ('paths_exclude_pattern = ["blender_*"]', 'paths_exclude_pattern = ["blender_*", "!/blender_compat.py"]'),
        ('paths_exclude_pattern = ["*.zip"]', 'paths_exclude_pattern = ["*.zip"]'),
    ],
)
def test_the_build_takes_the_module(before, after, tmp_path):
    start = f"{MANIFEST.format('tool')}[build]\n"
    files = port(write_files(tmp_path, ADDON | {"blender_manifest.toml": f"{start}{before}\n"}))
    assert files["blender_manifest.toml"] == f"{start}{after}\n"


def test_a_list_in_a_manifest_keeps_its_line_ends_or_is_refused(tmp_path):
    (path := tmp_path / "a.toml").write_bytes(b'wheels = [\r\n  "a",\r\n]\r\nbuild.paths = []\r\n')
    both = with_items(path, ("build", "paths"), ["c"], with_items(path, ("wheels",), ["b"]))
    assert both == (path.read_bytes(), b'wheels = [\r\n  "a",\r\n  "b",\r\n]\r\nbuild.paths = ["c"]\r\n')
    path.write_text('wheels = ["""\na"""]')
    assert tomllib.loads(path.read_text())
    with pytest.raises(UsageError, match="add b there"):
        with_items(path, ("wheels",), ["b"])


@pytest.mark.posix("links for every user")
@pytest.mark.parametrize("home", ["common", "one"])
def test_a_module_that_addons_share_holds_its_own_helpers(home, tmp_path):
    write_files(tmp_path / home, {"ops.py": ADDON["ops.py"]})
    folders = [write_files(tmp_path / name, {"__init__.py": ADDON["__init__.py"]}) for name in ("one", "two")]
    for folder in folders:
        if folder.name != home:
            (folder / "ops.py").symlink_to(tmp_path / home / "ops.py")
    files = port(*folders)
    assert files.keys() == ADDON.keys() and "def each_fcurve" in files["ops.py"]


def test_an_addon_of_one_file_still_runs_from_the_text_editor(tmp_path):
    code = f'bl_info = {{}}\nimport bpy\n{COUNT}if __name__ == "__main__":\n    count()\n'
    tree = ast.parse(port(write_files(tmp_path, {"__init__.py": code}))["__init__.py"])
    assert "each_fcurve" in helpers.defined_in(tree) and not any(getattr(each, "level", 0) for each in tree.body)
