"""What Python code has added to Blender: classes, properties, handlers, timers, menu entries, keys and previews."""

import contextlib
import functools
import sys
import weakref
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import bpy
from bpy.utils import previews

_PropertyDefinition = type(bpy.props.BoolProperty())
_classes: dict[type, None] = {}
_timers: dict[int, tuple[Callable[[], Any], dict[str, Any]]] = {}
_previews: list[tuple[Any, str]] = []
_draw_handlers: dict[Hashable, "Trace"] = {}
_taken_out: set[Hashable] = set()  # Draw handlers that were removed behind the back of the code that added them.
_own_draws: "weakref.WeakKeyDictionary[type, Any]" = weakref.WeakKeyDictionary()
_register_class = bpy.utils.register_class
_is_tracking = False


@dataclass(frozen=True)
class Trace:
    """One thing that was added, and the way to take it out again.

    Where it is a function that Blender calls, `host` is what calls it: an event's name, a space or a menu.
    `add` puts it in again once it has been taken out, where that can be done.
    """

    kind: str
    name: str
    remove: Callable[[], object]
    function: Any = None
    host: Any = None
    add: Callable[[], object] | None = None


Footprint = dict[Hashable, Trace]


def start_tracking() -> contextlib.ExitStack:
    """Blender cannot list timers, draw handlers or the classes that scripts registered, so note them as they come.

    Closing the result gives Blender its own functions back. What has been noted is kept.
    """
    stop = contextlib.ExitStack()
    if _is_tracking:
        return stop
    own_register_class, own_register_timer = bpy.utils.register_class, bpy.app.timers.register
    own_new_previews, space_methods = previews.new, dict(vars(bpy.types.Space))

    @functools.wraps(own_register_class)
    def register_class(cls: Any) -> None:
        own_register_class(cls)
        _classes[cls] = None
        _note_own_draw(cls)

    @functools.wraps(own_register_timer)
    def register_timer(function: Any, **options: Any) -> None:
        own_register_timer(function, **options)
        _timers[id(function)] = function, options

    @functools.wraps(own_new_previews)
    def new_previews() -> Any:
        caller = sys._getframe(1)
        _previews.append((own_new_previews(), f"made at {caller.f_code.co_filename}:{caller.f_lineno}"))
        return _previews[-1][0]

    def add_draw_handler(space: Any, function: Any, arguments: Any, region: str, stage: str, /) -> Any:
        handle = space_methods["draw_handler_add"].__get__(None, space)(function, arguments, region, stage)
        name = f"{callable_name(function)} in {space.__name__}"
        remove = functools.partial(take_out, space, handle, region)
        _draw_handlers[handle] = Trace("draw handler", name, remove, functools.partial(function, *arguments), space)
        return handle

    def remove_draw_handler(space: Any, handle: Any, region: str, /) -> None:
        if handle in _taken_out:
            _taken_out.remove(handle)
        else:
            space_methods["draw_handler_remove"].__get__(None, space)(handle, region)
            _draw_handlers.pop(handle, None)

    def take_out(space: Any, handle: Any, region: str) -> None:
        remove_draw_handler(space, handle, region)
        _taken_out.add(handle)

    for owner, name, stand_in in (
        (bpy.types.Space, "draw_handler_add", classmethod(add_draw_handler)),
        (bpy.types.Space, "draw_handler_remove", classmethod(remove_draw_handler)),
        (previews, "new", new_previews),
        (bpy.utils, "register_class", register_class),
        (bpy.app.timers, "register", register_timer),
        (sys.modules[__name__], "_is_tracking", True),
    ):
        stop.callback(setattr, owner, name, vars(owner)[name])
        setattr(owner, name, stand_in)
    return stop


@contextmanager
def registered_unseen(cls: Any) -> Iterator[None]:
    """Register one of the worker's own classes for a while, outside every footprint."""
    _register_class(cls)
    try:
        yield
    finally:
        bpy.utils.unregister_class(cls)


def note_registered_classes() -> None:
    """Also those that were registered while nothing was tracked, as a person's add-ons are."""
    for cls in _rna_classes():
        if cls.__module__ not in ("bpy.types", "bpy_types", "_bpy_types"):
            _classes.setdefault(cls)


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
                yield (event, key), _listed("handler", name, handlers, handler, event)


def _listed(kind: str, name: str, functions: list[Any], function: Any, host: Any) -> Trace:
    add = functools.partial(functions.insert, functions.index(function), function)
    return Trace(kind, name, functools.partial(functions.remove, function), function, host, add)


def _numbered(functions: list[Any]) -> Iterator[tuple[Hashable, Any]]:
    """A key for each entry, which tells a function that was added twice from one added once."""
    for index, function in enumerate(functions):
        yield (id(function), sum(other is function for other in functions[:index])), function


def _running_timers() -> Iterator[tuple[Hashable, Trace]]:
    for key, (function, options) in list(_timers.items()):
        if bpy.app.timers.is_registered(function):
            remove = functools.partial(bpy.app.timers.unregister, function)
            add = functools.partial(bpy.app.timers.register, function, **options)
            yield ("timer", key), Trace("timer", callable_name(function), remove, function, add=add)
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
            remove, add = (functools.partial(f, cls) for f in (bpy.utils.unregister_class, bpy.utils.register_class))
            yield cls, Trace("class", callable_name(cls), remove, add=add)
        else:
            del _classes[cls]


def _rna_classes() -> Iterator[type]:
    pending: list[type] = [bpy.types.bpy_struct]
    while pending:
        cls = pending.pop()
        pending += type.__subclasses__(cls)
        if "bl_rna" in cls.__dict__:
            yield cls


def _type_additions() -> Iterator[tuple[Hashable, Trace]]:
    """Properties set on Blender's types, and functions appended to its menus, panels and headers."""
    for cls in _rna_classes():
        attributes = cls.__dict__
        for name, value in attributes.items():
            if type(value) is _PropertyDefinition:
                remove, add = functools.partial(delattr, cls, name), functools.partial(setattr, cls, name, value)
                yield (cls, name, value), Trace("property", f"{cls.__name__}.{name}", remove, add=add)
        _note_own_draw(cls)
        entries: list[Any] = getattr(attributes.get("draw"), "_draw_funcs", [])
        for key, entry in _numbered(entries) if entries else ():
            if not _is_own_draw(cls, entry):
                name = f"{callable_name(entry)} in {cls.__name__}"
                yield (cls, key), _listed("menu entry", name, entries, entry, cls)


def _note_own_draw(cls: type) -> None:
    """The first `append` makes it one of a list, where nothing marks it, and it may have any name."""
    draw = getattr(cls, "draw", None)
    if draw is not None and not hasattr(draw, "_draw_funcs"):
        _own_draws[cls] = draw


def _is_own_draw(cls: type, entry: Any) -> bool:
    if cls in _own_draws:
        return entry is _own_draws[cls]
    return any(getattr(entry, "__qualname__", "") == f"{base.__qualname__}.draw" for base in cls.__mro__)
