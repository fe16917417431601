"""A click on a finding."""

from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty

from ..core.errors import UsageError
from ..pipeline.audit.checks import CHECKS
from ..props.asset_audit import shown
from .audit_selection import asset_around


class OnFinding:
    """An operator that acts on one finding of the audit that is shown."""

    bl_options = {"UNDO", "INTERNAL"}

    check: EnumProperty(name="Check", items=[(name, name, "") for name in CHECKS])
    object: StringProperty(name="Object")

    @classmethod
    def poll(cls, context: Any) -> bool:
        return shown.audit is not None and context.mode in ("OBJECT", "EDIT_MESH")


class WITNESS_UI_OT_audit_select(OnFinding, bpy.types.Operator):
    """Select what has this defect"""

    bl_idname = "witness_ui.audit_select"
    bl_label = "Select Defect"

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return f"{CHECKS[properties.check].advice}\nClick to select what has the defect"

    def execute(self, context: Any) -> set[str]:
        from ..pipeline.audit.selecting import elements_of, select_only

        try:
            asset, obj = asset_around(self.object)
        except UsageError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        hit = elements_of(asset, self.check, obj)
        obj.hide_set(False)
        if not obj.visible_get():
            self.report({"ERROR"}, f"{obj.name} is disabled in the viewport, or in a hidden collection")
            return {"CANCELLED"}
        for each in context.view_layer.objects:
            each.select_set(each == obj)
        context.view_layer.objects.active = obj
        if len(hit.elements) and not (obj.library or obj.data.library or obj.data.override_library):
            context.tool_settings.mesh_select_mode = [hit.domain == each for each in ("VERT", "EDGE", "FACE")]
            select_only(obj.data, hit)
            bpy.ops.object.mode_set(mode="EDIT")
        elif any(each.domain and (each.check, each.object) == (self.check, obj.name) for each in _findings()):
            self.report({"WARNING"}, "Edit Mode cannot show these: they are generated, linked, or mended already")
        _frame_selection(context)
        return {"FINISHED"}


def _frame_selection(context: Any) -> None:
    """The button is in the sidebar, and the operator wants the viewport's main region."""
    if context.area and context.area.type == "VIEW_3D":
        with context.temp_override(region=next(each for each in context.area.regions if each.type == "WINDOW")):
            bpy.ops.view3d.view_selected()


def _findings() -> list[Any]:
    return shown.audit.findings if shown.audit else []
