"""The workers of a person's Blender, and the timer that keeps them moving while the interface stays live."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import bpy

from ..core.errors import UsageError
from ..core.launch import Blender, running_blender
from ..core.paths import CATALOGUE_FOLDER
from ..core.results import Status
from ..props import preferences, sidebar_state
from ..props.board import HERE, board
from ..runner import blenders, catalogue
from ..runner.checks import Conditions, Request
from ..runner.pool import Pool, Ticket, default_size
from ..runner.protocol import Job, Reply

POLL_SECONDS = 0.05
# A warm worker holds a few hundred megabytes.
_IDLE_SECONDS = 300.0

pool = Pool()
_tickets: list[Ticket] = []
_wake_ups: list[Any] = []
_own_code = [""]


def this_blender() -> Blender:
    blender = running_blender()
    assert blender is not None
    return blender


def progress() -> tuple[int, int]:
    """Jobs done and jobs in all, since the workers were last idle."""
    return sum(ticket.settled for ticket in _tickets), len(_tickets)


def submit(
    job: Job, on_reply: Callable[[Reply], object] | None = None, first: bool = True, blender: Blender | None = None
) -> Ticket:
    """Queue a job and return at once. `wait` blocks until it is settled; otherwise the timer sees to it."""
    chosen = preferences.current()
    pool.size = (chosen.workers if chosen else 0) or default_size()
    _tickets.append(pool.submit(blender or this_blender(), job, on_reply, first))
    _stop_timers()
    bpy.app.timers.register(_pump, persistent=True)
    return _tickets[-1]


def wait(tickets: Sequence[Ticket]) -> None:
    try:
        pool.wait(tickets)
    except KeyboardInterrupt:
        cancel()
        raise
    _pump()


def wait_for_all() -> None:
    wait(list(_tickets))


def conditions_for(request: Request) -> Conditions:
    return preferences.conditions(with_addon=not Path(request.info.path).is_relative_to(CATALOGUE_FOLDER))


def check(requests: Sequence[Request], first: bool = False) -> list[Ticket]:
    """Queue checks on this Blender, then on the others in the preferences. Returns the tickets of this one."""
    _restart_if_own_code_changed()
    runnable = [request for request in requests if not request.info.problem]
    tickets = [_check(HERE, this_blender(), request, first) for request in runnable]
    for spec in preferences.other_blenders():
        _check_elsewhere(spec, [request for request in runnable if not request.falsifier])
    sidebar_state.show_statuses()
    return tickets


def cancel() -> None:
    """End every worker and remove their folder. The results so far stay."""
    _stop_timers()
    pool.close()
    _finish()


def wake_up_regularly(context: Any) -> Any:
    """An event timer for a modal operator. Disabling the add-on removes it, since the operator gets no say then."""
    _wake_ups.append(context.window_manager.event_timer_add(POLL_SECONDS, window=context.window))
    return _wake_ups[-1]


def is_mid_gesture(context: Any) -> bool:
    """A modal operator's end pushes an undo step, which must not land in the middle of a drag or a stroke."""
    others = [each for each in context.window.modal_operators if "UNDO" in each.bl_options]
    return any(not each.bl_idname.startswith(("WITNESS_OT_", "WITNESS_UI_OT_")) for each in others)


def stop_waking(timer: Any) -> None:
    if any(each is timer for each in _wake_ups):
        _wake_ups[:] = [each for each in _wake_ups if each is not timer]
        bpy.context.window_manager.event_timer_remove(timer)


def unregister() -> None:
    for timer in list(_wake_ups):
        stop_waking(timer)
    cancel()
    board.clear()


def _check(column: str, blender: Blender, request: Request, first: bool) -> Ticket:
    key = (column, request.info.name)

    def record(reply: Reply) -> None:
        board.running.discard(key)
        board.record(column, request.result_from(reply))
        sidebar_state.show_statuses()

    if not request.falsifier:
        board.running.add(key)
    return submit(request.check_job(conditions_for(request), pictures=column == HERE), record, first, blender)


def _check_elsewhere(spec: str, requests: Sequence[Request]) -> None:
    def note_version(reply: Reply) -> None:
        board.versions[spec] = reply.data or ""

    try:
        blender = blenders.only_one(spec)
    except UsageError as error:
        for request in requests:
            board.record(spec, request.result_without_check(Status.ERROR, str(error)))
        return
    if requests:
        submit(Job("hello"), note_version, first=False, blender=blender)
    for request in requests:
        _check(spec, blender, request, first=False)


def _restart_if_own_code_changed() -> None:
    """A warm worker would go on running the code that it imported first."""
    addon = preferences.conditions(with_addon=True).addon
    sources = [*preferences.own_folders(), *([Path(addon)] if addon else [])]
    now = hashlib.sha256("".join(map(catalogue.digest, sources)).encode()).hexdigest()
    if now != _own_code[0] and not pool.busy:
        pool.close()
        _own_code[0] = now


def _pump() -> float | None:
    pool.poll()
    if pool.busy:
        return POLL_SECONDS
    _finish()
    if not bpy.app.timers.is_registered(_retire):
        bpy.app.timers.register(_retire, first_interval=_IDLE_SECONDS, persistent=True)
    return None


def _retire() -> None:
    if not pool.busy:
        pool.close()


def _finish() -> None:
    if _tickets:
        _tickets.clear()
        board.running.clear()
        board.save()
        sidebar_state.show_statuses()


def _stop_timers() -> None:
    for timer in (_pump, _retire):
        if bpy.app.timers.is_registered(timer):
            bpy.app.timers.unregister(timer)
