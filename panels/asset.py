"""The Asset panel: the audit of the selection, with a row for each finding."""

from typing import Any

import bpy

from ..pipeline.audit.checks import CHECKS
from ..pipeline.audit.findings import AuditFinding, tally
from ..pipeline.audit.profile import ERROR
from ..props.asset_audit import shown
from ..reports.audit_console import facts
from . import icons
from .prepared import draw_preparation
from .sidebar import InSidebar
from .text import INDENT, paragraph

_BOX = 12
_MOST_ROWS = 60


class WITNESS_PT_asset(InSidebar, bpy.types.Panel):
    bl_label = "Asset"
    job = "ASSET"

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, context.window_manager.witness_audit
        column = layout.column(align=True)
        column.prop(settings, "profile")
        if settings.profile == "file":
            column.prop(settings, "profile_file", text="")
        layout.operator("witness_ui.audit", icon="VIEWZOOM")
        layout.operator("witness_ui.prepare", text="Prepare for Engine...", icon="EXPORT")
        draw_preparation(layout, context)
        if (audit := shown.audit) is None:
            return
        if shown.stale:
            paragraph(layout, context, "From before the last undo: audit again", icons.badge("not run"))
        else:
            status = "fail" if audit.errors else "warning" if audit.findings else "pass"
            paragraph(layout, context, tally(audit.findings).capitalize(), icons.badge(status))
        paragraph(layout, context, facts(audit), INDENT, quiet=True)
        if any(finding.fixable for finding in audit.findings):
            layout.operator("witness_ui.audit_fix_all")
        by_object: dict[str, list[AuditFinding]] = {}
        for finding in audit.findings[:_MOST_ROWS]:
            by_object.setdefault(finding.object, []).append(finding)
        for name, findings in by_object.items():
            box = layout.box().column(align=True)
            box.label(text=name or "Whole asset", icon="OBJECT_DATA" if name else "ASSET_MANAGER", translate=False)
            for finding in findings:
                _draw_finding(box, context, finding)
        if (rest := len(audit.findings) - _MOST_ROWS) > 0:
            paragraph(layout, context, f"And {rest:,} more. Select fewer objects to see them.", quiet=True)


def _draw_finding(box: Any, context: Any, finding: AuditFinding) -> None:
    row = box.row(align=True)
    badge = icons.badge("fail" if finding.severity == ERROR else "warning")
    look = {"text": CHECKS[finding.check].counted(finding.count), "icon_value": badge, "translate": False}
    buttons = [row.operator("witness_ui.audit_select", **look)] if finding.object else []
    if not buttons:
        row.label(**look)
    if finding.fixable:
        narrow = row.row(align=True)
        narrow.ui_units_x = 1.7
        buttons.append(narrow.operator("witness_ui.audit_fix", text="Fix"))
    for button in buttons:
        button.check, button.object = finding.check, finding.object
    if finding.detail:
        paragraph(box, context, finding.detail[:300], INDENT, _BOX, quiet=True)
