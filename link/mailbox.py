"""The folder through which a server and a Blender talk. Each Blender that is switched on has its own inside it.

blender.json    what that Blender is; its time of change is the heartbeat
ID.request      renamed into place by a server
ID.taken        the same, renamed by Blender. A server withdraws a request by deleting it, so only one of them wins
ID.cancel       asks that running code be stopped
ID.reply        renamed into place by Blender
ID.blend        a copy of the open file, for a rehearsal
ID.npz          its unsaved pixels, if it has any
"""

import json
import os
import shutil
import sys
from pathlib import Path
from typing import Any

PROTOCOL = 1
HEARTBEAT = "blender.json"
HEARTBEAT_SECONDS = 1.0
PIXELS_SUFFIX = ".npz"
LOOK_ONLY, RUN_CODE = "look only", "run code"


class RefusalError(Exception):
    """A request that was not carried out, and why."""


def folder(chosen: str = "") -> Path:
    """In the home folder by default, since a client starts its servers with few other variables."""
    return Path(chosen or os.environ.get("WITNESS_LINK_FOLDER") or "~/.witness-link").expanduser().absolute()


def require_private(path: Path) -> None:
    """Whoever can write there can run code. On Windows a home folder is private, and modes say nothing."""
    status = path.stat()
    if sys.platform != "win32" and (status.st_uid != os.getuid() or status.st_mode & 0o077):
        raise RefusalError(f"The link's folder {path} must be yours alone: choose a new one, or chmod 700 it")


def send(path: Path, message: dict[str, Any]) -> None:
    partial = path.with_name(f"{path.name}.partial")
    partial.write_text(json.dumps(message), "utf-8")
    partial.replace(path)


def move_copy(request: Path, into: Path) -> None:
    """Take the copy that goes with a request's answer."""
    shutil.move(request.with_suffix(".blend"), into)
    if request.with_suffix(PIXELS_SUFFIX).exists():
        shutil.move(request.with_suffix(PIXELS_SUFFIX), into.with_suffix(PIXELS_SUFFIX))


def read(path: Path) -> dict[str, Any] | None:
    """None for a file that is missing, or is no message."""
    try:
        message = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return None
    return message if isinstance(message, dict) else None
