"""Timers in a Blender with no event loop to call them."""

import functools
import re
from collections.abc import Callable
from typing import Any

import bpy

from ..link.footprint import callable_name

_DUE_SECONDS = 2.0
_MOST_TIMER_CALLS = 200  # A timer may set a new one each time.
_due_timers: list[Callable[[], Any]] = []


def note_due_timers() -> None:
    register = bpy.app.timers.register

    @functools.wraps(register)
    def register_timer(function: Any, **options: Any) -> None:
        register(function, **options)
        if options.get("first_interval", 0) <= _DUE_SECONDS:
            _due_timers.append(function)

    bpy.app.timers.register = register_timer


def fire_due_timers() -> list[tuple[str, BaseException]]:
    """Call once each timer that a window's event loop would soon have called, and those that it sets in turn.

    A one-shot is then gone, as is one that raised. Returns the name and the exception of each that raised.
    """
    raised: list[tuple[str, BaseException]] = []
    called: list[Callable[[], Any]] = []
    while _due_timers and len(called) < _MOST_TIMER_CALLS:
        function = _due_timers.pop(0)
        if function in called or not bpy.app.timers.is_registered(function):
            continue
        called.append(function)
        again = None
        try:
            with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):  # As the event loop does.
                again = function()
        except (Exception, SystemExit) as error:
            raised.append((callable_name(function), error))
            if needs_window(error):
                continue  # With one it might have gone on, so it counts as still running.
        if again is None and function not in _due_timers and bpy.app.timers.is_registered(function):
            bpy.app.timers.unregister(function)
    _due_timers.clear()
    return raised


def needs_window(error: BaseException) -> bool:
    """Whether Blender refused something, such as a call of `gpu`, only because it runs in the background."""
    return isinstance(error, SystemError | RuntimeError) and bool(re.search("background mode|gpu module", str(error)))
