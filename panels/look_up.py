"""The Look Up panel: what does this error mean?"""

from typing import Any

import bpy

from ..props.lookup import answers_to
from . import icons
from .advice import draw_code, draw_links
from .sidebar import InSidebar
from .text import paragraph


class WITNESS_PT_look_up(InSidebar, bpy.types.Panel):
    bl_label = "What Does This Error Mean?"
    job = "LOOK_UP"

    def draw(self, context: Any) -> None:
        layout, sidebar = self.layout, context.window_manager.witness
        column = layout.column(align=True)
        column.prop(sidebar, "question", text="", icon="VIEWZOOM", placeholder="An error, a name or some words")
        column.operator("witness_ui.paste_error", icon="PASTEDOWN")
        if sidebar.question.strip():
            draw_answers(layout, context, sidebar.question)


def draw_answers(layout: Any, context: Any, question: str) -> None:
    if not (answers := answers_to(question)):
        from ..search.wording import NOTHING

        paragraph(layout, context, NOTHING, quiet=True)
    for place, topic in enumerate(answers):
        header, body = layout.panel(f"witness_answer_{place}", default_closed=bool(place))
        header.label(text=topic.title, translate=False)
        if body is None:
            continue
        if topic.versions:
            paragraph(
                body,
                context,
                topic.versions,
                icons.badge("warning" if topic.breaks or topic.kind == "deprecated" else "pass"),
            )
        if advice := topic.advice:
            paragraph(body, context, advice.write)
            if advice.example:
                draw_code(body, advice.example)
            draw_links(body, advice.witness, (advice.snippet,), advice.guide)
