"""Fix and Fix All."""

from contextlib import suppress
from typing import Any

import bpy

from ..core.errors import UsageError
from ..pipeline.audit.checks import CHECKS
from ..pipeline.audit.findings import AuditFinding
from ..props.asset_audit import shown
from .audit_select import OnFinding
from .audit_selection import asset_around, audit_again, audited_objects, to_object_mode

_ROUNDS = 3  # One repair can bring up another, as dissolving a face makes an n-gon.


class WITNESS_UI_OT_audit_fix(OnFinding, bpy.types.Operator):
    """Repair this defect"""

    bl_idname = "witness_ui.audit_fix"
    bl_label = "Fix Defect"

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return f"{CHECKS[properties.check].repair}. This can be undone"

    def execute(self, context: Any) -> set[str]:
        """It ends in Object Mode, since Edit Mode's undo covers neither transforms nor material slots."""
        from ..pipeline.audit.repairs import repair

        editing = context.mode == "EDIT_MESH"
        try:
            asset, obj = asset_around(self.object)
            repair(asset, self.check, obj)
        except UsageError as error:
            if editing:
                bpy.ops.object.mode_set(mode="EDIT")
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        audit_again()
        return {"FINISHED"}


class WITNESS_UI_OT_audit_fix_all(bpy.types.Operator):
    """Repair every defect that has a Fix button. This is one undo step"""

    bl_idname = "witness_ui.audit_fix_all"
    bl_label = "Fix All"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(OnFinding.poll(context) and _fixable())

    def execute(self, context: Any) -> set[str]:
        to_object_mode()
        audit_again()
        repaired = 0
        for _ in range(_ROUNDS):
            if not (more := _repair_each()):
                break
            repaired += more
            audit_again()
        left = f", and {len(_fixable())} need mending by hand" if _fixable() else ""
        self.report({"WARNING" if left else "INFO"}, f"Repaired {repaired}{left}")
        return {"FINISHED"}


def _fixable() -> list[AuditFinding]:
    return [finding for finding in shown.audit.findings if finding.fixable] if shown.audit else []


def _repair_each() -> int:
    from ..pipeline.audit.asset import Asset, Source
    from ..pipeline.audit.repairs import repair

    objects, repaired = {obj.name: obj for obj in audited_objects()}, 0
    for finding in _fixable():
        obj = objects[finding.object]
        with suppress(UsageError):  # It is refused, or an earlier repair saw to it. The next audit tells which.
            repair(Asset([obj], shown.profile, Source()), finding.check, obj)
            repaired += 1
    return repaired
