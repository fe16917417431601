"""The latest reading of each add-on. The host keeps them, since a worker may write only in its own folder."""

import contextlib
import hashlib
import json
import os
from pathlib import Path
from typing import Any

from ...core.paths import user_folder, write_whole
from .listing import Installed


def load(addon: Installed) -> dict[str, Any] | None:
    """Its `digest` tells a worker whether it still holds."""
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        kept: dict[str, Any] = json.loads(_file_of(addon).read_bytes())
        if addon.path and isinstance(kept["digest"], str):
            return kept
    return None


def store(addon: Installed, reading: dict[str, Any]) -> None:
    if addon.path:
        with contextlib.suppress(OSError):
            write_whole(_file_of(addon), json.dumps(reading))


def _file_of(addon: Installed) -> Path:
    return user_folder() / "installed" / f"{hashlib.sha256(os.fsencode(addon.path)).hexdigest()[:16]}.json"
