"""All that a run is compared with and put back to."""

from typing import Any

import bpy

from . import fingerprint, footprint, pixels
from .snapshot import Settings, Snapshot

_OUTSIDE_UNDO = {"pixels", "tool_settings", "cursor"}


class State:
    def __init__(self) -> None:
        self.blocks = fingerprint.take()
        footprint.note_registered_classes()
        self.snapshot = Snapshot()

    def differences(self, later: "State") -> dict[str, Any]:
        return fingerprint.differences(self.blocks, later.blocks) | self.snapshot.differences(later.snapshot)


class Start(State):
    """The state before a run, with a copy of what undo leaves as it finds it."""

    def __init__(self) -> None:
        super().__init__()
        self.pixels = pixels.unsaved()
        # Reading the structs inside the tool settings crashes a Blender with a window.
        self._tools = {each.name_full: Settings(each.tool_settings, "tool_settings") for each in bpy.data.scenes}
        self._cursors = {each.name_full: Settings(each.cursor, "cursor") for each in bpy.data.scenes}

    def restore_process(self) -> list[str]:
        """Names what could not be put back."""
        footprint.note_registered_classes()
        return self.snapshot.restore(add_again=True)

    def restore_after_undo(self) -> dict[str, Any]:
        """Returns the differences that are left."""
        pixels.put_back(self.pixels)
        for scene in bpy.data.scenes:
            if scene.name_full in self._tools:
                self._tools[scene.name_full].restore(scene.tool_settings)
                self._cursors[scene.name_full].restore(scene.cursor)
        return fingerprint.differences(self.blocks, fingerprint.take())


def is_for_undo(differences: dict[str, Any]) -> bool:
    """Whether any of these differences of two fingerprints is in what an undo step or a copy holds."""
    changed = [names for block, names in differences.get("changed", {}).items() if block != "preferences"]
    return bool(differences.keys() - {"changed"}) or any(set(names) - _OUTSIDE_UNDO for names in changed)
