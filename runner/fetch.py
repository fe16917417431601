"""Fetching Blender's own `bpy` wheel, and packages for it, into the cache. This file stays out of the zip."""

import contextlib
import importlib
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from ..core.errors import UsageError
from ..core.paths import cache_folder
from ..core.versions import RELEASES, Version, python_of
from . import wheel_platforms
from .wheel_cache import WHEEL_READY, is_fetched, wheel_python
from .workspace import Workspace


def fetch_wheel(version: Version, folder: Path) -> None:
    """Make `folder` a virtual environment with that Blender, in place of whatever is left of an earlier one."""
    python, ready = wheel_python(folder), folder / WHEEL_READY
    python_version = python_of(version)
    requirements = [f"bpy=={version}{'.*' if version == version.release else ''}"]
    if python_version == "3.11":
        requirements.append("numpy<2")  # These are built against numpy 1, and 4.3 and 4.4 do not say so.
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with _locked(folder.parent / "fetch.lock"):
            if is_fetched(folder):
                return  # Another run fetched it while this one waited.
            print(f"Fetching Blender {version} (the bpy wheel, about 0.9 GB) into {folder}", file=sys.stderr)
            uv = [_uv(), "--quiet"]
            shutil.rmtree(folder, ignore_errors=True)
            try:
                _run([*uv, "venv", "--no-project", "--python", _python(python_version), str(folder)])
                # Compiled now, since where Python may not write bytecode every start would take seconds longer.
                _run([*uv, "pip", "install", "--compile-bytecode", "--python", str(python), *requirements])
                ready.touch()
            finally:
                if not ready.exists():
                    shutil.rmtree(folder, ignore_errors=True)
    except (OSError, _StepFailed) as error:
        cause = _why_unpublished(version.release) or error
        raise UsageError(f"could not fetch Blender {version}: {cause}") from None


def fetch_packages(requirements: list[str], constraints: list[str], python: str, folder: Path, refresh: bool) -> None:
    """Fill `folder` with those packages, for that version of Python. With `refresh`, uv reuses no earlier build."""
    named = ", ".join(each for each in requirements if not each.startswith("-"))
    # Relative to the cache, where uv runs: it splits this option at spaces.
    pins = Path("packages", "constraints.txt")
    try:
        (cache_folder() / pins.parent).mkdir(parents=True, exist_ok=True)
        with _locked(cache_folder() / pins.parent / "fetch.lock"):
            if (folder / WHEEL_READY).exists():
                return
            print(f"Fetching {named} for Python {python} into {folder}", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            (cache_folder() / pins).write_text("\n".join(constraints), "utf-8")
            options = ["--python", sys.executable, "--python-version", python, "--target", str(folder)]
            options += ["--constraint", str(pins), *(["--refresh"] if refresh else [])]
            _run([_uv(), "--quiet", "pip", "install", *options, *requirements])
            (folder / WHEEL_READY).touch()
    except (OSError, _StepFailed) as error:
        raise UsageError(f"could not fetch {named}: {error}") from None


def _why_unpublished(release: Version) -> str:
    """Asked only after a fetch has failed, since a person's own index may have more wheels than Blender's."""
    published = wheel_platforms.releases()
    if release in published or (published and release not in RELEASES):
        return ""
    newest = f"--blender {published[-1]}, the newest that has one, or " if published else ""
    return f"it has no bpy wheel for {wheel_platforms.name()}; use {newest}--blender PATH with an installed Blender"


class _StepFailed(Exception):
    pass


def _run(command: list[str]) -> None:
    """Under a janitor, or a download would outlive a killed run and write into the next one's folder."""
    with contextlib.closing(Workspace()) as workspace:
        # Run in the cache, so that the settings of a project in the working folder do not steer uv.
        process = workspace.start(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, cwd=cache_folder()
        )
        try:
            while process.returncode is None:
                # In short waits, since on Windows Ctrl-C does not end a long one.
                with contextlib.suppress(subprocess.TimeoutExpired):
                    output = process.communicate(timeout=0.2)[0]
        finally:
            workspace.stop(process)
    if process.returncode:
        raise _StepFailed(" ".join(output.decode("utf-8", "replace").split())[-400:])


def _python(version: str) -> str:
    """An installed Python of that version where uv would miss it; else the version, for uv to find or fetch."""
    if version == f"{sys.version_info.major}.{sys.version_info.minor}":
        return sys.executable
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    inactive = sorted(pyenv.glob(f"versions/{version}.*[0-9]/bin/python"))
    return str(inactive[-1]) if inactive else version


def _uv() -> str:
    """The uv that came with this package, or one on the path; a bare checkout gets its own in the cache."""
    with contextlib.suppress(ImportError, FileNotFoundError):
        return str(importlib.import_module("uv").find_uv_bin())
    own = cache_folder() / "uv"
    places = os.pathsep.join(str(own / name) for name in ("bin", "Scripts"))
    for uv in (shutil.which("uv", path=places), shutil.which("uv")):
        # A version manager's stand-in may be on the path with nothing behind it.
        if uv and subprocess.run([uv, "--version"], capture_output=True, check=False).returncode == 0:
            return uv
    _run([sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--target", str(own), "uv"])
    if uv := shutil.which("uv", path=places):
        return uv
    raise _StepFailed("uv is needed; install it with `pip install uv`")


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Hold a lock that the system releases if this process dies."""
    with open(path, "a+b") as file:
        if sys.platform == "win32":
            import msvcrt

            while True:
                with contextlib.suppress(OSError):
                    msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
                    break
                time.sleep(0.5)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield
