"""`witness test`"""

import json
import zipfile
from xml.etree import ElementTree

import pytest
from addon_support import EMPTY, addon
from support import CRASH, ROOT, call, executable, witness, witness_json, write_files

SUITE = {
    "tests/__init__.py": "",
    "tests/conftest.py": "import bpy, pytest\n@pytest.fixture\ndef cube(): return bpy.data.objects['Cube']",
    "tests/tools.py": "CORNERS = 8",
    "tests/test_a.py": f"""
        import bpy, pytest
        from .tools import CORNERS
        def test_cube(cube): assert len(cube.data.vertices) == CORNERS
        def test_crashes(): {CRASH}
        @pytest.mark.parametrize("major", [4, 5])
        def test_major(major):
            assert bpy.app.version[0] == major
        def test_raises(): bpy.data.objects["Absent"]
        def test_skips(): pytest.skip("not today")
        @pytest.mark.xfail
        def test_known(): assert False
    """,
    "tests/test_broken.py": "import no_such_module",
    "tests/test_fatal.py": CRASH,
    "tests/meshes.py": """
        import unittest
        from . import tools
        class Meshes(unittest.TestCase):
            def test_corners(self): self.assertEqual(tools.CORNERS, 8)
    """,
}


def statuses(report, run=0):
    return {each["witness"].removeprefix("tests/"): each["status"] for each in report["runs"][run]["results"]}


def test_each_test_has_a_row_on_each_blender_and_a_crash_costs_one(tmp_path):
    folder = write_files(tmp_path / "my suite", SUITE)
    before = set(folder.rglob("*"))
    options = ("--blender", "4.5", "--blender", "5.2", "--junit", tmp_path / "r.xml")
    code, report = witness_json("test", *options, cwd=folder)
    assert code == 1
    for run, (four, five) in enumerate([("pass", "fail"), ("fail", "pass")]):
        assert len(report["runs"][run]["results"]) == 10
        assert statuses(report, run) == {
            "meshes.py::Meshes::test_corners": "pass",
            "test_a.py::test_cube": "pass",
            "test_a.py::test_crashes": "crash",
            "test_a.py::test_major[4]": four,
            "test_a.py::test_major[5]": five,
            "test_a.py::test_raises": "error",
            "test_a.py::test_skips": "skip",
            "test_a.py::test_known": "pass",
            "test_broken.py": "error",
            "test_fatal.py": "crash",
        }
    failure = next(each for each in report["runs"][1]["results"] if each["status"] == "fail")
    assert (failure["line"], failure["message"]) == (8, "AssertionError: assert 5 == 4")
    assert "tests/test_a.py::test_major[4]" in failure["command"]
    assert len(ElementTree.parse(tmp_path / "r.xml").findall(".//testcase")) == 20
    assert set(folder.rglob("*")) == before


def test_pytests_arguments_and_ids_choose_and_choosing_nothing_is_no_success(tmp_path):
    write_files(tmp_path, SUITE)
    done = witness("test", "tests/test_a.py", "--", "-k", "cube", cwd=tmp_path)
    assert (done.returncode, "1 passed" in done.stdout) == (0, True)
    code, report = witness_json("test", "tests/test_a.py::test_major[5]", cwd=tmp_path)
    assert (code, statuses(report)) == (0, {"test_a.py::test_major[5]": "pass"})
    for arguments, cause in [
        (["tests/tools.py"], "no test was found"),
        (["tests/test_a.py", "--", "-k", "nothing"], "no test was found"),
        (["tests/test_a.py::test_skips"], "nothing was checked"),
        (["tests/test_a.py", "--", "--no-such-option"], "--no-such-option"),
        (["tests/test_a.py::test_absent"], "not found"),
        (["absent"], "no such file"),
        (["--repo", "mine"], "needs --addon"),
        (["--window", "--blender", "5.2"], "needs a Blender executable"),
        (["--with", "=="], "name of a package"),
    ]:
        done = witness("test", *arguments, cwd=tmp_path)
        assert (done.returncode, cause in done.stdout + done.stderr) == (2, True), arguments


FINE = "import os, sys, unittest, pytest\ndef test_a(): ...\n"
LAST = "\ndef test_c(): ..."
SESSION = "the test session"


def rows(report):
    return {name.rpartition("::")[2]: status for name, status in statuses(report).items()}


@pytest.mark.parametrize(
    ("statement", "option", "middle", "last"),
    [
        ("pytest.exit('no assets', returncode=1)", "", "error", "skip"),
        ("pytest.exit('no assets', returncode=0)", "", "error", "skip"),
        ("raise KeyboardInterrupt", "", "error", "skip"),
        ("sys.exit(0)", "", "error", "pass"),
        ("os._exit(0)", "", "crash", "pass"),
        ("assert False", "-x", "fail", "skip"),
        ("os._exit(0)", "--maxfail=1", "crash", "skip"),
    ],
)
def test_a_suite_that_is_cut_short_fails_and_names_what_never_ran(statement, option, middle, last, tmp_path):
    write_files(
        tmp_path, {"test_it.py": f"{FINE}def test_b(): {statement}{LAST}", "pytest.ini": f"[pytest]\naddopts={option}"}
    )
    code, report = witness_json("test", cwd=tmp_path)
    assert (code, rows(report)) == (1, {"test_a": "pass", "test_b": middle, "test_c": last})


@pytest.mark.parametrize(
    ("conftest", "expected", "cause"),
    [
        ("def pytest_sessionfinish(session): session.exitstatus = 1", {"test_a": "pass"}, "exited with 1"),
        ("def pytest_sessionfinish(session): session.exitstatus = 5", {"test_a": "pass"}, "exited with 5"),
        ("def pytest_runtestloop(): return True", {"test_a": "skip"}, "without running 1"),
        ("import pytest\ndef pytest_sessionstart(): pytest.exit('no assets', 0)", {}, "no assets"),
        ("raise SystemExit(0)", {}, "SystemExit"),
    ],
)
def test_what_fails_outside_any_test_has_a_row_of_its_own(conftest, expected, cause, tmp_path):
    write_files(tmp_path, {"test_it.py": FINE, "conftest.py": conftest})
    code, report = witness_json("test", cwd=tmp_path)
    assert (code, rows(report)) == (1, expected | {SESSION: "error"})
    assert cause in report["runs"][0]["results"][-1]["message"]


def test_too_little_coverage_fails_with_the_plugins_own_words(tmp_path):
    write_files(tmp_path, {"test_it.py": FINE + "def unused():\n    return 1"})
    covered = ["test", "--with", "pytest-cov", "--", "--cov=."]
    assert witness(*covered, "--cov-fail-under=50", cwd=tmp_path).returncode == 0
    done = witness(*covered, "--cov-fail-under=100", cwd=tmp_path)
    assert (done.returncode, "Required test coverage of 100%" in done.stdout) == (1, True), done.stdout


def test_a_test_whose_body_never_ran_is_no_pass(tmp_path):
    idle = """
        import unittest, pytest
        @pytest.mark.xfail(run=False)
        def test_not_run(): ...
        class Cases(unittest.TestCase):
            async def test_async(self): assert False
            def test_generator(self): yield
    """
    write_files(tmp_path, {"test_it.py": FINE, "test_idle.py": idle, "test_exits.py": "raise SystemExit(0)"})
    code, report = witness_json("test", cwd=tmp_path)
    errors = dict.fromkeys(["test_exits.py", "test_async", "test_generator"], "error")
    assert (code, rows(report)) == (1, {"test_a": "pass", "test_not_run": "skip"} | errors)
    for option in ("--setup-only", "--collect-only"):
        assert witness("test", "test_it.py", "--", option, cwd=tmp_path).returncode == 2


def test_a_local_project_is_tested_as_it_is_now(tmp_path):
    project = """
        [project]
        name = "answers"
        version = "1.0"
        dynamic = ["dependencies"]
        [tool.setuptools.dynamic]
        dependencies = {file = "needs.txt"}
    """
    test = """
        def test_value(): from answers import VALUE; assert VALUE == 1
        def test_module(): import answers.old
        def test_dependency(): import six
    """
    files = {"pyproject.toml": project, "needs.txt": "", "tests/test_it.py": test}
    folder = write_files(
        tmp_path / "my project", files | {"src/answers/__init__.py": "VALUE = 1", "src/answers/old.py": ""}
    )
    _, report = witness_json("test", "--with", ".", cwd=folder)
    assert rows(report) == {"test_value": "pass", "test_module": "pass", "test_dependency": "error"}
    write_files(folder, {"src/answers/__init__.py": "VALUE = 2", "needs.txt": "six"})
    (folder / "src/answers/old.py").unlink()
    _, report = witness_json("test", "--with", ".", cwd=folder)
    assert rows(report) == {"test_value": "fail", "test_module": "error", "test_dependency": "pass"}


@pytest.mark.parametrize("spelling", ["{name}", "answers @ {url}", "needs.txt"])
def test_a_wheel_that_was_built_again_is_installed_again(spelling, tmp_path):
    wheel = tmp_path / "answers-1.0-py3-none-any.whl"
    test = "import answers\ndef test_it(): assert answers.VALUE == 1"
    write_files(tmp_path, {"test_it.py": test, "needs.txt": wheel.as_uri()})
    for value, code in [(1, 0), (2, 1)]:
        with zipfile.ZipFile(wheel, "w") as archive:
            archive.writestr("answers.py", f"VALUE = {value}")
            archive.writestr("answers-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: answers\nVersion: 1.0\n")
            archive.writestr("answers-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            archive.writestr("answers-1.0.dist-info/RECORD", "")
        done = witness("test", "--with", spelling.format(name=wheel.name, url=wheel.as_uri()), cwd=tmp_path)
        assert done.returncode == code, done.stdout + done.stderr


def test_a_hang_costs_one_test(tmp_path):
    write_files(tmp_path, {"test_it.py": "import time\ndef test_hangs(): time.sleep(600)\ndef test_next(): ..."})
    _, report = witness_json("test", "--timeout", "3", cwd=tmp_path)
    assert statuses(report) == {"test_it.py::test_hangs": "timeout", "test_it.py::test_next": "pass"}


@pytest.mark.parametrize("repository", ["blender_org", "studio"])
def test_the_addon_is_installed_where_the_tests_look_and_packages_are_fetched(repository, tmp_path):
    folder = addon(tmp_path, EMPTY + "def explode(): raise KeyError")
    test = f"import six\nfrom bl_ext.{repository} import sample\ndef test_it(): sample.explode()"
    write_files(tmp_path, {"tests/test_it.py": test})
    _, report = witness_json("test", "tests", "--addon", folder, "--repo", repository, "--with", "six", cwd=tmp_path)
    (result,) = report["runs"][0]["results"]
    assert (result["witness"], result["message"]) == ("tests/test_it.py::test_it", "KeyError")
    assert f"{folder / '__init__.py'}:3" in result["traceback"]


@pytest.mark.linux("Debian executable")
def test_inside_blender_nothing_is_fetched_and_unittest_cases_still_run(tmp_path):
    write_files(tmp_path, SUITE | {"tests/test_a.py": "def test_plain(): ..."})
    command = [executable(), "--background", "--factory-startup", "--python", ROOT / "__main__.py", "--", "test"]
    done = call([*command, "--json", "r.json"], cwd=tmp_path, WITNESS_CACHE=tmp_path / "cache")
    assert done.returncode == 1, done.stdout + done.stderr
    assert statuses(json.loads((tmp_path / "r.json").read_text())) == {
        "meshes.py::Meshes::test_corners": "pass",
        "test_a.py::test_plain": "error",
        "test_broken.py": "error",
        "test_fatal.py": "crash",
    }
    assert not (tmp_path / "cache" / "packages").exists()


@pytest.mark.linux("Debian executable")
def test_without_pytest_a_case_that_never_ran_is_no_pass(tmp_path):
    cases = """
        import os, sys, unittest
        class Cases(unittest.TestCase):
            def test_a(self): sys.exit(0)
            def test_b(self): os._exit(0)
            def test_c(self): self._outcome.result.stop()
            def test_d(self): ...
        class Absent(unittest.TestCase):
            @classmethod
            def setUpClass(cls): raise unittest.SkipTest("no GPU")
            def test_e(self): ...
    """
    write_files(tmp_path, {"test_it.py": cases})
    command = [executable(), "--background", "--factory-startup", "--python", ROOT / "__main__.py", "--", "test"]
    chosen = [f"test_it.py::{each}" for each in ("Cases", "Absent", "Misspelt")]
    done = call([*command, *chosen, "--json", "r.json"], cwd=tmp_path, WITNESS_CACHE=tmp_path / "cache")
    assert done.returncode == 1, done.stdout + done.stderr
    assert rows(json.loads((tmp_path / "r.json").read_text())) == {
        "test_a": "fail",
        "test_b": "crash",
        "test_c": "pass",
        "test_d": "error",
        "setUpClass (test_it.Absent)": "skip",
        "Misspelt": "error",
    }


@pytest.mark.linux("Debian executable")
@pytest.mark.parametrize("command", ["test", "try"])
def test_inside_an_executable_with_a_window_a_menu_opens(command, tmp_path):
    code = """
        import bpy, unittest
        class Window(unittest.TestCase):
            def test_menu(self):
                assert not bpy.app.background and bpy.context.region.width > 100
                bpy.ops.wm.call_menu(name="VIEW3D_MT_object")
    """
    write_files(tmp_path, {"test_window.py": code})
    arguments = [command, "test_window.py", "--blender", executable()]
    assert witness(*arguments, cwd=tmp_path).returncode == 1
    done = witness(*arguments, "--window", cwd=tmp_path, DISPLAY="", WAYLAND_DISPLAY="")
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_src_layout_is_found_and_a_missing_package_names_the_option(tmp_path):
    files = {
        "project/pyproject.toml": "",
        "project/src/answers/__init__.py": "VALUE = 1",
        "project/tests/test_a.py": "import answers\ndef test_value(): assert answers.VALUE == 1",
        "project/tests/test_b.py": "import yaml",
        "project/tests/test_c.py": "import bgl",
        "project/tests/test_d.py": "import answers.absent",
    }
    write_files(tmp_path, files)
    _, report = witness_json("test", "project/tests", "--blender", "5.2", cwd=tmp_path)
    results = report["runs"][0]["results"]
    assert {each["witness"].rpartition("/")[2]: (each["status"], each["message"]) for each in results} == {
        "test_a.py::test_value": ("pass", ""),
        "test_b.py": ("error", "ModuleNotFoundError: No module named 'yaml'; if that is a package, add --with PyYAML"),
        "test_c.py": ("error", "ModuleNotFoundError: No module named 'bgl'"),
        "test_d.py": ("error", "ModuleNotFoundError: No module named 'answers.absent'"),
    }

    write_files(tmp_path, {"project/tests/conftest.py": "import answers, syrupy"})
    done = witness("test", cwd=tmp_path / "project")
    assert (done.returncode, "add --with syrupy" in done.stdout + done.stderr) == (1, True)
