"""The Snippets panel: a button for each idiom."""

from typing import Any

import bpy

from .sidebar import InSidebar
from .text import paragraph


class WITNESS_PT_snippets(InSidebar, bpy.types.Panel):
    bl_label = "Snippets"
    job = "SNIPPETS"

    def draw(self, context: Any) -> None:
        from ..guides.snippets import all_snippets

        paragraph(self.layout, context, "Recipes to paste. Click one to read it.", quiet=True)
        column = self.layout.column(align=True)
        for name in all_snippets():
            row = column.row()
            row.alignment = "LEFT"
            row.operator("witness_ui.open_snippet", text=name, icon="TEXT", emboss=False, translate=False).name = name
