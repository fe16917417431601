"""Where a fetched `bpy` wheel lies: one virtual environment for each version."""

import sys
from pathlib import Path

from ..core.paths import cache_folder
from ..core.versions import Version

WHEEL_READY = "ready"


def wheel_folder(version: Version) -> Path:
    return cache_folder() / "blenders" / str(version)


def wheel_python(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def is_fetched(folder: Path) -> bool:
    """Whether the fetch ended, and neither the Python nor Blender has been removed since."""
    packages = "Lib/site-packages" if sys.platform == "win32" else "lib/python*/site-packages"
    has_blender = any(folder.glob(f"{packages}/bpy/__init__.*"))
    return has_blender and (folder / WHEEL_READY).exists() and wheel_python(folder).exists()
