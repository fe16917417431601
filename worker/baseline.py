"""The state that every job starts from, so that no result depends on what ran before it."""

import importlib.abc
import sys
import traceback
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

import bpy
from bpy.utils import previews

from ..link import footprint
from ..link.snapshot import Snapshot
from . import timers


def empty_file() -> None:
    """Unlike `read_factory_settings`, this keeps add-ons enabled and is five times as fast."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


class _PreviewsOnRequest(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Blender does not import that module, so code that forgets to must fail here too."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name == previews.__name__ else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return previews

    def exec_module(self, module: ModuleType) -> None:
        pass


class Baseline:
    def __init__(self) -> None:
        footprint.start_tracking()
        timers.note_due_timers()
        del sys.modules[previews.__name__], bpy.utils.previews
        sys.meta_path.insert(0, _PreviewsOnRequest())
        # A thumbnail would be written to the person's own cache.
        bpy.context.preferences.filepaths.file_preview_type = "NONE"
        self._addon: str | None = None
        self._addon_failed = False
        self._note()

    def include_addon(self, addon: str | None) -> None:
        """Enable the code under test, once, and make it part of the baseline."""
        if addon and addon != self._addon:
            from .addons import install_and_enable

            self._addon_failed = True
            install_and_enable(Path(addon))
            self._addon, self._addon_failed = addon, False
            self._note()

    def restore(self) -> bool:
        """Undo what a job left behind. False if that cannot be done, and the worker must be replaced."""
        try:
            sys.stdout, sys.stderr = self._streams
            if _has_scene_strip():
                return False
            left = self._snapshot.restore()
            empty_file()
            bpy.app.driver_namespace.update(self._driver_namespace)
            return not (left or self._addon_failed or any(stream.closed for stream in self._streams))
        except Exception:
            traceback.print_exc()
            return False

    def _note(self) -> None:
        added_by_addon = dict(bpy.app.driver_namespace) if self._addon else {}
        empty_file()
        self._driver_namespace = {
            name: value for name, value in added_by_addon.items() if name not in bpy.app.driver_namespace
        }
        bpy.app.driver_namespace.update(self._driver_namespace)
        self._snapshot = Snapshot()
        self._streams = (sys.stdout, sys.stderr)


def _has_scene_strip() -> bool:
    """From 5.0, rendering one leaves something that outlives the file, and a bake in a later file can crash."""
    if bpy.app.version < (5, 0):
        return False
    editors = (scene.sequence_editor for scene in bpy.data.scenes if scene.sequence_editor)
    return any(strip.type == "SCENE" for editor in editors for strip in editor.strips_all)
