"""pytest and other packages for a Blender's Python. They lie in a folder of ours, and never in that Blender."""

import hashlib
import importlib.util
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from ..api_record import record
from ..core.errors import UsageError
from ..core.launch import running_blender
from ..core.paths import cache_folder
from .wheel_cache import WHEEL_READY

_PYTEST = "pytest>=8"
# `six`, `six>=1.16` or `six[all]`, but not `dist/six.whl` or `six @ file:///six`.
_NAME = re.compile(r"[A-Za-z0-9][^/\\@:]*")
_URL = re.compile(r"([A-Za-z0-9][^/\\@]*@\s*)?[a-z][a-z0-9+]+:.+")
_PATH = re.compile(r"(?:[A-Za-z0-9][\w.-]*\s*@\s*)?(.+?)(\[[\w\s,.-]*\])?")
_FILES = (".whl", ".zip", ".tar.gz", ".txt")
_MISSING = re.compile(r"No module named '(\w+)'|No package metadata was found for ([\w.-]+)")
# Where a package is not called as its module is.
_PACKAGE_OF = {
    "PIL": "pillow",
    "yaml": "PyYAML",
    "cv2": "opencv-python",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "bs4": "beautifulsoup4",
    "dateutil": "python-dateutil",
    "dotenv": "python-dotenv",
    "attr": "attrs",
    "git": "GitPython",
    "pxr": "usd-core",
    "pkg_resources": "setuptools",
}


def advice_for(message: str) -> str:
    """What to add to the message of a suite that lacks a package. Nothing if it is about something else."""
    if "unrecognized arguments" in message:
        return "; if a plugin of pytest takes that, add --with PLUGIN"
    found = _MISSING.search(message)
    if not found:
        return ""
    module, distribution = found.groups("")
    if distribution:
        return f"; add --with {distribution}, or --with . if that is this project"
    if module in sys.stdlib_module_names or module.startswith(("bpy", "_bpy", "bl_")) or record.namespace(module):
        return ""
    return f"; if that is a package, add --with {_PACKAGE_OF.get(module, module)}"


def is_from_index(package: str) -> bool:
    """Only such a package may be cached: what a path or a URL holds can change under the same name."""
    return bool(_NAME.fullmatch(package)) and not package.partition("[")[0].endswith(_FILES)


def installer_arguments(package: str) -> list[str]:
    """What uv takes for a name, a URL, a project's folder, an archive or a requirements file."""
    if is_from_index(package) or _URL.fullmatch(package):
        return [package]
    match = _PATH.fullmatch(package)
    path, extras = match.groups("") if match and not os.path.exists(package) else (package, "")
    if not os.path.exists(path):
        raise UsageError(f"--with takes the name of a package, or a file or folder that exists, not {package!r}")
    path = os.path.abspath(path)
    if os.path.isdir(path):
        # A copy would come through setuptools' build/ folder, which keeps the modules that have been deleted.
        return ["--editable", path + extras]
    return ["--requirement", path] if path.endswith(".txt") else [path + extras]


def with_pytest(python: str, numpy: str, more: Sequence[str], scratch: Path) -> Path | None:
    """The folder to import them from. None if it is not in the cache and nothing may be fetched from here.

    With a path or a URL among them it is made in `scratch`, which lasts for one run.
    """
    requirements = [_PYTEST, *(word for each in sorted(more) for word in installer_arguments(each))]
    # What needs numpy must fit the one that Blender has.
    constraints = [f"numpy=={numpy}"] if more and numpy else []
    digest = hashlib.sha256("\n".join(requirements + constraints).encode()).hexdigest()[:12]
    may_cache = all(map(is_from_index, more))
    folder = (cache_folder() / "packages" if may_cache else scratch) / f"python{python}-{digest}"
    if not (folder / WHEEL_READY).exists():
        if running_blender() or importlib.util.find_spec(".fetch", __package__) is None:
            return None
        from .fetch import fetch_packages  # Not in the extension's zip.

        fetch_packages(requirements, constraints, python, folder, refresh=not may_cache)
    return folder
