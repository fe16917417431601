"""Running an assistant's code as one undo step, and putting the scene back if it fails."""

import contextlib
import io
import linecache
import sys
import traceback
from pathlib import Path
from types import CodeType
from typing import Any

import bpy

from . import deadline, footprint, guards, history
from .deadline import Deadline
from .mailbox import RefusalError
from .side_effects import SideEffects

_KEPT_OUTPUT = 4000  # Characters at each end.
_FRAMES = 8


class _Output(io.TextIOBase):
    def __init__(self) -> None:
        self._head, self._tail, self._length = "", "", 0

    def write(self, text: str) -> int:
        room = _KEPT_OUTPUT - len(self._head)
        self._head, self._tail = self._head + text[:room], (self._tail + text[room:])[-_KEPT_OUTPUT:]
        self._length += len(text)
        return len(text)

    def text(self) -> str:
        dropped = self._length - len(self._head) - len(self._tail)
        gap = f"\n[cut: {dropped:,} characters]\n" if dropped else ""
        return self._head + gap + self._tail


def run(code: str, timeout: float, cancel_file: Path, host: history.Host) -> dict[str, Any]:
    try:
        program = deadline.compiled(code)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise RefusalError(f"The code does not parse, so nothing was run: {error}") from None
    history.require_undoable()
    linecache.cache[deadline.FILE_NAME] = (len(code), None, code.splitlines(keepends=True), deadline.FILE_NAME)
    step, answer = history.Run(host), dict[str, Any]()
    step.do(lambda: answer.update(_execute(program, Deadline(timeout, cancel_file), host.is_live, step.effects)))
    return answer | (step.roll_back() if "error" in answer else {"changes": step.keep()})


def leave_edit_mode() -> bool:
    """Returns whether Blender was in such a mode."""
    if is_editing := bpy.context.mode not in history.UNDOABLE_MODES and bpy.ops.object.mode_set.poll():
        bpy.ops.object.mode_set(mode="OBJECT")
    return is_editing


def _execute(program: CodeType, limit: Deadline, is_live: bool, effects: SideEffects) -> dict[str, Any]:
    answer, output, keyboard = dict[str, Any](), _Output(), sys.stdin
    sys.stdin = io.StringIO()  # `input` would wait for ever.
    try:
        with (
            guards.guarded(is_live),
            footprint.start_tracking(),
            effects.watched(),
            contextlib.redirect_stdout(output),
            contextlib.redirect_stderr(output),
        ):
            try:
                exec(program, {"__name__": "__main__", "bpy": bpy, deadline.CHECK: limit.check})
            except SystemExit as leaving:
                if leaving.code:
                    raise
            limit.check()  # A long call into Blender cannot be stopped, but its result can be taken back.
    except BaseException as error:
        answer = _failure(error)
    finally:
        sys.stdin = keyboard
        limit.lift()
    if leave_edit_mode() and not answer:
        answer["note"] = "The code ended outside Object Mode, which was entered again so that undo holds it."
    return answer | {"output": output.text()}


def _failure(error: BaseException) -> dict[str, Any]:
    frames = [
        each
        for each in traceback.extract_tb(error.__traceback__)
        if Path(each.filename).parent != Path(__file__).parent
    ]
    message = str(error) if isinstance(error, deadline.Stopped) else traceback.format_exception_only(error)[0].strip()
    lines = traceback.format_list(frames[-_FRAMES:])
    return {
        "error": message[:2000],
        "traceback": "".join(["Traceback (most recent call last):\n", *lines, message[:2000]]),
    }
