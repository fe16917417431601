"""What code can change in Blender's process outside the open file, and putting that back."""

import contextlib
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import bpy

from . import footprint
from .footprint import Trace

# Thousands of colours and fonts that would take too long to read.
_UNWATCHED = frozenset({"rna_type", "themes", "ui_styles", "studio_lights", "is_dirty"})


class Snapshot:
    """The footprint, the preferences, the driver namespace, the environment, `sys.path` and the working folder."""

    def __init__(self) -> None:
        self.footprint = footprint.take()
        self._preferences = Settings(bpy.context.preferences, "preferences")
        self._driver_namespace = dict(bpy.app.driver_namespace)
        self._working_folder = os.getcwd()
        self._path = list(sys.path)
        self._environment = dict(os.environ)

    def restore(self, add_again: bool = False) -> list[str]:
        """Names what could not be put back. Without `add_again`, that is all of the footprint that was removed."""
        now = footprint.take()
        left = _attempt((trace, trace.remove) for key, trace in now.items() if key not in self.footprint)
        gone = [trace for key, trace in self.footprint.items() if key not in now]
        if add_again and gone:
            # A class comes before what refers to it, and may bring its own properties along.
            _attempt((trace, trace.add) for trace in reversed(gone) if trace.kind == "class")
            now = footprint.take()
            _attempt((trace, trace.add) for key, trace in self.footprint.items() if key not in now)
            now = footprint.take()
            gone = [trace for key, trace in self.footprint.items() if key not in now]
        left += [f"the {trace.kind} {trace.name} was removed" for trace in gone]
        try:
            os.chdir(self._working_folder)
        except OSError:
            left.append(f"the working folder {self._working_folder} is gone")
        sys.path[:] = self._path
        _refill(os.environ, self._environment)
        _refill(bpy.app.driver_namespace, self._driver_namespace)
        return left + self._preferences.restore(bpy.context.preferences)


class Settings:
    """Each writable value under a struct."""

    def __init__(self, owner: Any, name: str) -> None:
        self._name = name
        self._values = {path: value for path, _, _, value in self._read(owner)}

    def restore(self, owner: Any) -> list[str]:
        """Names what could not be put back."""
        now = self._read(owner)
        if [path for path, *_ in now] != list(self._values):  # An add-on, a library or a repository came or went.
            paths = self._values.keys() ^ {path for path, *_ in now}
            return sorted({f"{path.partition('[')[0]} gained or lost an entry" for path in paths})
        changed = [(inner, name, path) for path, inner, name, value in now if value != self._values[path]]
        for inner, name, path in changed:
            with contextlib.suppress(AttributeError, TypeError, ValueError, RuntimeError):
                setattr(inner, name, self._values[path])
        now = self._read(owner) if changed else []
        return [f"{path} was changed" for path, _, _, value in now if value != self._values.get(path)]

    def _read(self, owner: Any) -> list[tuple[str, Any, str, Any]]:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            return list(_settings(owner, self._name))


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


def _settings(owner: Any, path: str) -> Iterator[tuple[str, Any, str, Any]]:
    """Each writable value under a struct: its path, its owner, its name and the value."""
    for definition in owner.bl_rna.properties:
        name, kind = definition.identifier, definition.type
        if name in _UNWATCHED:
            continue
        if kind == "COLLECTION":
            for index, item in enumerate(getattr(owner, name)):
                yield from _settings(item, f"{path}.{name}[{index}]")
        elif kind == "POINTER":
            if (inner := getattr(owner, name)) is not None and not isinstance(inner, bpy.types.ID):
                yield from _settings(inner, f"{path}.{name}")
        # Reading an enum whose items are computed can probe the machine's devices.
        elif not definition.is_readonly and (kind != "ENUM" or len(definition.enum_items) > 1):
            value = getattr(owner, name)
            yield f"{path}.{name}", owner, name, tuple(value) if getattr(definition, "is_array", False) else value
