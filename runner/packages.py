"""pytest and other packages for a Blender's Python. They lie in our cache, and never in that Blender."""

import hashlib
import importlib.util
from collections.abc import Sequence
from pathlib import Path

from ..core.launch import running_blender
from ..core.paths import cache_folder
from .wheel_cache import WHEEL_READY

_PYTEST = "pytest>=8"


def with_pytest(python: str, numpy: str, more: Sequence[str]) -> Path | None:
    """The folder to import them from. None if it is not in the cache and nothing may be fetched from here."""
    requirements = [_PYTEST, *sorted(more)]
    # What needs numpy must fit the one that Blender has.
    constraints = [f"numpy=={numpy}"] if more and numpy else []
    digest = hashlib.sha256("\n".join(requirements + constraints).encode()).hexdigest()[:12]
    folder = cache_folder() / "packages" / f"python{python}-{digest}"
    if not (folder / WHEEL_READY).exists():
        if running_blender() or importlib.util.find_spec(".fetch", __package__) is None:
            return None
        from .fetch import fetch_packages  # Not in the extension's zip.

        fetch_packages(requirements, constraints, python, folder)
    return folder
