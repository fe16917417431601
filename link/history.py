"""Blender's undo, as the link uses it: one step for a run, and taking back no step but its own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import bpy

from . import fingerprint
from .fingerprint import Fingerprint
from .mailbox import RefusalError

UNDOABLE_MODES = ("OBJECT", "POSE")  # The others have undo steps that hold only what is being edited.
_HANDLERS = ("load_pre", "undo_post", "redo_post", "depsgraph_update_post")


@dataclass
class Start:
    """The state before a run."""

    blocks: Fingerprint
    cursor: Any


@dataclass
class _Step:
    start: Start
    end: Fingerprint


_last: list[_Step] = []
_waiting: list[Callable[[], object]] = []


def require_undoable() -> None:
    edit, windows = bpy.context.preferences.edit, bpy.context.window_manager.windows
    if edit.undo_steps < 2 or not edit.use_global_undo:
        raise RefusalError("Undo is switched off in Blender's preferences, so nothing could be taken back.")
    if modal := [each.name for window in windows for each in window.modal_operators]:
        raise RefusalError(f"The person is in the middle of {modal[0]!r}. Try again when it has ended.")
    if any(map(bpy.app.is_job_running, ("RENDER", "OBJECT_BAKE"))):
        raise RefusalError("Blender is rendering or baking. Try again when it has ended.")
    if bpy.context.mode not in UNDOABLE_MODES:
        mode = "Edit Mode" if bpy.context.mode.startswith("EDIT") else f"{bpy.context.mode} mode"
        raise RefusalError(
            f"Blender is in {mode}, whose undo does not hold the scene. Ask the person for Object Mode, or rehearse."
        )


def begin() -> Start:
    """Without a step of its own, edits that pushed none would go with the rollback."""
    _last.clear()
    start = Start(fingerprint.take(), bpy.context.scene.cursor.location.copy())
    bpy.ops.ed.undo_push(message="Before the Assistant's Code")
    return start


def in_one_step(work: Callable[[], object], is_live: bool) -> None:
    if is_live:
        _waiting[:] = [work]
        bpy.ops.witness_link.step("EXEC_DEFAULT", True)
    else:  # Here the code may open a file, which an operator would not outlive.
        work()
        bpy.ops.ed.undo_push(message="Assistant's Code")


def do_waiting_work() -> bool:
    if not _waiting:
        return False
    _waiting.pop()()
    return True


def keep(start: Start, end: Fingerprint) -> None:
    _last[:] = [_Step(start, end)]


def roll_back(start: Start) -> dict[str, Any]:
    if bpy.ops.ed.undo.poll():
        bpy.ops.ed.undo()
        bpy.context.scene.cursor.location = start.cursor  # Undo leaves it where it is.
    left = fingerprint.differences(start.blocks, fingerprint.take())
    return {"verified": not left} | ({"not_put_back": left} if left else {})


def take_back() -> dict[str, Any]:
    if not _last:
        raise RefusalError(
            "There is no step of the bridge's to take back, or the person has worked since. They have Ctrl+Z."
        )
    step = _last.pop()
    if fingerprint.differences(step.end, now := fingerprint.take()):
        raise RefusalError("The scene has changed since the last run, so the last step may be the person's.")
    if not fingerprint.differences(step.start.blocks, now):
        raise RefusalError("The last run changed nothing, so there is nothing to take back.")
    outcome = roll_back(step.start)
    if not (changes := fingerprint.differences(now, fingerprint.take())):  # It was another's step.
        if bpy.ops.ed.redo.poll():
            bpy.ops.ed.redo()
        raise RefusalError("Undo did not take the last run back, so all is as it was. The person has Ctrl+Z.")
    return {"changes": changes} | outcome


@bpy.app.handlers.persistent
def _forget(*given: Any) -> None:
    """A redraw may evaluate the scene too, but updates nothing."""
    if not any(isinstance(each, bpy.types.Depsgraph) and not len(each.updates) for each in given):
        _last.clear()


def watch() -> None:
    for name in _HANDLERS:
        getattr(bpy.app.handlers, name).append(_forget)


def stop_watching() -> None:
    _last.clear()
    for handlers in (getattr(bpy.app.handlers, name) for name in _HANDLERS):
        if _forget in handlers:
            handlers.remove(_forget)
