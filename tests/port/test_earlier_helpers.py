"""Helpers that an earlier version wrote. 0.2.0's own `port` made the files in fixtures/releases/0.2.0/helpers."""

import re
import shutil
import tomllib

import pytest
from lint_support import lint, ported, run_on
from support import DEFAULT_VERSION, FIXTURES, RECENT_LTS_VERSIONS, write_files

from witness.api_record import replacements
from witness.api_record.masks import EVERY
from witness.lint.options import Options
from witness.port import helpers
from witness.port.helper_block import HEADING, HelperBlock
from witness.port.layout import layout_of
from witness.port.project import port_paths

WRITTEN = FIXTURES / "releases/0.2.0/helpers"
SETUP = tomllib.loads(replacements.TABLE_FILE.read_text("utf-8"))["setup"]
# As if an earlier version had written these. Today's has another `eevee_id` and `engine_id`, and neither of the others.
EARLIER = {
    "_names": 'def _names():\n    """Both.\n\n    Old first."""\n    return "BLENDER_EEVEE_NEXT", "BLENDER_EEVEE"',
    "eevee_id": "def eevee_id():\n    return _names()[0]",
    "engine_id": "def engine_id(name):\n    return eevee_id() if name in _names() else name",
    "cycles_id": 'def cycles_id():\n    return "CYCLES"',
}


def port(folder):
    result = port_paths([folder], EVERY, Options())
    for path, (_, new) in result.files.items():
        path.write_bytes(new)
    assert port_paths([folder], EVERY, Options()).files == {}
    return result


@pytest.fixture
def renewed(monkeypatch, tmp_path):
    """Gives the helper module's block afterwards, and the names that are listed to check."""
    for name, source in EARLIER.items():
        monkeypatch.setitem(helpers.recorded_digests(), name, {helpers.digest(source)})

    def run(edit=lambda text: text, code=""):
        module = edit(HEADING + "".join(f"\n\n{each}\n" for each in EARLIER.values()))
        first = f"bl_info = {{}}\nimport bpy\nfrom .blender_compat import engine_id\n{code}"
        result = port(write_files(tmp_path, {"__init__.py": first, "blender_compat.py": module}))
        block = HelperBlock(layout_of((tmp_path / "blender_compat.py").read_text()))
        lines = {each.line for each in result.checks}
        return block, {name for name, node in block.own.items() if node.lineno in lines}

    return run


def test_todays_helpers_are_recorded():
    lacking = [
        n for n in helpers.definitions() if helpers.current_digest(n) not in helpers.recorded_digests().get(n, ())
    ]
    assert lacking == [], "run scripts/record_helpers.py, so that a later version can replace them"


@pytest.mark.parametrize(
    "edit", [str, lambda text: text.replace("    ", "\t").replace('"BLENDER_EEVEE"', "'BLENDER_EEVEE'")]
)
def test_what_nobody_edited_is_replaced_and_what_nothing_needs_goes(edit, renewed):
    block, listed = renewed(edit)
    assert (block.own.keys(), block.outdated(block.own), listed) == ({"eevee_id", "engine_id"}, [], set())


def test_a_helper_that_port_has_dropped_stays_while_it_is_called(renewed):
    block, listed = renewed(code="from .blender_compat import cycles_id\n")
    assert block.outdated(block.own) == ["cycles_id"] and listed == {"cycles_id"}


@pytest.mark.parametrize("new", ["[1]", "[0]  # Ours."])
def test_an_edited_helper_stays_with_what_it_calls_and_what_calls_it(new, renewed):
    block, listed = renewed(lambda text: text.replace("[0]", new))
    assert f"_names(){new}" in block.layout.source and block.own.keys() == listed == {"_names", "eevee_id", "engine_id"}


def test_an_ignored_helper_is_not_listed(renewed):
    assert "eevee_id" not in renewed(lambda text: text.replace("[0]", "[0]  # witness: ignore"))[1]


def test_a_persons_code_among_the_helpers_stays(renewed):
    block, _ = renewed(lambda text: text.replace("def engine_id", "MINE = 1  # Ours.\n\n\ndef engine_id"))
    assert "MINE = 1  # Ours.\n" in block.layout.source and not block.outdated(block.own)


def test_a_deleted_helper_comes_back_as_todays(renewed):
    block, listed = renewed(lambda text: text.replace(EARLIER["eevee_id"], ""))
    assert (block.own.keys(), block.outdated(block.own), listed) == ({"eevee_id", "engine_id"}, [], set())


def test_new_code_does_not_call_an_edited_helper_that_takes_other_arguments(renewed, tmp_path):
    code = 'from .blender_compat import eevee_id\ndef f(scene):\n    scene.render.engine = "BLENDER_EEVEE_NEXT"\n'
    block, _ = renewed(lambda text: text.replace("def eevee_id()", "def eevee_id(which)"), code)
    assert "engine = eevee_id_()" in (tmp_path / "__init__.py").read_text() and not block.outdated(["eevee_id_"])


def test_a_script_of_0_2_0_whose_helpers_could_not_run_is_mended():
    text, result = ported((WRITTEN / "take.py").read_text())
    assert "Replaced" in result.notes[0] and not result.checks and ported(text)[0] == text
    assert lint(text).findings == []
    cube = "import bpy\nbpy.ops.mesh.primitive_cube_add()\n"
    assert run_on(DEFAULT_VERSION, {"take": f"{cube}{text}assert result == (4, 1)"}) == {"take": None}


def test_the_calls_that_0_2_0_wrote_work_with_todays_helpers(tmp_path):
    folder = shutil.copytree(WRITTEN / "studio", tmp_path / "studio")
    names = re.findall(r"(?m)^def (\w+)", (folder / "__init__.py").read_text())

    def results(version, parent):
        start = f"import sys\nsys.dont_write_bytecode = True\nsys.path += [{str(parent)!r}]\nimport studio\n{SETUP}"
        start += 'scene.render.compositor_device = "CPU"\n'  # Or 5.2 crashes where there is no OpenGL.
        outcomes = run_on(version, {name: f"{start}raise Warning(studio.{name}())" for name in names})
        return {name: each["error"] for name, each in outcomes.items()}

    result, expected = port(folder), results(RECENT_LTS_VERSIONS[0], WRITTEN)
    assert len(names) > 15 and all(each.startswith("Warning") for each in expected.values())
    block = HelperBlock(layout_of((folder / "blender_compat.py").read_text()))
    assert (block.outdated(block.own), result.report.count("error")) == ([], 0)
    assert not [each for each in result.report.findings if each.path.endswith("blender_compat.py")]
    for version in (RECENT_LTS_VERSIONS[0], DEFAULT_VERSION):
        assert results(version, tmp_path) == expected
