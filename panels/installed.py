"""The Add-ons panel: will the installed add-ons survive an upgrade?"""

from typing import Any

import bpy

from ..props import preferences
from ..props.installed_addons import survey
from ..props.tasks import tasks
from . import icons
from .progress import draw_progress, draw_tasks
from .sidebar import InSidebar
from .text import INDENT, paragraph

_MOST_BUTTONS = 8
_BOX = 12


class WITNESS_UL_addons(bpy.types.UIList):
    def draw_item(
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, active_data: Any, active_property: str
    ) -> None:
        row, addon = layout.row(), survey.addons.get(item.module)
        row.active = bool(addon and addon.is_enabled)
        row.label(text=item.name, icon_value=icons.badge(survey.badge(item.module, data.target)), translate=False)
        if addon and not addon.path:
            row.label(text="", icon="TEXT")


class WITNESS_PT_installed(InSidebar, bpy.types.Panel):
    bl_label = "Will My Add-ons Survive?"
    job = "ADDONS"

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, context.window_manager.witness_addons
        layout.prop(settings, "target", text="Upgrade")
        if not draw_progress(layout):
            layout.operator("witness_ui.check_installed", icon="VIEWZOOM")
        if survey.problem:
            paragraph(layout, context, survey.problem, icons.badge("error"))
        if not settings.rows:
            paragraph(
                layout, context, "No add-on is installed but Blender's own, and this file has no script.", quiet=True
            )
            return
        layout.template_list("WITNESS_UL_addons", "", settings, "rows", settings, "active", rows=6)
        if verdicts := list(filter(None, (survey.verdict(module, settings.target) for module in survey.addons))):
            from ..addons.installed.survey import tally

            paragraph(layout, context, tally(verdicts))
        if (addon := settings.selected()) and (verdict := survey.verdict(addon.module, settings.target)):
            _draw_verdict(layout, context, verdict, survey.badge(addon.module, settings.target))


def _draw_verdict(layout: Any, context: Any, verdict: Any, badge: str) -> None:
    box, addon = layout.box(), verdict.addon
    paragraph(box, context, f"{addon.name} {addon.version}"[:200], inset=_BOX, quiet=True)
    paragraph(box, context, verdict.headline, icons.badge(badge), _BOX)
    if verdict.buttons and not verdict.will_not_enable and addon.path:
        more = f" and {len(verdict.buttons) - _MOST_BUTTONS} more" * (len(verdict.buttons) > _MOST_BUTTONS)
        paragraph(box, context, ", ".join(verdict.buttons[:_MOST_BUTTONS]) + more, INDENT, _BOX)
    paragraph(box, context, verdict.explanation[:400], inset=_BOX, quiet=True)
    buttons = layout.column(align=True)
    buttons.operator("witness_ui.copy_report", icon="COPYDOWN")
    if addon.path:
        buttons.operator("witness_ui.save_ported", text="Save Ported Copy...", icon="FILE_ARCHIVE")
        if preferences.other_blenders():
            buttons.operator("witness_ui.try_installed", icon="PLAY")
    for step in ("save", "try"):
        if (step, addon.path) in tasks:
            draw_tasks(layout, context, tasks[step, addon.path], step)
