"""The search, on the errors that real Blenders raise."""

import os
import tomllib
from pathlib import Path

import pytest
from lint_support import lint, run_on
from support import NEWEST_VERSION, since, witness, witness_json

from witness.api_record import replacements
from witness.lint.rules import all_rules
from witness.search.index import find

SETUP = tomllib.loads(replacements.TABLE_FILE.read_text("utf-8"))["setup"]
FCURVES = "AttributeError: 'Action' object has no attribute 'fcurves'"
TRACEBACK = f"""Python: Traceback (most recent call last):
  File "C:\\Users\\Zoë\\use_auto_smooth\\bake.py", line 41, in execute
    for curve in obj.animation_data.action.fcurves:
                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
{FCURVES}. Did you mean: 'layers'?
"""


FROM_A_FORUM = (
    "AttributeError:\u00a0\u2018Action\u2019\u00a0object has\r\nno attribute \x1b[35m\u2018fcurves\u2019\x1b[0m"
)


def real_errors(scripts):
    """Each script's error alone, with no line of its code, from the first of these Blenders that raises one."""
    errors = {}
    for version in ("5.2", "4.2", "4.5", NEWEST_VERSION):
        outcomes = run_on(version, {name: code for name, code in scripts.items() if name not in errors})
        errors |= {name: outcome["error"] for name, outcome in outcomes.items() if outcome}
    return errors


def first_advice(query):
    return next((topic.advice.write for topic in find(query)[:1] if topic.advice), None)


@pytest.mark.linux("software OpenGL")
def test_the_real_error_of_each_entry_and_field_case_finds_its_advice_first():
    scripts = {entry.write: SETUP + entry.old for entry in replacements.entries()}
    wanted = {write: write for write in scripts}
    for path in Path(os.environ.get("WITNESS_FIELD", "no field cases")).glob("*/broken.py"):
        scripts[path.parent.name] = path.read_text("utf-8")
        (finding,) = lint(scripts[path.parent.name]).findings
        listed = (entry.write for entry in replacements.entries() if entry.write in finding.replacement)
        wanted[path.parent.name] = next(listed, all_rules()[finding.rule].summary)
    errors = real_errors(scripts)
    assert errors.keys() == scripts.keys()
    missed = {
        error: first_advice(error) for name, error in errors.items() if wanted[name] not in (first_advice(error) or "")
    }
    assert len(missed) <= len(errors) / 10, missed


@pytest.mark.parametrize(
    "query", [FCURVES, TRACEBACK, FROM_A_FORUM, "x" * 10**6 + TRACEBACK, "fcurves", "action.fcurves"], ids=len
)
def test_an_answer_has_the_version_the_code_and_where_to_read_more(query):
    topic = find(query)[0]
    assert (topic.title, topic.versions) == ("Action.fcurves", "Gone from 5.0; it is in 4.2-4.5")
    assert "channelbag" in topic.advice.example
    assert (topic.advice.witness, topic.advice.guide) == ("turntable", "slotted-actions")
    assert topic.advice.snippet


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("how do I link a light?", "light-link-studio"),
        ("auto smooth", "Mesh.use_auto_smooth"),
        ("obj.data.use_auto_smooth = True", "Mesh.use_auto_smooth"),
        ("TypeError: bpy_struct[key] = val: id properties not supported for this type", "modifier-input"),
        ("AttributeError: 'SequenceEditor' object has no attribute 'strips'", "SequenceEditor.strips"),
        ("AttributeError: 'Action' object has no attribute 'slots'", "Action.slots"),
        ("RuntimeError: Error: module 'bpy.utils' has no attribute 'previews'", "submodule-import"),
        ("Extension wax is incompatible (This Python version (3.13) isn't compatible with (3.11))", "wheel"),
        (
            'bpy.ops.wm.link(filter_collada=False)\nTypeError: keyword "filter_collada" unrecognized',
            "bpy.ops.wm.link(filter_collada)",
        ),
    ],
)
def test_words_code_and_names_that_are_too_new(query, title):
    assert find(query)[0].title == title


@pytest.mark.parametrize(
    "query",
    [
        "AttributeError: 'NoneType' object has no attribute 'select'",
        "AttributeError: 'Mesh' object has no attribute 'fcurves'",
        "ModuleNotFoundError: No module named 'scipy'",
        "ZeroDivisionError: division by zero",
        "  ",
        "\0\ud800((",
    ],
    ids=ascii,
)
def test_an_error_that_no_version_explains_gets_no_answer(query):
    assert find(query) == []


def test_the_command_takes_an_error_words_and_standard_input():
    done = witness("api", TRACEBACK)
    assert done.returncode == 0 and done.stdout.startswith("Action.fcurves")
    assert "Gone from 5.0" in done.stdout and "witness guides show slotted-actions" in done.stdout
    assert witness("api", "-", input=TRACEBACK).stdout == done.stdout
    assert witness("api", "light", "linking").returncode == 0
    code, answer = witness_json("api", FCURVES)
    assert (code, answer["name"], answer["versions"]) == (0, "Action.fcurves", ["4.2", "4.3", "4.4", "4.5"])
    assert answer["answers"][0]["breaks_on"] == since("5.0")
    unknown = witness("api", "ZeroDivisionError: division by zero")
    assert unknown.returncode == 1 and "no change" in unknown.stderr
