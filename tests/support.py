"""What the tests share: the real Blenders, and the command line as a person runs it."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import textwrap
import time
from contextlib import suppress
from pathlib import Path

import pytest

from witness.core.versions import DEFAULT_RELEASE, LTS_RELEASES, RELEASES
from witness.runner import blenders

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
WITNESS = [sys.executable, str(ROOT / "__main__.py")]
# Python that kills its process on every system. On Windows, ctypes would turn a bad read into an exception.
CRASH = "__import__('faulthandler')._read_null()"
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed, as under wine")

# The groups of Blenders that the tests run on. `scripts/versions` prints them for the shell.
ALL_VERSIONS = [str(each) for each in RELEASES]
NEWEST_VERSION = ALL_VERSIONS[-1]
DEFAULT_VERSION = str(DEFAULT_RELEASE)
RECENT_LTS_VERSIONS = [str(each) for each in LTS_RELEASES[-2:]]
# The current series, and the LTS releases before it.
MAIN_VERSIONS = [str(each) for each in RELEASES if each in LTS_RELEASES or each[0] == RELEASES[-1][0]]


def since(first):
    """That release and each later one, as a report lists them."""
    return ALL_VERSIONS[ALL_VERSIONS.index(first) :]


def environment(**extra):
    """This process's, less what would change how the command under test behaves."""
    unwanted = ("WITNESS_BLENDER", "GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE")
    kept = {name: value for name, value in os.environ.items() if name not in unwanted and "PYTEST" not in name}
    return kept | {name: str(value) for name, value in extra.items()}


def call(command, cwd=None, timeout=900, input=None, **extra_environment):
    return subprocess.run(
        [str(word) for word in command],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        cwd=cwd,
        env=environment(PWD=cwd or Path.cwd(), **extra_environment),  # Blender trusts PWD.
        timeout=timeout,
        input=input,
        check=False,
    )


def commit_all(folder):
    """Commit all in that folder, which becomes a repository if it is none. Returns the commit."""
    who = ["-c", "user.name=Tests", "-c", "user.email=tests@example.org", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*who, "commit", "--allow-empty", "-m", "Work"], ["rev-parse", "HEAD"]):
        done = call(["git", *command], cwd=folder)
        assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def words_of(line):
    """Of a command that Witness printed for this system's shell."""
    if os.name != "nt":
        return shlex.split(line)
    return [each.strip("\"'") for each in shlex.split(line.removeprefix("& "), posix=False)]


def witness(*arguments, **options):
    """Run the command line in a process of its own."""
    return call([*WITNESS, *arguments], **options)


def witness_json(*arguments, **options):
    """The exit code and the parsed report of a command that takes `--json -`."""
    done = witness(*arguments, "--json", "-", **options)
    assert done.stdout.startswith("{"), done.stdout + done.stderr
    return done.returncode, json.loads(done.stdout)


def results_by_name(report, run=0):
    return {result["witness"]: result for result in report["runs"][run]["results"]}


def wheel_python(version):
    """The Python that has this version's `bpy` wheel, fetched if need be."""
    return blenders.resolve([version])[0].program


def executable():
    """A real Blender with a window, which `scripts/test` names in WITNESS_BLENDER."""
    assert os.environ.get("WITNESS_BLENDER"), "set WITNESS_BLENDER to a Blender executable, or use scripts/test"
    return Path(os.environ["WITNESS_BLENDER"])


def executable_or_wheel():
    """A Blender from before 5.0, by its path. Only on Linux do the tests have an executable."""
    return executable() if sys.platform == "linux" else wheel_python("4.2")


def catalogue_files(topic="*"):
    """The catalogue by the folder listing, for the counts that discovery is held to."""
    return sorted(ROOT.glob(f"witnesses/{topic}/[!_]*.py"))


def gltf_errors(folder):
    """What the Khronos validator finds wrong with the .glb files under a folder."""
    done = call(["node", FIXTURES / "validate_gltf.js", *sorted(folder.rglob("*.glb"))])
    return "" if done.returncode == 0 else done.stdout + done.stderr or "The validator failed"


def wait_until(condition, patience=180):
    """The limit only ends a test that would hang; no test is about how long something takes."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.03)
    return value


def processes_mentioning(folder):
    """The ids of the processes whose command line names a path under this folder."""
    import psutil

    found = []
    for each in psutil.process_iter():
        with suppress(psutil.Error, OSError):  # Under wine, one that is just ending gives the second.
            if str(folder) in " ".join(each.cmdline()):
                found.append(each.pid)
    return found


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
    return folder
