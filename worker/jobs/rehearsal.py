"""Run an assistant's code on a copy of a scene, and take a picture of the result."""

import os
from pathlib import Path
from typing import Any

from ...link import copies, history, running, tools
from ..guard import Guard


def run(copy: dict[str, str], code: str, timeout: float, folder: str) -> dict[str, Any]:
    copies.load(**copy)
    running.leave_edit_mode()
    os.chdir(folder)
    Guard().switch_on()
    request = Path(copy["path"])
    answer = tools.answer("run", {"code": code, "timeout": timeout}, request, history.Host())
    if "error" in answer:
        return answer
    picture = tools.answer("look", {"view": "sides"}, request, history.Host())
    return answer | ({"no_picture": picture["error"]} if "error" in picture else picture)
