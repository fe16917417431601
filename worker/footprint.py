"""What Python code has added to Blender: classes, properties, handlers, timers, menu entries, keys and previews."""

import functools
import importlib.abc
import re
import sys
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import bpy
from bpy.utils import previews

_PropertyDefinition = type(bpy.props.BoolProperty())
_classes: dict[type, None] = {}
_timers: dict[int, Callable[[], Any]] = {}
_due_timers: list[Callable[[], Any]] = []
_previews: list[tuple[Any, str]] = []
_draw_handlers: dict[Hashable, "Trace"] = {}
_register_class = bpy.utils.register_class
_register_timer = bpy.app.timers.register
_new_previews = previews.new
_add_draw_handler = vars(bpy.types.Space)["draw_handler_add"]
_remove_draw_handler = vars(bpy.types.Space)["draw_handler_remove"]
_DUE_SECONDS = 2.0
_MOST_TIMER_CALLS = 200  # A timer may set a new one each time.


@dataclass(frozen=True)
class Trace:
    """One thing that was added, and the way to take it out again.

    Where it is a function that Blender calls, `host` is what calls it: an event's name, a space or a menu.
    """

    kind: str
    name: str
    remove: Callable[[], object]
    function: Any = None
    host: Any = None


Footprint = dict[Hashable, Trace]


class _PreviewsOnRequest(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Blender does not import that module, so code that forgets to must fail here too."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name == previews.__name__ else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return previews

    def exec_module(self, module: ModuleType) -> None:
        pass


def start_tracking() -> None:
    """Blender cannot list timers, draw handlers or the classes that scripts registered, so note them as they come."""

    @functools.wraps(_register_class)
    def register_class(cls: Any) -> None:
        _register_class(cls)
        _classes[cls] = None

    @functools.wraps(_register_timer)
    def register_timer(function: Any, **options: Any) -> None:
        _register_timer(function, **options)
        _timers[id(function)] = function
        if options.get("first_interval", 0) <= _DUE_SECONDS:
            _due_timers.append(function)

    @functools.wraps(_new_previews)
    def new_previews() -> Any:
        caller = sys._getframe(1)
        _previews.append((_new_previews(), f"made at {caller.f_code.co_filename}:{caller.f_lineno}"))
        return _previews[-1][0]

    def add_draw_handler(space: Any, function: Any, arguments: Any, region: str, stage: str, /) -> Any:
        handle = _add_draw_handler.__get__(None, space)(function, arguments, region, stage)
        name = f"{callable_name(function)} in {space.__name__}"
        remove = functools.partial(remove_draw_handler, space, handle, region)
        _draw_handlers[handle] = Trace("draw handler", name, remove, functools.partial(function, *arguments), space)
        return handle

    def remove_draw_handler(space: Any, handle: Any, region: str, /) -> None:
        _remove_draw_handler.__get__(None, space)(handle, region)
        _draw_handlers.pop(handle, None)

    bpy.types.Space.draw_handler_add = classmethod(add_draw_handler)
    bpy.types.Space.draw_handler_remove = classmethod(remove_draw_handler)
    previews.new = new_previews
    del sys.modules[previews.__name__], bpy.utils.previews
    sys.meta_path.insert(0, _PreviewsOnRequest())
    bpy.utils.register_class = register_class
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


@contextmanager
def registered_unseen(cls: Any) -> Iterator[None]:
    """Register one of the worker's own classes for a while, outside every footprint."""
    _register_class(cls)
    try:
        yield
    finally:
        bpy.utils.unregister_class(cls)


def take() -> Footprint:
    """In an order in which it can be removed: what refers to a class comes before the class."""
    kinds = (_keymap_items, _open_previews, _type_additions, _registered_classes)
    return callbacks() | dict(entry for kind in kinds for entry in kind())


def callbacks() -> Footprint:
    """The part of the footprint that is quick to take: handlers, timers and draw handlers."""
    return dict(_handlers()) | dict(_running_timers()) | _draw_handlers


def callable_name(function: Any) -> str:
    name = getattr(function, "__qualname__", None)
    return f"{function.__module__}.{name}" if name else repr(function)


def _handlers() -> Iterator[tuple[Hashable, Trace]]:
    for event in dir(bpy.app.handlers):
        handlers = getattr(bpy.app.handlers, event)
        if isinstance(handlers, list):
            for key, handler in _numbered(handlers):
                name = f"{callable_name(handler)} in {event}"
                yield (event, key), Trace("handler", name, functools.partial(handlers.remove, handler), handler, event)


def _numbered(functions: list[Any]) -> Iterator[tuple[Hashable, Any]]:
    """A key for each entry, which tells a function that was added twice from one added once."""
    for index, function in enumerate(functions):
        yield (id(function), sum(other is function for other in functions[:index])), function


def _running_timers() -> Iterator[tuple[Hashable, Trace]]:
    for key, function in list(_timers.items()):
        if bpy.app.timers.is_registered(function):
            remove = functools.partial(bpy.app.timers.unregister, function)
            yield ("timer", key), Trace("timer", callable_name(function), remove, function)
        else:
            del _timers[key]


def _keymap_items() -> Iterator[tuple[Hashable, Trace]]:
    configurations = bpy.context.window_manager.keyconfigs
    for configuration in filter(None, (configurations.addon, configurations.active)):
        for keymap in configuration.keymaps:
            for item in keymap.keymap_items:
                name = f"{item.idname or item.propvalue} on {item.type} in the keymap {keymap.name}"
                remove = functools.partial(keymap.keymap_items.remove, item)
                yield (configuration.name, keymap.name, item.id), Trace("keymap item", name, remove)


def _open_previews() -> Iterator[tuple[Hashable, Trace]]:
    _previews[:] = [each for each in _previews if each[0]._uuid in previews._uuid_open]
    for collection, origin in _previews:
        remove = functools.partial(previews.remove, collection)
        yield collection._uuid, Trace("preview collection", origin, remove)


def _registered_classes() -> Iterator[tuple[Hashable, Trace]]:
    for cls in reversed(list(_classes)):
        if "bl_rna" in vars(cls):
            yield cls, Trace("class", callable_name(cls), functools.partial(bpy.utils.unregister_class, cls))
        else:
            del _classes[cls]


def _type_additions() -> Iterator[tuple[Hashable, Trace]]:
    """Properties set on Blender's types, and functions appended to its menus, panels and headers."""
    pending: list[type] = [bpy.types.bpy_struct]
    while pending:
        cls = pending.pop()
        pending += type.__subclasses__(cls)
        attributes = cls.__dict__
        if "bl_rna" not in attributes:
            continue
        for name, value in attributes.items():
            if type(value) is _PropertyDefinition:
                yield (
                    (cls, name, value),
                    Trace("property", f"{cls.__name__}.{name}", functools.partial(delattr, cls, name)),
                )
        entries: list[Any] = getattr(attributes.get("draw"), "_draw_funcs", [])
        for key, entry in _numbered(entries) if entries else ():
            # The list starts out with the menu's own draw function.
            if not any(getattr(entry, "__qualname__", "") == f"{base.__qualname__}.draw" for base in cls.__mro__):
                name = f"{callable_name(entry)} in {cls.__name__}"
                yield (cls, key), Trace("menu entry", name, functools.partial(entries.remove, entry), entry, cls)
