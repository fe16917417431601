"""Every block of code that a guide or a snippet prints, pasted alone into real Blenders."""

import json
import re

import pytest
from support import ALL_VERSIONS, FIXTURES, call, wheel_python

from witness.api_record.masks import EVERY, mask_of
from witness.core.description import dashed
from witness.core.paths import CATALOGUE_FOLDER
from witness.guides.formats import cursor_rules
from witness.guides.guide import all_guides
from witness.guides.lessons import lesson_lines, ways_to_write
from witness.guides.narrowing import narrowed
from witness.guides.snippets import all_snippets
from witness.lint.linter import lint_text
from witness.lint.rules import all_rules

EACH_COMMIT = {ALL_VERSIONS[0], "4.5", "5.2", ALL_VERSIONS[-1]}


def examples(target):
    return {
        f"{name} {number}": code
        for name, guide in all_guides().items()
        for number, code in enumerate(re.findall(r"^```python\n(.*?)^```$", guide.text(target), re.M | re.S), 1)
    }


def snippets(target):
    return {f"snippet {name}": narrowed(snippet.source, target) for name, snippet in all_snippets().items()}


def right_ways(target):
    found = {
        name: re.search(r"^Right.*?^```python\n(.*?)^```$", text, re.M | re.S)
        for name, text in cursor_rules(target).items()
    }
    return {name: match[1] for name, match in found.items() if match}


@pytest.mark.parametrize(
    "version",
    [each if each in EACH_COMMIT else pytest.param(each, marks=pytest.mark.thorough) for each in ALL_VERSIONS],
)
def test_every_example_and_snippet_runs_alone(version, tmp_path):
    # The portable text in the default file, and the text for this version alone in an empty one.
    scripts = [(name, code, False) for name, code in examples(EVERY).items()]
    scripts += [(f"{name}, narrowed", code, True) for name, code in examples(mask_of(version)).items()]
    scripts += [(name, code, True) for name, code in snippets(mask_of(version)).items()]
    scripts += [(name, code, False) for name, code in right_ways(mask_of(version)).items()]
    scripts += [(name, code, False) for name, code in lesson_lines().items()]
    scripts.append(("control", "import bpy\nassert bpy.data.objects", True))
    (tmp_path / "scripts.json").write_text(json.dumps(scripts))
    command = [wheel_python(version), FIXTURES / "run_examples.py", "scripts.json", "report.json"]
    done = call(command, cwd=tmp_path, BLENDER_USER_RESOURCES=tmp_path)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    problems = json.loads((tmp_path / "report.json").read_text())
    assert len(problems) == len(scripts)
    assert "AssertionError" in problems.pop("control")
    assert not any(problems.values()), "\n".join(filter(None, problems.values()))


def test_every_example_asserts_something():
    scripts = examples(EVERY) | lesson_lines()
    assert [name for name, code in scripts.items() if not re.search(r"^ *assert ", code, re.M)] == []


def test_every_witness_of_the_api_has_lines_to_write():
    paths = [path for path in CATALOGUE_FOLDER.glob("*/[!_]*.py") if path.parent.name != "showcase"]
    lines = {(name := dashed(path.stem)): ways_to_write(name)[0] for path in paths}
    assert len(lines) > 70 and [name for name, each in lines.items() if not each] == []
    assert [name for name, code in lesson_lines().items() if lines.get(name) != [code.strip()]] == []


@pytest.mark.parametrize("versions", ["", "4.2", "4.5", "4.5-5.2", ">=5.3"])
def test_every_example_and_snippet_lints_clean_on_its_target(versions, tmp_path):
    target = mask_of(versions)
    (tmp_path / "blender_manifest.toml").write_text('id = "tally"')
    places = {f"witness-{name}.mdc": tmp_path / "__init__.py" for name, rule in all_rules().items() if rule.extension}
    findings = [
        f"{name}:{finding.line}: {finding.rule}: {finding.message}"
        for name, code in (examples(target) | snippets(target) | right_ways(target) | lesson_lines()).items()
        for finding in lint_text(code, target=target, path=places.get(name)).findings
    ]
    assert not findings, "\n".join(findings)
