"""What running code does that no comparison of Blender's state shows: files, programs, threads and subscriptions."""

import _thread
import contextlib
import functools
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any

import bpy

_WRITES = os.O_WRONLY | os.O_RDWR
# Python's audit events, with how many of their first arguments are paths.
_FILE_EVENTS = {"open": 1, "os.remove": 1, "os.rename": 2, "os.truncate": 1, "os.mkdir": 1, "os.rmdir": 1}
_FILE_EVENTS |= {"shutil.rmtree": 1, "os.link": 2, "os.symlink": 2}
_PROGRAM_EVENTS = ("subprocess.Popen", "os.system", "os.posix_spawn", "os.startfile")
_watching: list["SideEffects"] = []


class SideEffects:
    def __init__(self) -> None:
        self._files: dict[str, object] = {}  # How each was before.
        self._threads_before = self._threads_after = _thread._count()
        self._has_started_program = self._is_muted = False

    @contextlib.contextmanager
    def watched(self) -> Iterator[None]:
        _install_hook()
        subscribe = bpy.msgbus.subscribe_rna

        @functools.wraps(subscribe)
        def subscribe_rna(*arguments: Any, **keywords: Any) -> None:
            if callable(keywords.get("notify")):
                keywords["notify"] = self._mutable(keywords["notify"])
            subscribe(*arguments, **keywords)

        for image in bpy.data.images:  # Blender writes these itself, unseen by the hook.
            self.note_file(image.filepath_raw)
        _watching.append(self)
        bpy.msgbus.subscribe_rna = subscribe_rna
        try:
            yield
        finally:
            bpy.msgbus.subscribe_rna = subscribe
            _watching.clear()
            self._threads_after = _thread._count()

    def note_file(self, path: object) -> None:
        """Before it may be changed."""
        if path and isinstance(path, str | bytes | os.PathLike):
            whole = os.path.abspath(bpy.path.abspath(os.fsdecode(path)))
            if whole not in self._files and "__pycache__" not in whole:
                self._files[whole] = _stamp(whole)

    def take_back(self) -> list[str]:
        """Names all that stays. Only subscriptions can be ended."""
        self._is_muted = True
        left = ["a program was started"] if self._has_started_program else []
        if min(self._threads_after, _thread._count()) > self._threads_before:
            left.append("a thread is still running")
        for path, before in self._files.items():
            if (now := _stamp(path)) != before:
                left.append(f"{path} was {'written' if now else 'deleted'}")
        windows = bpy.context.window_manager.windows
        return left + [f"the operator {each.name!r} is still running" for w in windows for each in w.modal_operators]

    def _mutable(self, notify: Callable[..., Any]) -> Callable[..., Any]:
        """Blender ends subscriptions only by their owner, who may have others."""
        return lambda *arguments: None if self._is_muted else notify(*arguments)

    def _note_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _PROGRAM_EVENTS:
            self._has_started_program = True
        elif event in _FILE_EVENTS and (event != "open" or arguments[2] & _WRITES):
            for path in arguments[: _FILE_EVENTS[event]]:
                self.note_file(path)


def note_operator(name: str, keywords: dict[str, Any]) -> None:
    """Before an operator is called, the files that it may write."""
    for effects in _watching:
        effects.note_file(keywords.get("filepath", bpy.data.filepath if name.startswith("wm.save") else ""))
        if name in ("render.render", "render.opengl"):
            scene = bpy.data.scenes.get(keywords.get("scene", ""), bpy.context.scene)
            for path in (scene.render.filepath, scene.render.filepath + scene.render.file_extension):
                effects.note_file(path)
            effects.note_file(scene.render.frame_path(frame=scene.frame_start))


@functools.cache
def _install_hook() -> None:
    """Once, since Python cannot remove one. Between runs it does nothing."""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if _watching:
            _watching[0]._note_event(event, arguments)

    sys.addaudithook(hook)


def _stamp(path: str) -> object:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    if not os.path.isfile(path):
        return "folder or device"
    return status.st_ino, status.st_size, status.st_mtime_ns
