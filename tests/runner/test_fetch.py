"""Fetching wheels, each test into a cache of its own and from an index of its own."""

import contextlib
import platform
import signal
import socket
import subprocess
import sys
import zipfile

import pytest
from support import WITNESS, environment, witness, write_files

from witness.core.errors import UsageError
from witness.core.versions import DEFAULT_RELEASE
from witness.runner import blenders, fetch
from witness.runner.wheel_cache import is_fetched, wheel_folder

OLDER = "4.5"


@pytest.fixture
def index(tmp_path, monkeypatch):
    """uv's settings: a folder with a `bpy` of a few bytes, which is enough to be fetched and fails to load."""
    (tmp_path / "index").mkdir()
    for name, version in (("bpy", f"{OLDER}.0"), ("numpy", "1.0")):
        with zipfile.ZipFile(tmp_path / "index" / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
            info = f"{name}-{version}.dist-info"
            wheel.writestr(f"{name}/__init__.py", "raise ImportError('file too short')")
            wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
            wheel.writestr(f"{info}/RECORD", "")
    settings = write_files(tmp_path, {"uv.toml": 'no-index = true\nfind-links = ["index"]'}) / "uv.toml"
    monkeypatch.setenv("UV_CONFIG_FILE", str(settings))
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "uv"))
    monkeypatch.setenv("WITNESS_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("WITNESS_BLENDER", raising=False)
    return settings


def test_a_cached_wheel_that_lost_its_blender_is_fetched_again(index, capsys):
    blenders.resolve([OLDER])
    (module,) = wheel_folder(OLDER).rglob("bpy/__init__.py")
    blenders.resolve([OLDER])
    assert capsys.readouterr().err.count("Fetching") == 1
    module.unlink()
    blenders.resolve([OLDER])
    assert module.exists()


def test_a_cached_wheel_that_does_not_load_names_the_folder_to_delete(index):
    done = witness("run", "wave-displace", "--blender", OLDER)
    assert done.returncode == 2
    assert f"file too short. If the cached copy is damaged, delete {wheel_folder(OLDER)} " in done.stderr


@pytest.mark.parametrize("how", ["killed", pytest.param("interrupted", marks=pytest.mark.posix("SIGINT to send"))])
def test_a_download_ends_with_the_run_that_started_it(how, index):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(120)
        index.write_text(f'index-url = "http://127.0.0.1:{silent.getsockname()[1]}/"')
        command = [*WITNESS, "run", "wave-displace", "--blender", OLDER]
        with subprocess.Popen(command, env=environment(UV_HTTP_TIMEOUT=600, NO_PROXY="127.0.0.1")) as run:
            try:
                download = silent.accept()[0]
                download.settimeout(60)
                assert download.recv(4) == b"GET "
            finally:
                run.kill() if how == "killed" else run.send_signal(signal.SIGINT)
        with download, contextlib.suppress(ConnectionResetError):
            while download.recv(4096):  # Times out if uv is still there, waiting for its answer.
                pass
    assert not is_fetched(wheel_folder(OLDER))
    assert how == "killed" or (run.returncode, wheel_folder(OLDER).exists()) == (130, False)


def pretend(monkeypatch, system, machine, libc=("glibc", "2.36")):
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setattr(platform, "libc_ver", lambda: libc)


@pytest.mark.parametrize(
    ("system", "machine", "version"),
    [
        ("Linux", "x86_64", str(DEFAULT_RELEASE)),
        ("Windows", "AMD64", str(DEFAULT_RELEASE)),
        ("Windows", "ARM64", str(DEFAULT_RELEASE)),
        ("Darwin", "arm64", str(DEFAULT_RELEASE)),
        ("Darwin", "x86_64", "4.5"),
    ],
)
def test_the_default_is_a_wheel_that_the_platform_has(system, machine, version, index, monkeypatch):
    pretend(monkeypatch, system, machine)
    fetched = []
    monkeypatch.setattr(fetch, "fetch_wheel", lambda version, folder: fetched.append(version))
    assert [str(each.version) for each in blenders.resolve([])] == [*map(str, fetched)] == [version]


@pytest.mark.parametrize(
    ("machine", "libc", "name"),
    [
        ("aarch64", ("glibc", "2.36"), "Linux on aarch64,"),
        ("x86_64", ("", ""), "Linux on x86_64 without glibc 2.28"),
        ("x86_64", ("glibc", "2.17"), "Linux on x86_64 without glibc 2.28"),
    ],
)
def test_with_no_wheel_it_is_the_blender_on_the_path_or_advice(machine, libc, name, index, tmp_path, monkeypatch):
    pretend(monkeypatch, "Linux", machine, libc)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match=f"no bpy wheel for {name}.*install Blender.*--blender PATH"):
        blenders.resolve([])
    program = tmp_path / ("blender.exe" if sys.platform == "win32" else "blender")
    program.touch(0o755)
    assert [(each.program, each.is_python) for each in blenders.resolve([])] == [(program, False)]


def test_a_version_that_the_platform_lacks_names_one_that_it_has(index, monkeypatch):
    pretend(monkeypatch, "Darwin", "x86_64")
    with pytest.raises(UsageError, match=r"5\.0: it has no bpy wheel for macOS on x86_64; use --blender 4\.5, "):
        blenders.resolve(["5.0"])
    with pytest.raises(UsageError, match=r"4\.2: .*bpy==4\.2"):
        blenders.resolve(["4.2"])
