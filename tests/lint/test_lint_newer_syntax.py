"""Syntax that is newer than the Python that runs the linter."""

import ast
import json
import sys

import pytest
from lint_support import found, lint, ported
from support import NEWEST_VERSION, call, wheel_python, write_files

from witness.addons.source import AddonSource
from witness.analysis import newer_syntax
from witness.bridge.reading_tools import certain_errors
from witness.core.versions import Version

NEWER = {
    "the same quotes": 'f"é {row["ü"].a} {{b}} {row.b!r:>{row.c}}" "}" f"{0}"; row.d',
    "a backslash": 'f"{"\\n".join(row.a)} \\N{BULLET}" + rf"\\{row.b}"; row.c',
    "nested": 'f"{f"{f"{row.a}" + row.b}"}"; row.c',
    "lines and a comment": 'f"""x\n{row.a # it\'s }\n}""" + f"{\n row.b\n\n}"; row.c',
    "operators": 'f"{row.a != row["b"]} {row.c = } {(lambda: row.d)()} { {"e": row.e}["e"]:#x}"',
    "type parameters": "class A[\n T: (list[int], str) = str,\n]: row.a\nasync def f[*T](x=row.b): ...",
    "an alias": "type Pair[T] = tuple[T, row.a]",
}
PLACES = "sorted([n.lineno, n.col_offset, n.attr] for n in ast.walk(tree) if isinstance(n, ast.Attribute))"
SCRIPT = 'import bpy\nnames = {"a": 1}\nprint(f"{names["a"]} {bpy.data.actions[0].fcurves}")\n'


def test_every_attribute_is_where_python_3_13_has_it():
    script = f"import ast\nprint(__import__('json').dumps([{PLACES} for tree in map(ast.parse, {[*NEWER.values()]})]))"
    wanted = json.loads(call([wheel_python("5.2"), "-c", script]).stdout)
    assert [eval(PLACES, {"ast": ast, "tree": newer_syntax.parse(each)}) for each in NEWER.values()] == wanted


@pytest.mark.parametrize("code", NEWER.values(), ids=NEWER)
def test_it_is_no_error_for_a_blender_that_has_it(code):
    assert found(code, ">=5.1") == []


def test_the_code_inside_is_checked():
    assert found(SCRIPT, ">=5.1") == [f"attribute 5.1-{NEWEST_VERSION}"]
    assert ("syntax 4.2-5.0" in found(SCRIPT)) == (sys.version_info < (3, 12))


@pytest.mark.parametrize("broken", ['f"{a"', 'f"{}"', 'f"{a b}"', 'f"{a!z}"', 'f"{a:{b}"', 'f"a}"', '"open', "a = = 1"])
def test_what_no_python_takes_is_an_error_at_its_own_line(broken):
    (finding,) = lint(f"{SCRIPT}{broken}\n", ">=5.1").findings
    assert (finding.rule, finding.line) == ("syntax", 4)


def test_the_bridge_has_nothing_against_running_it():
    assert certain_errors('print(f"{", ".join("ab")}")', Version("5.2.0")) == []


def test_port_mends_such_a_file_and_leaves_its_strings():
    code = SCRIPT.replace(".fcurves", "") + "bpy.context.scene.sequence_editor.sequences_all\n"
    assert ported(code, ">=5.1")[0] == code.replace("sequences_all", "strips_all")


def test_bl_info_is_read_from_such_a_file(tmp_path):
    write_files(tmp_path, {"tally.py": 'bl_info = {"name": "Tally"}\n' + SCRIPT})
    assert AddonSource.find(tmp_path / "tally.py").declaration() == {"name": "Tally"}
