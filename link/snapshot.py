"""What code can change in Blender's process outside the open file, and putting that back."""

import contextlib
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import addon_utils
import bpy

from . import footprint
from .footprint import Trace

# Thousands of colours and fonts that would take too long to read.
_UNWATCHED = frozenset({"rna_type", "themes", "ui_styles", "studio_lights", "is_dirty"})
_UNWATCHED |= {"matrix"}  # Computed from the rest.
_SET_BY_DRIVERS = frozenset({"frame", "self", "depsgraph"})  # Blender counts on finding them as it left them.


class Snapshot:
    """The footprint, the preferences, the driver namespace, the environment, `sys.path` and the working folder."""

    def __init__(self) -> None:
        self.footprint = footprint.take()
        self._preferences = Settings(bpy.context.preferences, "preferences", is_deep=True)
        self._addons = bpy.context.preferences.addons.keys()
        self._driver_namespace = _own_driver_names()
        self._working_folder = os.getcwd()
        self._path = list(sys.path)
        self._environment = dict(os.environ)

    def differences(self, later: "Snapshot") -> dict[str, list[str]]:
        """Empty if there are none."""
        old, new = self._driver_namespace, later._driver_namespace
        are_changed = {
            "preferences": later._preferences.values != self._preferences.values,
            "driver namespace": old.keys() != new.keys() or any(old[name] is not new[name] for name in old),
            "environment": later._environment != self._environment,
            "sys.path": later._path != self._path,
        }
        found = {
            "registered": [f"{each.kind} {each.name}" for each in _only_in(later.footprint, self.footprint)],
            "unregistered": [f"{each.kind} {each.name}" for each in _only_in(self.footprint, later.footprint)],
            "settings": [name for name, is_changed in are_changed.items() if is_changed],
        }
        return {name: each for name, each in found.items() if each}

    def restore(self, add_again: bool = False) -> list[str]:
        """Names what could not be put back. Without `add_again`, that is all of the footprint that was removed."""
        if add_again:
            for name in set(bpy.context.preferences.addons.keys()) - set(self._addons):
                addon_utils.disable(name, default_set=True)
        now = footprint.take()
        left = _attempt((trace, trace.remove) for trace in _only_in(now, self.footprint))
        gone = _only_in(self.footprint, now)
        if add_again and gone:
            gone = self._add_again()
        left += [f"the {trace.kind} {trace.name} was removed" for trace in gone]
        try:
            os.chdir(self._working_folder)
        except OSError:
            left.append(f"the working folder {self._working_folder} is gone")
        sys.path[:] = self._path
        _refill(os.environ, self._environment)
        drivers = {name: value for name, value in bpy.app.driver_namespace.items() if name in _SET_BY_DRIVERS}
        _refill(bpy.app.driver_namespace, self._driver_namespace | drivers)
        return left + self._preferences.restore(bpy.context.preferences)

    def _add_again(self) -> list[Trace]:
        """Returns what is still missing."""
        for name in self._addons:
            if name not in bpy.context.preferences.addons:
                addon_utils.enable(name, default_set=True)
        # A class comes after the property groups that it points to, and before all else that refers to it.
        for _ in range(2):
            _attempt((trace, trace.add) for trace in reversed(self._missing()) if trace.kind == "class")
        _attempt((trace, trace.add) for trace in self._missing())
        return self._missing()

    def _missing(self) -> list[Trace]:
        """An add-on that is enabled again makes new keys and properties under the old names."""
        footprint.note_registered_classes()
        now = footprint.take()
        anew = {(trace.kind, trace.name) for trace in _only_in(now, self.footprint)}
        return [trace for trace in _only_in(self.footprint, now) if (trace.kind, trace.name) not in anew]


class Settings:
    """Each writable value of a struct, and if `is_deep` of the structs inside it."""

    def __init__(self, owner: Any, name: str, is_deep: bool = False) -> None:
        self._name, self._is_deep = name, is_deep
        self.values = {path: value for path, _, _, value in self._read(owner)}

    def restore(self, owner: Any) -> list[str]:
        """Names what could not be put back."""
        now = self._read(owner)
        # Where a library or a repository came or went, the others' places say nothing.
        resized = {path.partition("[")[0] for path in self.values.keys() ^ {path for path, *_ in now}}
        changed = [
            (inner, name, path)
            for path, inner, name, value in now
            if path.partition("[")[0] not in resized and value != self.values[path]
        ]
        for inner, name, path in changed:
            with contextlib.suppress(AttributeError, TypeError, ValueError, RuntimeError):
                setattr(inner, name, self.values[path])
        values = {path: value for path, _, _, value in self._read(owner)} if changed else {}
        left = [f"{path} was changed" for *_, path in changed if values.get(path) != self.values[path]]
        return left + [f"{path} gained or lost an entry" for path in sorted(resized)]

    def _read(self, owner: Any) -> list[tuple[str, Any, str, Any]]:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            return list(_settings(owner, self._name, self._is_deep))


def _only_in(first: footprint.Footprint, second: footprint.Footprint) -> list[Trace]:
    return [trace for key, trace in first.items() if key not in second]


def _own_driver_names() -> dict[str, Any]:
    return {name: value for name, value in bpy.app.driver_namespace.items() if name not in _SET_BY_DRIVERS}


def _attempt(steps: Iterable[tuple[Trace, Callable[[], object] | None]]) -> list[str]:
    """Names those that raised. Registering and unregistering run a class's own code, which may do anything."""
    failed = []
    for trace, step in steps:
        try:
            if step:
                step()
        except Exception as error:
            failed.append(f"the {trace.kind} {trace.name} stays: {error}")
    return failed


def _refill(mapping: Any, wanted: dict[str, Any]) -> None:
    for name in mapping.keys() - wanted.keys():
        del mapping[name]
    mapping.update({name: value for name, value in wanted.items() if mapping.get(name, mapping) is not value})


def _settings(owner: Any, path: str, is_deep: bool = True) -> Iterator[tuple[str, Any, str, Any]]:
    """Each writable value under a struct: its path, its owner, its name and the value."""
    for definition in owner.bl_rna.properties:
        name, kind = definition.identifier, definition.type
        if name in _UNWATCHED or (kind in ("COLLECTION", "POINTER") and not is_deep):
            continue
        if kind == "COLLECTION":
            for index, item in enumerate(getattr(owner, name)):
                key = item.module if isinstance(item, bpy.types.Addon) else index
                yield from _settings(item, f"{path}.{name}[{key}]")
        elif kind == "POINTER":
            if (inner := getattr(owner, name)) is not None and not isinstance(inner, bpy.types.ID):
                yield from _settings(inner, f"{path}.{name}")
        # Reading an enum whose items are computed can probe the machine's devices.
        elif not definition.is_readonly and (kind != "ENUM" or len(definition.enum_items) > 1):
            value = getattr(owner, name)
            yield f"{path}.{name}", owner, name, tuple(value) if getattr(definition, "is_array", False) else value
