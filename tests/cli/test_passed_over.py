"""No command is green on files that it did not read."""

import json
import os
import subprocess

import pytest
from gltf_models import glb
from support import WITNESS, call, witness, write_files

from witness.core.results import Report, Result, Run, Status
from witness.pipeline.audit.checks import CHECKS
from witness.reports import json_report

FINE, BROKEN = "import bpy\n", "import bpy\nbpy.context.scene.no_such_thing\n"
HOLDS = """
    from witness import Gate, Witness
    class Holds(Witness):
        "A claim."
        gate = Gate("It holds", equals=1)
        def measure(self):
            yield self.gate.of(1)
"""
EXCLUDING = {"witness.toml": '[lint]\nexclude = ["vendor"]', "vendor/old.py": BROKEN, "src/a.py": FINE, "docs/a.md": ""}
needs_modes = pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits, and links need a privilege")


def with_locked(folder, mode, *arguments, cwd):
    """Run the command while a folder is closed to it, which for root takes giving up a capability."""
    plain = ["setpriv", "--bounding-set", "-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    folder.chmod(mode)
    try:
        return call([*plain, *WITNESS, *arguments], cwd=cwd)
    finally:
        folder.chmod(0o755)


@pytest.mark.parametrize(
    ("paths", "code", "said"),
    [
        ("docs", 2, "no Python file is in docs"),
        ("src docs", 2, "Not checked: no Python file is in docs"),
        ("vendor", 2, "vendor, which `exclude` names"),
        (".", 0, "Left out: vendor, which `exclude` names"),
        ("src vendor", 0, "Left out: vendor, which `exclude` names"),
        ("vendor/old.py", 0, "old.py, which `exclude` names"),  # As the pre-commit hook gives it.
    ],
)
def test_lint_says_what_it_passed_over(tmp_path, paths, code, said):
    done = witness("lint", *paths.split(), cwd=write_files(tmp_path, EXCLUDING))
    assert (done.returncode, said in done.stderr) == (code, True), done.stderr


@needs_modes
@pytest.mark.parametrize("mode", [0o000, 0o444])
def test_lint_reads_the_rest_and_exits_2_for_a_closed_folder(tmp_path, mode):
    write_files(tmp_path, {"p/a.py": FINE, "p/locked/b.py": BROKEN})
    done = with_locked(tmp_path / "p/locked", mode, "lint", "p", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (2, "Not checked: cannot read p/locked: Permission denied\n")
    assert "in 1 file" in done.stdout
    done = with_locked(tmp_path / "p/locked", mode, "lint", "p", "--baseline=b.json", "--write-baseline", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "b.json").exists()) == (2, False)


@needs_modes
def test_lint_names_the_links_that_it_does_not_follow(tmp_path):
    write_files(tmp_path, {"p/sub/a.py": FINE, "elsewhere/b.py": BROKEN})
    for name, target in {"out": "../elsewhere", "inside": "sub", "gone": "nowhere"}.items():
        (tmp_path / "p" / name).symlink_to(target)
    done = witness("lint", "p", cwd=tmp_path)
    assert (done.returncode, [line.split()[2] for line in done.stderr.splitlines()]) == (0, ["p/out", "p/gone"])
    (tmp_path / "p/gone.py").symlink_to("nowhere.py")
    assert witness("lint", "p", cwd=tmp_path).returncode == 1


@needs_modes
@pytest.mark.parametrize("mode", [0o000, 0o444])
@pytest.mark.parametrize("command", ["audit", "prepare --engine godot --out out"])
def test_a_closed_or_empty_folder_of_models_is_an_error_in_the_report(tmp_path, command, mode):
    write_files(tmp_path, {"p/locked/b.glb": glb(), "none/notes.txt": ""})
    done = with_locked(tmp_path / "p/locked", mode, *command.split(), "p", "none", "--json", "-", cwd=tmp_path)
    assert done.returncode == 2
    assert [(each["status"], each["message"]) for each in json.loads(done.stdout)["assets"]] == [
        ("error", "p/locked: cannot be read (Permission denied)"),
        ("error", "none: is a folder that holds no model"),
    ]


def test_a_profile_that_checks_nothing_is_refused(tmp_path):
    write_files(tmp_path, {"a.glb": glb(), "p.toml": "[severities]\n" + "".join(f'{c} = "off"\n' for c in CHECKS)})
    done = witness("audit", "a.glb", "--profile", "p.toml", cwd=tmp_path)
    assert (done.returncode, "turns every check off" in done.stderr) == (2, True)


@needs_modes
def test_a_closed_folder_of_witnesses_is_a_gap_in_every_report(tmp_path):
    write_files(tmp_path, {"p/holds.py": HOLDS, "p/locked/more.py": HOLDS})
    gap = "cannot read p/locked: Permission denied"
    done = with_locked(tmp_path / "p/locked", 0, "run", "p", "--json", "r.json", cwd=tmp_path)
    assert (done.returncode, done.stderr, "1 passed" in done.stdout) == (2, f"Not checked: {gap}\n", True)
    assert witness("report", "r.json", "--junit", "r.xml", "--html", "r.html", cwd=tmp_path).returncode == 1
    assert f'<error message="{gap}"' in (tmp_path / "r.xml").read_text()
    assert gap in (tmp_path / "r.html").read_text()
    for command in ("list p", "gallery p --out site", "report r.json p"):
        done = with_locked(tmp_path / "p/locked", 0, *command.split(), cwd=tmp_path)
        assert (done.returncode, gap in done.stderr) == (2, True), command


def test_a_project_path_with_no_witness_is_a_gap_and_no_falsifier_is_said(tmp_path):
    write_files(tmp_path, {"witness.toml": 'paths = ["a", "b"]', "a/holds.py": HOLDS, "b/notes.txt": ""})
    done = witness("run", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (2, f"Not checked: no witness is in {tmp_path / 'b'}\n")
    assert witness("run", "holds", cwd=tmp_path).returncode == 0
    done = witness("falsify", "holds", "driver-wave", "--jobs", "1", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "Left out: with no falsifier that applies: holds\n")


def report_of(name="turntable", status=Status.PASS, **more):
    return json_report.render(Report([Run("5.2.0", [Result(name, status=status)])], **more))


@pytest.mark.parametrize(
    ("after", "code"),
    [
        (report_of(), 0),
        (report_of("other", Status.FAIL), 1),
        (report_of("other"), 2),
        (report_of(status=Status.SKIP), 2),
        (report_of(interrupted=True), 2),
    ],
    ids=["same", "new and broken", "unrelated", "skipped", "incomplete"],
)
def test_diff_is_not_green_when_it_compared_nothing(tmp_path, after, code):
    write_files(tmp_path, {"a.json": report_of(), "b.json": after})
    assert witness("diff", "a.json", "b.json", cwd=tmp_path).returncode == code


def test_a_gallery_of_reports_that_hold_none_of_its_witnesses(tmp_path):
    write_files(tmp_path, {"r.json": report_of("other")})
    done = witness("gallery", "turntable", "--reports", "r.json", "--no-render", "--out", "site", cwd=tmp_path)
    assert (done.returncode, "hold none of these witnesses" in done.stderr) == (2, True)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="only Linux has a device that is always full")
@pytest.mark.parametrize("command", ["lint a.py", "--version"])
def test_a_full_standard_output_is_one_line(tmp_path, command):
    write_files(tmp_path, {"a.py": FINE})
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [*WITNESS, *command.split()], stdout=full, stderr=subprocess.PIPE, cwd=tmp_path, text=True
        )
    assert (done.returncode, done.stderr) == (2, "witness: cannot write the output: No space left on device\n")


def test_a_misspelt_command_does_not_turn_an_uncaught_falsifier_green(tmp_path):
    done = witness("report", write_files(tmp_path, {"r.json": report_of(command="Falsify")}))
    assert (done.returncode, "'Falsify' is not the name of a command" in done.stderr) == (2, True)
