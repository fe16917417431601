"""The subscriptions to the message bus, which Blender cannot list, and notifies only from a window's event loop."""

import functools
from dataclasses import dataclass
from typing import Any

import bpy

from ..link.footprint import callable_name


@dataclass(eq=False)
class Subscription:
    """It `is_live` until a file is opened."""

    owner: Any
    notify: Any
    arguments: tuple[Any, ...]
    is_live: bool = True


# By name, as in "tools.renamed on Object.name". One that is made again takes the place of the first.
subscriptions: dict[str, Subscription] = {}


def start_tracking() -> None:
    """For the rest of the worker's life."""
    subscribe, clear = bpy.msgbus.subscribe_rna, bpy.msgbus.clear_by_owner

    @functools.wraps(subscribe)
    def subscribe_rna(*arguments: Any, **keywords: Any) -> None:
        subscribe(*arguments, **keywords)
        given = dict(zip(("key", "owner", "args", "notify"), arguments, strict=False)) | keywords
        name = f"{callable_name(given['notify'])} on {_described(given['key'])}"
        subscriptions[name] = Subscription(given["owner"], given["notify"], given["args"])

    @functools.wraps(clear)
    def clear_by_owner(owner: Any) -> None:
        clear(owner)
        for name in [name for name, each in subscriptions.items() if each.owner is owner]:
            del subscriptions[name]

    def end_all(*_: Any) -> None:
        for each in subscriptions.values():
            each.is_live = False

    vars(bpy.msgbus).update(subscribe_rna=subscribe_rna, clear_by_owner=clear_by_owner)
    bpy.app.handlers.load_pre.append(bpy.app.handlers.persistent(end_all))


def _described(key: Any) -> str:
    if isinstance(key, tuple):
        return f"{key[0].__name__}.{key[1]}"
    if isinstance(key, bpy.types.bpy_prop):
        return repr(key).rpartition("]")[2].lstrip(".") or "a property"
    return key.__name__ if isinstance(key, type) else type(key).__name__
