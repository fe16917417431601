"""The Lint panel of the Text Editor."""

from typing import Any

import bpy

from ..api_record.masks import spans
from ..lint import formats
from ..lint.findings import Finding
from ..props.tasks import tasks
from ..props.text_lint import finding_at, reports
from .icons import badge
from .progress import draw_progress, draw_tasks
from .sidebar import InSidebar
from .text import paragraph, room

_MOST_SHOWN = 50
# In pixels. With less room than this, identifiers would be split, so a finding is spelled out in a pop-up.
_ROOM_FOR_NAMES = 250
_POPUP = 520


class WITNESS_PT_lint(InSidebar, bpy.types.Panel):
    bl_space_type = "TEXT_EDITOR"
    bl_label = "Lint"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return True

    def draw(self, context: Any) -> None:
        layout, settings, text = self.layout, context.window_manager.witness_lint, context.edit_text
        column = layout.column(align=True)
        column.prop(settings, "versions", text="")
        if settings.versions == "range":
            row = column.row(align=True)
            row.prop(settings, "oldest", text="")
            row.prop(settings, "newest", text="")
        layout.operator("witness_ui.lint_text", icon="VIEWZOOM")
        if text is None or (linted := reports.get(text.session_uid)) is None:
            paragraph(layout, context, "Finds the lines that break on some Blender. Nothing is run.", quiet=True)
            return
        report = linted.report
        status = "fail" if report.count("error") else "warning" if report.findings else "pass"
        paragraph(layout, context, formats.totals(report), badge(status))
        layout.label(text=f"For {spans(report.target)}")
        if linted.code != text.as_string():
            paragraph(layout, context, "The text has changed since. Lint it again.", badge("warning"))
        for index, finding in sorted(enumerate(report.findings), key=lambda each: each[1].severity)[:_MOST_SHOWN]:
            _draw_finding(layout, context, index, finding)
        if (more := len(report.findings) - _MOST_SHOWN) > 0:
            paragraph(layout, context, f"And {more:,} more; witness lint lists them all.", quiet=True)
        paragraph(layout, context, formats.coverage(report), quiet=True)


class WITNESS_PT_try_text(InSidebar, bpy.types.Panel):
    bl_space_type = "TEXT_EDITOR"
    bl_label = "Try"
    bl_order = 1

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.edit_text is not None

    def draw(self, context: Any) -> None:
        if not draw_progress(self.layout):
            self.layout.operator("witness_ui.try_text", text="Each Blender", icon="PLAY")
        draw_tasks(self.layout, context, tasks.get(("text", str(context.edit_text.session_uid)), ()), "text", True)


class WITNESS_UI_OT_explain_finding(bpy.types.Operator):
    """Show what is wrong here, and what to write"""

    bl_idname = "witness_ui.explain_finding"
    bl_label = "Explain"
    bl_options = {"INTERNAL"}

    index: bpy.props.IntProperty(min=0)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        finding = finding_at(context, properties.index)
        return _advice(finding).removesuffix(".") if finding else ""

    def invoke(self, context: Any, event: Any) -> set[str]:
        self._finding = finding_at(context, self.index)
        return context.window_manager.invoke_popup(self, width=_POPUP) if self._finding else {"CANCELLED"}

    def execute(self, context: Any) -> set[str]:
        return {"FINISHED"}

    def draw(self, context: Any) -> None:
        for text in _advice(self._finding).split("\n") if self._finding else ():
            paragraph(self.layout, context, text, width=_POPUP - 20)


def _advice(finding: Finding) -> str:
    return f"{formats.headline(finding)} [{finding.rule}]\n{finding.replacement}"


def _draw_finding(layout: Any, context: Any, index: int, finding: Finding) -> None:
    column, icon = layout.column(align=True), badge("fail" if finding.severity == "error" else "warning")
    jump = column.operator("witness_ui.lint_jump", text=f"Line {finding.line}", icon_value=icon, translate=False)
    jump.line, jump.column = finding.line, finding.column
    row = column.row(align=True)
    name = finding.subject.rpartition(".")[2] if " " not in finding.subject else ""
    row.operator("witness_ui.explain_finding", text=name or finding.rule, translate=False).index = index
    row = column.row(align=True)
    fix = row.row(align=True)
    fix.enabled = finding.rewrite is not None
    fix.operator("witness_ui.fix_finding").index = index
    row.operator("witness_ui.copy_text").content = _advice(finding)
    if room(context) >= _ROOM_FOR_NAMES:
        for text in _advice(finding).split("\n"):
            paragraph(layout, context, text)
