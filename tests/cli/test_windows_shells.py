"""What a Windows shell does differently: it expands no wildcard, pipes in a code page, and quotes in its own way."""

import importlib
import json
import os
import shutil
import venv
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import call, witness, witness_json, write_files

from witness.cli.invocation import Parser
from witness.cli.main import COMMANDS
from witness.core.errors import UsageError
from witness.reports.commands import for_powershell
from witness.runner.wheel_cache import wheel_python

OWN = """
from witness import Gate, Witness
class Own(Witness):
    "D\u00e9j\u00e0 \u7acb"
    gate = Gate("It holds", equals="\u00e9")
    def measure(self):
        yield self.gate.of("\u00e9\u7acb")
"""
FILES = ["a.py", "b.py", ".hidden.py", "-c.glb", "d.glb", "gn-file", "1.json", "2.json", "v [2]/deep/e.py", "tool.zip"]


@pytest.fixture
def parsed(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, dict.fromkeys(FILES, "")))

    def parse(command, *words):
        parser = Parser()
        importlib.import_module(f"witness.cli.commands.{COMMANDS[command][0]}").configure(parser)
        return vars(parser.read(words))

    return parse


@pytest.mark.parametrize(
    ("words", "name", "wanted"),
    [
        (["lint", "*.py"], "paths", ["a.py", "b.py"]),
        (["lint", "--strict", "?.py", "-"], "paths", ["a.py", "b.py", "-"]),
        (["lint", "--json", "*.py"], "paths", ["b.py"]),
        (["lint", "v [2]/**/*.py"], "paths", ["v [2]/deep/e.py"]),
        (["lint", "*.nothing"], "paths", ["*.nothing"]),
        (["lint", "a.py", "--json", "*.json"], "json", ["*.json"]),
        (["audit", "*.glb"], "paths", ["./-c.glb", "d.glb"]),
        (["prepare", "d*", "--engine", "godot", "--out", "out"], "paths", ["d.glb"]),
        (["report", "*.json"], "files", ["1.json", "2.json"]),
        (["diff", "*.json"], "after", ["2.json"]),
        (["try", "a*.py", "--", "*.py"], "script", ["a.py"]),
        (["try", "a.py", "--", "*.py"], "passed_on", ["*.py"]),
        (["check-addon", "*.zip"], "path", ["tool.zip"]),
        (["run", "*.py", "gn-*", "v*/deep"], "rest", ["a.py", "b.py", "gn-*", "v [2]/deep"]),
        (["run", "a.py", "--pattern", "*.py"], "rest", ["a.py", "--pattern", "*.py"]),
        (["run", "--addon=*.zip"], "addon", ["tool.zip"]),
        (["falsify", "--blender", "*.json"], "blender", ["1.json", "2.json"]),
        (["list", "*", "a*.py"], "patterns", ["*", "a.py"]),
        (["show", "a*.py"], "name", ["a.py"]),
        (["gallery", "--out", "site", "--reports", "*.json"], "reports", ["1.json", "2.json"]),
    ],
    ids=lambda value: " ".join(value) if value[0] in COMMANDS else "",
)
def test_wildcards_are_expanded_in_the_paths_that_are_read(words, name, wanted, parsed):
    value = parsed(*words)[name]
    values = value if isinstance(value, list) else [value]
    assert [Path(each) for each in values] == [Path(each) for each in wanted]


def test_a_wildcard_with_several_matches_where_one_path_is_wanted_is_refused(parsed):
    with pytest.raises(UsageError, match=r"--addon takes one path, and \*\.py matches 2: a\.py, b\.py"):
        parsed("run", "--addon", "*.py")


def test_lint_checks_each_match_and_names_a_wildcard_that_has_none(tmp_path):
    write_files(tmp_path, {"a.py": "import bgl", "b.py": "import bgl"})
    code, report = witness_json("lint", "*.py", cwd=tmp_path)
    assert (code, [each["path"] for each in report["findings"]]) == (1, ["a.py", "b.py"])
    for command in ("lint", "audit", "report", "try", "check-addon"):
        done = witness(command, "*.glb", cwd=tmp_path)
        assert (done.returncode, "*.glb" in done.stderr) == (2, True), done.stderr


def test_what_goes_into_a_pipe_is_utf_8_whatever_the_code_page(tmp_path):
    write_files(tmp_path, {"own.py": OWN, "\u00e9\u7acb.py": "import bgl"})

    def output(*arguments):
        return witness(*arguments, cwd=tmp_path, PYTHONIOENCODING="cp1252").stdout

    junit = ElementTree.fromstring(output("run", "own.py", "--junit", "-", "--json", "r.json").encode())
    assert "\u00e9\u7acb" in junit.find(".//failure").get("message")
    assert "\u00e9\u7acb" in output("report", "r.json", "--html", "-")
    assert "D\u00e9j\u00e0 \u7acb" in output("show", "own.py")
    assert "file=\u00e9\u7acb.py" in output("lint", "\u00e9\u7acb.py", "--format", "github")


@pytest.mark.parametrize(
    ("words", "line"),
    [
        (["witness", "run", "C:\\a\\b.py::x", "--set", "n=2"], "witness run C:\\a\\b.py::x --set n=2"),
        (["C:\\Program Files\\blender.exe", "--command"], '& "C:\\Program Files\\blender.exe" --command'),
        (["C:\\$a\\python.exe", "it's $5", "it's"], "& 'C:\\$a\\python.exe' 'it''s $5' \"it's\""),
        (["w", "a&b", "1,2", "@a", "-a.b", "", "my tool\\"], 'w "a&b" "1,2" "@a" "-a.b" "" "my tool\\\\"'),
    ],
)
def test_a_line_for_powershell(words, line):
    assert for_powershell(words) == line


@pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell 7 on PATH, as GitHub's machines have")
def test_powershell_hands_each_word_on_as_it_is(tmp_path):
    words = [
        "a b",
        "$HOME",
        "`n",
        "it's",
        'say "hi"',
        "\u201cx\u2019",
        "a&b|c;d",
        "1,2",
        "@a",
        "(a)",
        "-a.b",
        "--",
        "4.50",
    ]
    venv.create(tmp_path / "my python", symlinks=os.name != "nt")
    program = [str(wheel_python(tmp_path / "my python")), "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"]
    script = write_files(tmp_path, {"line.ps1": for_powershell([*program, *words])}) / "line.ps1"
    done = call(["pwsh", "-NoProfile", "-File", script], POWERSHELL_TELEMETRY_OPTOUT=1, POWERSHELL_UPDATECHECK="Off")
    assert json.loads(done.stdout or "null") == words, done.stderr
