"""An action's F-curves and groups when only the action is at hand, as `action.fcurves` gave them before 5.0."""

from collections.abc import Iterator
from typing import Any

import bpy


def _first_channelbag(action: bpy.types.Action) -> Any:
    """What holds the F-curves of an action's first slot, from 4.4. None if it has none."""
    if action.slots and action.layers and action.layers[0].strips:
        return action.layers[0].strips[0].channelbag(action.slots[0])
    return None


def each_fcurve(action: bpy.types.Action) -> Any:
    """`action.fcurves`, which went in 5.0, for going through."""
    return getattr(_first_channelbag(action), "fcurves", ()) if bpy.app.version >= (5, 0) else action.fcurves


class FirstSlotChannels:
    """The F-curves or the groups of an action's first slot. Only adding one makes that slot."""

    def __init__(self, action: bpy.types.Action, kind: str) -> None:
        self._action, self._kind = action, kind

    def _present(self) -> Any:
        return getattr(_first_channelbag(self._action), self._kind, ())

    def _ensured(self, data_path: str = "") -> Any:
        action = self._action
        if not action.slots:
            users = [each for each in bpy.data.user_map(subset=[action])[action] if hasattr(each, "animation_data")]
            users = [each for each in users if each.animation_data and each.animation_data.action == action]
            guess = {"key_blocks": "KEY", "nodes": "NODETREE"}.get(data_path.partition("[")[0], "OBJECT")
            slot = action.slots.new(users[0].id_type if users else guess, users[0].name if users else "Slot")
            for user in users:
                user.animation_data.action_slot = slot
        layer = action.layers[0] if action.layers else action.layers.new("Layer")
        strip = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
        return strip.channelbag(action.slots[0], ensure=True)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._present())

    def __len__(self) -> int:
        return len(self._present())

    def __getitem__(self, key: Any) -> Any:
        return (self._present() or ({} if isinstance(key, str) else []))[key]

    def __contains__(self, name: str) -> bool:
        return name in self._present()

    def __getattr__(self, name: str) -> Any:
        """`find`, `get`, `remove` and the rest. With no slot there is nothing to find or to list."""
        if present := self._present():
            return getattr(present, name)
        return lambda *args, **kwargs: [] if name in ("keys", "values", "items") else None

    def new(self, data_path: str = "", index: int = 0, action_group: str = "", name: str = "") -> Any:
        if self._kind == "groups":
            return self._ensured().groups.new(name or data_path)
        return self._ensured(data_path).fcurves.new(data_path, index=index, group_name=action_group)


def fcurves_of(action: bpy.types.Action) -> Any:
    """`action.fcurves`, which went in 5.0."""
    return FirstSlotChannels(action, "fcurves") if bpy.app.version >= (5, 0) else action.fcurves


def groups_of(action: bpy.types.Action) -> Any:
    """`action.groups`, which went in 5.0."""
    return FirstSlotChannels(action, "groups") if bpy.app.version >= (5, 0) else action.groups


def id_root_of(action: bpy.types.Action) -> str:
    """`action.id_root`, which went in 5.0: the type of what it animates."""
    if bpy.app.version < (5, 0):
        return str(action.id_root)
    return str(action.slots[0].target_id_type) if action.slots else "UNSPECIFIED"


def assign_action(animation_data: bpy.types.AnimData, action: Any) -> None:
    """From 4.4 an action moves nothing without a slot, and Blender picks one only if its name matches."""
    animation_data.action = action
    if bpy.app.version < (4, 4):
        return
    if action and not action.slots:  # Or the F-curves that it gets later would be in a slot that nothing plays.
        action.slots.new(animation_data.id_data.id_type, animation_data.id_data.name)
    if action and not animation_data.action_slot:
        animation_data.action_slot = next(iter(animation_data.action_suitable_slots), None)
