"""Audit Selection, and keeping what it shows true."""

import time
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ..core.errors import UsageError
from ..pipeline.audit.findings import tally
from ..props.asset_audit import shown
from ..props.preparation import latest
from ..props.sidebar_state import redraw

# An audit that took longer is not repeated unasked.
_UNNOTICED_SECONDS = 0.5


class WITNESS_UI_OT_audit(bpy.types.Operator):
    """Look for defects in the selected objects and their children. Nothing is changed"""

    bl_idname = "witness_ui.audit"
    bl_label = "Audit Selection"

    @classmethod
    def poll(cls, context: Any) -> bool:
        if context.mode not in ("OBJECT", "EDIT_MESH"):
            cls.poll_message_set("Switch to Object Mode or Edit Mode")
            return False
        cls.poll_message_set("Select the objects to audit")
        return bool(context.selected_objects or context.edit_object)

    def execute(self, context: Any) -> set[str]:
        try:
            profile = context.window_manager.witness_audit.chosen()
        except UsageError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        editing = context.mode == "EDIT_MESH"
        chosen = {*context.selected_objects, *(context.objects_in_mode if editing else ())}
        shown.profile = profile
        shown.objects = sorted(obj.name for obj in context.view_layer.objects if _is_under(obj, chosen))
        try:
            to_object_mode()  # UVs and weights cannot be read in Edit Mode.
            audit_again()
        finally:
            if editing:
                bpy.ops.object.mode_set(mode="EDIT")
        assert shown.audit is not None
        if not (shown.audit.triangles or shown.audit.findings or shown.audit.colliders):
            shown.clear()
            self.report({"ERROR"}, "The selection has no mesh")
            return {"CANCELLED"}
        self.report({"INFO"}, f"Audit: {tally(shown.audit.findings)}")
        return {"FINISHED"}


def _is_under(obj: Any, chosen: set[Any]) -> bool:
    while obj and obj not in chosen:
        obj = obj.parent
    return obj is not None


def to_object_mode() -> None:
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")


def audited_objects() -> list[Any]:
    names = set(shown.objects)
    return sorted((obj for obj in bpy.context.view_layer.objects if obj.name in names), key=lambda obj: obj.name)


def asset_around(name: str) -> tuple[Any, Any]:
    """The audited objects as they are now, and the one of this name. It switches to Object Mode."""
    from ..pipeline.audit.asset import Asset, Source

    objects = audited_objects()
    obj = next((each for each in objects if each.name == name), None)
    if obj is None:
        raise UsageError(f"{name} is only instanced here, or has been renamed or deleted since the audit")
    to_object_mode()
    return Asset(objects, shown.profile, Source()), obj


def audit_again() -> None:
    from ..pipeline.audit.auditing import audit_objects  # Here, so that enabling the extension does not load numpy.

    started = time.perf_counter()
    shown.audit, shown.stale = audit_objects(audited_objects(), shown.profile), False
    shown.audit.seconds = time.perf_counter() - started
    redraw()


def _refresh() -> None:
    if shown.stale and bpy.context.mode == "OBJECT":
        audit_again()


@persistent
def _after_undo(*_: Any) -> None:
    if shown.audit:
        shown.stale = True
        if shown.audit.seconds < _UNNOTICED_SECONDS and not bpy.app.timers.is_registered(_refresh):
            bpy.app.timers.register(_refresh)


@persistent
def _before_load(*_: Any) -> None:
    shown.clear()
    latest.clear()


_HANDLERS = {"undo_post": _after_undo, "redo_post": _after_undo, "load_pre": _before_load}


def register() -> None:
    for name, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, name).append(handler)


def unregister() -> None:
    for name, handler in _HANDLERS.items():
        if handler in getattr(bpy.app.handlers, name):
            getattr(bpy.app.handlers, name).remove(handler)
    if bpy.app.timers.is_registered(_refresh):
        bpy.app.timers.unregister(_refresh)
