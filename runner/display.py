"""A screen for a Blender with a window: the person's own, or else a virtual one."""

import os
import shutil
import subprocess
import sys

from ..core.errors import UsageError
from .workspace import Workspace


class Display:
    """`environment` is what a process needs in order to open its windows there."""

    def __init__(self, workspace: Workspace) -> None:
        self.environment: dict[str, str] = {}
        self._workspace = workspace
        self._server: subprocess.Popen[bytes] | None = None
        if sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
            return
        if not shutil.which("Xvfb"):
            raise UsageError("--window needs a display or Xvfb; on Debian or Ubuntu: sudo apt-get install xvfb")
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x800x24"]
        self._server = workspace.start(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        assert self._server.stdout is not None
        with self._server.stdout as output:
            number = output.readline().strip().decode()
        if not number:
            raise UsageError("--window needs a display, and Xvfb did not start")
        self.environment = {"DISPLAY": f":{number}"}

    def close(self) -> None:
        if self._server is not None:
            self._server.terminate()  # Asked, so that it removes its socket.
            self._server.wait()
            self._workspace.stop(self._server)
