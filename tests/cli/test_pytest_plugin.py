import sys

import pytest
import uv
from support import call, witness, write_files

ON_FIVE = """
    from witness import Falsifier, Gate, Needs, Witness

    class OnFive(Witness):
        "Holds from 5.0."
        gate = Gate("The major version", equals=5)
        idle = Falsifier("Changes nothing", trips=gate, versions=">=5.0")
        def measure(self):
            yield self.gate.of(self.blender[0])

    class Later(OnFive):
        "Needs a later Blender."
        needs = Needs(">=9.0", "not yet")
        idle = None
"""


def run_pytest(folder, *arguments):
    done = call([sys.executable, "-m", "pytest", "-v", *arguments], cwd=folder)
    return done.returncode, done.stdout + done.stderr


@pytest.fixture
def project(tmp_path):
    host_test = "import sys\ndef test_host(): assert 'bpy' not in sys.modules"
    return write_files(tmp_path, {"checks/on_five.py": ON_FIVE, "test_host.py": host_test, "pytest.ini": ""})


BOTH = ["--witness-blender", "4.5", "--witness-blender", "5.2"]


def test_items_for_each_blender_then_last_failed_and_exit_first(project):
    code, output = run_pytest(project, *BOTH)
    assert (code, "2 failed, 2 passed, 2 skipped" in output) == (1, True), output
    assert "FAILED checks/on_five.py::on-five[4.5]" in output
    assert "measured 4, expected == 5" in output
    assert "not caught: every gate held" in output
    assert "2 failed" in (output := run_pytest(project, *BOTH, "--lf")[1])
    assert "passed" not in output
    assert "1 failed" in run_pytest(project, *BOTH, "--lf", "-x")[1]


def test_keywords_markers_and_xdist(project):
    code, output = run_pytest(project, *BOTH, "-k", "on-five and 5.2", "-m", "not falsifier", "-n", "2")
    assert (code, " 1 passed" in output) == (0, True), output


def test_it_stays_out_of_the_way_unless_asked(project):
    assert " 1 passed in" in run_pytest(project)[1]
    code, output = run_pytest(project, "--witness-blender", "nowhere")
    assert (code, "no Blender at 'nowhere'" in output, "Traceback" in output) == (4, True, False)


@pytest.mark.parametrize(("version", "code"), [("7.4.4", 4), ("8.0.0", 0)])
def test_the_oldest_pytest_works_and_the_one_before_is_refused_in_one_line(version, code, project, tmp_path_factory):
    old = tmp_path_factory.mktemp("pytest")
    done = call([uv.find_uv_bin(), "pip", "install", "--python", sys.executable, "--target", old, f"pytest=={version}"])
    assert done.returncode == 0, done.stderr
    command = [sys.executable, "-m", "pytest"]
    assert f"pytest-{version}" in (output := call(command, project, PYTHONPATH=old).stdout)
    assert " 1 passed in" in output
    done = call([*command, "--witness-blender", "5.2", "-m", "not falsifier"], project, PYTHONPATH=old)
    assert done.returncode == code, done.stdout + done.stderr
    if code:
        (line,) = (done.stdout + done.stderr).strip().splitlines()
        assert "needs pytest 8 or newer, and this is 7.4.4" in line
    else:
        assert "2 passed, 1 skipped" in done.stdout


def test_a_file_that_does_not_load_fails_as_an_item(project):
    write_files(project, {"checks/broken.py": "from witness import Witness\nimport nothing\n"})
    code, output = run_pytest(
        project, "--witness-blender", "5.2", "checks/broken.py", "checks/on_five.py::on-five[5.2]"
    )
    assert (code, "broken.py:2: ModuleNotFoundError" in output, "1 failed, 1 passed" in output) == (1, True, True), (
        output
    )


def test_the_settings_of_an_addon_are_enough(tmp_path):
    witness("new", "addon", tmp_path / "ring")
    code, output = run_pytest(tmp_path / "ring", "-k", "5.2")
    assert (code, "4 passed, 4 deselected" in output) == (0, True), output


def test_a_session_in_which_every_witness_skips_is_not_green(project):
    code, output = run_pytest(project, "--witness-blender", "5.2", "-k", "later")
    assert (code, "nothing was checked" in output) == (5, True), output
