"""The link while it is on: a timer that takes requests from the mailbox, one at a time."""

import contextlib
import os
import shutil
import sys
import tempfile
import time
import uuid
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy

from . import copies, history, mailbox, tools
from .mailbox import RefusalError

_POLL_SECONDS = 0.025
_LOGGED = 200
_LONGEST_REQUEST = 2_000_000
_LEFT_OVER_SECONDS = 600
_CHANGING = ("run", "undo")


@dataclass
class Logged:
    time: str
    tool: str
    code: str
    outcome: str = ""


@dataclass
class Link:
    level: str
    box: Path
    file_token: str = field(default_factory=lambda: uuid.uuid4().hex)  # Another one for each file that is opened.
    recovery: copies.Recovery | None = None
    announced: dict[str, Any] = field(default_factory=dict)
    beaten_at: float = 0.0


link: Link | None = None
log: deque[Logged] = deque(maxlen=_LOGGED)


def switch_on(level: str, folder: Path) -> None:
    global link
    if link is None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        mailbox.require_private(folder)
        link = Link(level, Path(tempfile.mkdtemp(prefix="blender-", dir=folder)))
        bpy.app.timers.register(_poll, persistent=True)
        bpy.app.handlers.load_post.append(_after_load)
    link.level = level
    if level == mailbox.RUN_CODE:
        history.watch()
    else:
        history.stop_watching()
    _beat(link)


def switch_off() -> None:
    global link
    if link is not None:
        shutil.rmtree(link.box, ignore_errors=True)
        bpy.app.handlers.load_post.remove(_after_load)
        history.stop_watching()
        link = None
    if bpy.app.timers.is_registered(_poll):
        bpy.app.timers.unregister(_poll)


@bpy.app.handlers.persistent
def _after_load(*_: object) -> None:
    if link is not None:
        link.file_token, link.recovery, link.beaten_at = uuid.uuid4().hex, None, 0.0


def _poll() -> float | None:
    if link is None:
        return None
    try:
        if time.monotonic() - link.beaten_at > mailbox.HEARTBEAT_SECONDS:
            _beat(link)
        if requests := sorted(name for name in os.listdir(link.box) if name.endswith(".request")):
            _take(link, link.box / requests[0])
            _redraw()
    except OSError as error:  # The panel must not say that it is on while nothing can reach it.
        log.append(Logged(time.strftime("%X"), "link", "", f"Switched off: {error.strerror}"))
        switch_off()
        _redraw()
    return _POLL_SECONDS if link else None


def _beat(link: Link) -> None:
    facts = {"protocol": mailbox.PROTOCOL, "pid": os.getpid(), "program": bpy.app.binary_path or sys.executable}
    facts |= {"version": bpy.app.version[:], "level": link.level, "file": bpy.data.filepath, "token": link.file_token}
    if facts == link.announced:
        os.utime(link.box / mailbox.HEARTBEAT)
    else:
        with contextlib.suppress(PermissionError):  # On Windows, while a server reads it.
            mailbox.send(link.box / mailbox.HEARTBEAT, facts)
            link.announced = facts
    link.beaten_at = time.monotonic()


def _take(link: Link, path: Path) -> None:
    try:
        taken = path.rename(path.with_suffix(".taken"))
    except FileNotFoundError:
        return  # Withdrawn.
    request = (mailbox.read(taken) if taken.stat().st_size < _LONGEST_REQUEST else None) or {}
    arguments = request["arguments"] if isinstance(request.get("arguments"), dict) else {}
    log.append(
        entry := Logged(time.strftime("%X"), str(request.get("tool", "unreadable")), str(arguments.get("code", "")))
    )
    try:
        _admit(link, request)
        host = history.Host(is_live=True, save_copy=link.recovery.save_latest if link.recovery else None)
        reply = tools.answer(request["tool"], arguments, path, host)
    except RefusalError as refusal:
        reply = {"error": str(refusal)}
    entry.outcome, reply["token"] = reply.get("error", ""), link.file_token
    if request.get("tool") in ("run", "status") and link.recovery:
        reply["recovery_copy"] = str(link.recovery.first)
    with contextlib.suppress(FileNotFoundError):  # The code may have switched the link off.
        mailbox.send(path.with_suffix(".reply"), reply)
        for old in link.box.iterdir():  # What a server that was killed has left.
            if old == taken or (
                old.name != mailbox.HEARTBEAT and time.time() - old.stat().st_mtime > _LEFT_OVER_SECONDS
            ):
                old.unlink()


def _admit(link: Link, request: dict[str, Any]) -> None:
    if not (isinstance(request.get("tool"), str) and isinstance(request.get("expires"), int | float)):
        raise RefusalError("The request was damaged or too long, and was not run.")
    if not time.time() < request["expires"]:
        raise RefusalError("The request expired before Blender was free, and was not run.")
    if request["tool"] not in _CHANGING:
        return
    if link.level != mailbox.RUN_CODE:
        raise RefusalError("The link is Look Only. Rehearse the code, or ask the person to switch it to Run Code.")
    if request.get("token") != link.file_token:
        raise RefusalError("Another file was opened meanwhile, so nothing was run. Read the scene first.")
    history.require_undoable()
    link.recovery = link.recovery or copies.Recovery(link.box.parent / "recovery")


def _redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions if area.type == "VIEW_3D" else ():
                if region.type == "UI":
                    region.tag_redraw()
