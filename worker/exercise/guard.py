"""A guard rail against what a button may do outside Blender. It sees Python only, and is no sandbox."""

import multiprocessing.process
import os
import sys
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

_NETWORK, _PROCESS, _BROWSER = "it uses the network", "it starts a process", "it opens a browser"
_FORBIDDEN = {
    **dict.fromkeys(("socket.connect", "socket.bind", "socket.sendto", "socket.sendmsg"), _NETWORK),
    **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"), _NETWORK),
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn"), _PROCESS),
    **dict.fromkeys(("os.fork", "os.forkpty", "os.startfile", "_winapi.CreateProcess"), _PROCESS),
    **dict.fromkeys(("os.kill", "os.killpg"), "it signals a process"),
    **dict.fromkeys(("winreg.SetValue", "winreg.DeleteKey", "winreg.DeleteValue"), "it writes to the registry"),
    "webbrowser.open": _BROWSER,
}
# For each event, the places of each path among its arguments, and of the open folder that the path is relative to.
_DELETING: dict[str, list[tuple[int, int | None]]] = {
    "os.remove": [(0, 1)],
    "os.rmdir": [(0, 1)],
    "shutil.rmtree": [(0, 1)],
}
_WRITING: dict[str, list[tuple[int, int | None]]] = {
    "os.mkdir": [(0, 2)],
    "os.rename": [(0, 2), (1, 3)],
    "os.link": [(0, 2), (1, 3)],
    "os.symlink": [(1, 2)],
    "os.truncate": [(0, None)],
    "os.chmod": [(0, 2)],
    "os.chown": [(0, 3)],
    "os.utime": [(0, 3)],
    "sqlite3.connect": [(0, None)],
}
_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND


class Stopped(BaseException):
    """Ends a case as not run. Not an `Exception`, so that the add-on's own `except` lets it pass."""


class Guard:
    """`reason` says why the case in hand was stopped, even if the add-on swallowed the exception."""

    def __init__(self, writable: Sequence[Path]) -> None:
        self.reason = ""
        self._writable = [each.resolve() for each in writable]

    def switch_on(self) -> None:
        """For the rest of the process's life, since a thread may outlive its case."""
        sys.dont_write_bytecode = True
        sys.addaudithook(self._audit)
        # The first raises no event on a machine without a browser, and the second none when it spawns.
        vars(webbrowser).update(dict.fromkeys(("open", "get"), lambda *_, **__: self.stop(_BROWSER)))
        multiprocessing.process.BaseProcess.start = lambda _: self.stop(_PROCESS)  # type: ignore[method-assign,assignment]

    def stop(self, reason: str) -> NoReturn:
        self.reason = self.reason or reason
        raise Stopped(reason)

    def require_writable(self, path: Any, verb: str = "writes") -> None:
        if isinstance(path, int) or os.fsdecode(path) == os.devnull:
            return
        target = Path(os.path.realpath(os.fsdecode(path)))
        if not any(target.is_relative_to(folder) for folder in self._writable):
            self.stop(f"it {verb} outside the scratch folder ({target})")

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            if arguments[2] & _WRITE_FLAGS:
                self.require_writable(arguments[0])
        elif event in _FORBIDDEN:
            self.stop(_FORBIDDEN[event])
        elif places := _DELETING.get(event) or _WRITING.get(event):
            for path_at, folder_at in places:
                path = _in_folder(arguments[path_at], None if folder_at is None else arguments[folder_at])
                # `makedirs` tries to make a folder before it sees that it is there.
                if not (event == "os.mkdir" and os.path.isdir(path)):
                    self.require_writable(path, "deletes" if event in _DELETING else "writes")


def _in_folder(path: Any, descriptor: int | None) -> Any:
    """Only Linux tells which folder a descriptor is. `rmtree`, their main user, is checked at its root anyway."""
    if isinstance(path, int) or descriptor is None or descriptor < 0 or sys.platform != "linux":
        return path
    return os.path.join(os.readlink(f"/proc/self/fd/{descriptor}"), os.fsdecode(path))
