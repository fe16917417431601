"""The panel in the 3D Viewport's sidebar."""

import textwrap
from typing import Any

import bpy

from . import listener, mailbox

_SHOWN = 30
_LINES_SHOWN = 8


class WITNESS_LINK_PT_link(bpy.types.Panel):
    bl_label = "Witness Link"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Link"

    def draw(self, context: Any) -> None:
        layout, link = self.layout, listener.link
        state = layout.row()
        state.alert = bool(link and link.level == mailbox.RUN_CODE)
        state.label(text=f"On: {link.level.title()}" if link else "Off", icon="LINKED" if link else "UNLINKED")
        row = layout.row(align=True)
        for name, level in (("LOOK_ONLY", mailbox.LOOK_ONLY), ("RUN_CODE", mailbox.RUN_CODE)):
            row.operator(
                "witness_link.start", text=level.title(), depress=bool(link and link.level == level)
            ).level = name
        row = layout.row()
        row.enabled = link is not None
        row.operator("witness_link.stop", icon="CANCEL")
        _paragraph(
            layout,
            context,
            "Run Code is no sandbox. The code can do all that you can, and no undo reaches your files.",
        )
        if link and link.recovery:
            layout.operator("wm.path_open", text="Recovery Copy", icon="FILE_FOLDER").filepath = str(
                link.recovery.first.parent
            )
        if listener.log:
            layout.operator("witness_link.copy_log", icon="COPYDOWN")
        for entry in reversed(list(listener.log)[-_SHOWN:]):
            _draw_entry(layout.box(), context, entry)


def _draw_entry(box: Any, context: Any, entry: listener.Logged) -> None:
    box.label(text=f"{entry.time}  {entry.tool[:40]}", icon="ERROR" if entry.outcome else "CHECKMARK", translate=False)
    if lines := entry.code.strip().splitlines():
        column = box.column(align=True)
        column.scale_y = 0.8
        for line in lines[:_LINES_SHOWN]:
            column.label(text=line[:200], translate=False)
        if len(lines) > _LINES_SHOWN:
            column.label(text=f"and {len(lines) - _LINES_SHOWN:,} more lines, in Copy Log")
    if entry.outcome:
        _paragraph(box, context, entry.outcome[:200])


def _paragraph(layout: Any, context: Any, text: str) -> None:
    column = layout.column(align=True)
    column.scale_y = 0.8
    characters = (context.region.width / (context.preferences.system.ui_scale or 1.0) - 60) / 6
    for line in textwrap.wrap(text, max(int(characters), 10)):
        column.label(text=line, translate=False)


CLASSES = (WITNESS_LINK_PT_link,)
