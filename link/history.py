"""A run in Blender's undo history: one step if it changes something, none otherwise, and no step taken back but ours.

Before a run, a spare step is pushed, to which a failure returns. It is dropped afterwards. Only where it holds edits
that had no step, such as a script's, does it stay under the run's own, so that Ctrl+Z does not take those along.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import bpy

from . import fingerprint, pixels, undo_steps
from .fingerprint import Fingerprint
from .mailbox import RefusalError
from .side_effects import SideEffects
from .state import Start, State, is_for_undo

UNDOABLE_MODES = ("OBJECT", "POSE")  # The others have undo steps that hold only what is being edited.
# A larger file is not read after the person's Ctrl+Z, which must stay quick.
_QUICK_SECONDS, _FEW_OBJECTS = 0.1, 500


@dataclass(frozen=True)
class Host:
    """The Blender that code runs in. Only a live one has a history that matters to somebody."""

    is_live: bool = False
    save_copy: Callable[[Fingerprint], object] | None = None  # Called before each run.
    reload: Callable[[], object] | None = None  # Opens a copy from before the run, where undo does not reach it.


class _Watch:
    """What is known until the person works on."""

    last_run: "tuple[Run, State] | None" = None
    current_step: Fingerprint | None = None
    is_our_move = False
    reading_seconds = 0.0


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


class Run:
    def __init__(self, host: Host) -> None:
        _Watch.last_run = None
        if host.is_live:
            watch()  # Earlier code may have cleared the handlers.
        self._host, self._start, self.effects = host, Start(), SideEffects()
        if host.save_copy:
            host.save_copy(self._start.blocks)
        step = _Watch.current_step
        self._was_pushed = step is not None and not fingerprint.differences(step, self._start.blocks)
        # Any push ends what the person could redo.
        self._has_spare = not (self._was_pushed and bpy.ops.ed.redo.poll())
        if self._has_spare:
            undo_steps.push_spare()
            if host.is_live and not self._was_pushed:
                self._was_pushed = self._spare_equals_step_before()

    def do(self, work: Callable[[], object]) -> None:
        if self._host.is_live:
            _waiting[:] = [work]
            bpy.ops.witness_link.step()
        else:  # Here the code may open a file, which an operator would not outlive.
            work()

    def keep(self) -> dict[str, Any]:
        """Returns what changed."""
        end = State()
        is_changed = bool(fingerprint.differences(self._start.blocks, end.blocks))
        if self._was_pushed or not is_changed:
            self._drop_spare()
        if is_changed:
            undo_steps.push_run()
        if self._host.is_live and (is_changed or (self._was_pushed and self._has_spare)):
            _Watch.current_step = end.blocks
        _Watch.last_run = self, end
        return self._start.differences(end)

    def roll_back(self) -> dict[str, Any]:
        stays = self.effects.take_back() + self._start.restore_process()  # First, so that undo calls no handler of it.
        if not self._has_spare:
            is_same = not fingerprint.differences(self._start.blocks, fingerprint.take())
            if is_same and _Watch.current_step is not None:
                return _outcome({}, stays)
        undo_steps.push_spare()  # Undo restores only what differs between two steps.
        if not (self._host.is_live and self._has_spare and _return_to_spare()):
            _move(bpy.ops.ed.undo)
        left = self._start.restore_after_undo()
        if self._host.is_live:
            if bpy.ops.ed.redo.poll():
                undo_steps.drop_redo()
            _Watch.current_step = self._start.blocks if self._was_pushed and not left else None
        elif self._host.reload and is_for_undo(left):
            self._host.reload()
            stays = self.effects.take_back() + self._start.restore_process()  # Opening a file clears handlers.
            left = self._start.restore_after_undo()
        return _outcome(left, stays)

    def take_back(self, end: State) -> dict[str, Any]:
        now = State()
        since = end.differences(now)
        ended = since.pop("unregistered", [])
        if since or not all(name.startswith("timer ") for name in ended):
            raise RefusalError("Blender has changed since the last run, so the last step may be the person's.")
        changes = fingerprint.differences(self._start.blocks, now.blocks)
        if changes:
            _move(bpy.ops.ed.undo)
            if is_for_undo(changes) and not fingerprint.differences(now.blocks, fingerprint.take()):
                _move(bpy.ops.ed.redo)  # It was another's step.
                raise RefusalError("Undo did not take the last run back, so all is as it was. The person has Ctrl+Z.")
        stays = self.effects.take_back() + self._start.restore_process()
        if not (stays or self._start.differences(now)):
            raise RefusalError("The last run changed nothing, so there is nothing to take back.")
        left = self._start.restore_after_undo()
        return {"changes": now.differences(State())} | _outcome(left, stays)

    def _drop_spare(self) -> None:
        if self._host.is_live and self._has_spare:
            undo_steps.drop_spare()

    def _spare_equals_step_before(self) -> bool:
        """Blender does not say whether there are edits since its last step, so go there and look."""
        mode = bpy.context.mode
        if not _move(bpy.ops.ed.undo):
            return False
        try:
            return bpy.context.mode == mode and not fingerprint.differences(self._start.blocks, fingerprint.take())
        finally:
            _move(bpy.ops.ed.redo)
            pixels.put_back(self._start.pixels)
            bpy.context.view_layer.update()


def do_waiting_work() -> None:
    if _waiting:
        _waiting.pop()()


def take_back() -> dict[str, Any]:
    if _Watch.last_run is None:
        raise RefusalError(
            "There is no step of the bridge's to take back, or the person has worked since. They have Ctrl+Z."
        )
    (run, end), _Watch.last_run = _Watch.last_run, None
    return run.take_back(end)


def _outcome(left: dict[str, Any], stays: list[str]) -> dict[str, Any]:
    left = left | ({"outside_the_file": stays} if stays else {})
    return {"put_back": not left, "verified": not left} | ({"not_put_back": left} if left else {})


def _return_to_spare() -> bool:
    """Undo as far as the spare step, and drop it with all above it. An image operator pushes steps of its own."""
    while _move(bpy.ops.ed.undo):
        undo_steps.drop_spare()
        if not bpy.ops.ed.redo.poll():
            return True
    while _move(bpy.ops.ed.redo):
        pass
    return False


def _move(operator: Any) -> bool:
    """Undo or redo. False if there is no step that way."""
    if not operator.poll():
        return False
    _Watch.is_our_move = True
    try:
        operator()
    finally:
        _Watch.is_our_move = False
    return True


@bpy.app.handlers.persistent
def _forget(*given: Any) -> None:
    """A redraw may evaluate the scene too, but updates nothing."""
    if not any(isinstance(each, bpy.types.Depsgraph) and not len(each.updates) for each in given):
        _Watch.last_run = _Watch.current_step = None


@bpy.app.handlers.persistent
def _read_step(*_: object) -> None:
    """After the person's undo or redo the scene is the current step, so the next run needs no spare one."""
    _forget()
    is_quick = _Watch.reading_seconds < _QUICK_SECONDS and len(bpy.data.objects) < _FEW_OBJECTS
    if is_quick and not _Watch.is_our_move and bpy.context.mode in UNDOABLE_MODES:
        bpy.context.view_layer.update()
        started = time.thread_time()
        _Watch.current_step = fingerprint.take()
        _Watch.reading_seconds = time.thread_time() - started


_HANDLERS = {"load_pre": _forget, "depsgraph_update_post": _forget, "undo_post": _read_step, "redo_post": _read_step}


def watch() -> None:
    for event, handler in _HANDLERS.items():
        if handler not in getattr(bpy.app.handlers, event):
            getattr(bpy.app.handlers, event).append(handler)


def stop_watching() -> None:
    _forget()
    for event, handler in _HANDLERS.items():
        if handler in getattr(bpy.app.handlers, event):
            getattr(bpy.app.handlers, event).remove(handler)
