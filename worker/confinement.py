"""What the system really refuses a confined worker, found by trying."""

import os
import socket
from functools import cache
from pathlib import Path

from ..runner.protocol import CONFINED_TO, UNCONFINED

_FOLDER = os.environ.get(CONFINED_TO)  # Read before other people's code can change it.


def writable_folder() -> Path:
    assert _FOLDER is not None, "other people's code runs only in a confined job"
    return Path(_FOLDER)


@cache
def shortfall() -> str:
    """A sentence for the report; empty where the system refuses both writes and the network, or was not asked to."""
    if _FOLDER is None:
        return ""
    tried = {"writes outside the scratch folder": _write_outside, "the network": _bind_to_loopback}
    allowed = []
    for name, attempt in tried.items():
        try:
            attempt()
        except OSError:
            continue
        allowed.append(name)
    if not allowed:
        return ""
    return f"{UNCONFINED}this system does not refuse {' or '.join(allowed)}, so only Python code was stopped."


def _write_outside() -> None:
    beside = Path(f"{_FOLDER}.{os.getpid()}")
    beside.touch()
    beside.unlink()


def _bind_to_loopback() -> None:
    with socket.socket() as trial:
        trial.bind(("127.0.0.1", 0))
