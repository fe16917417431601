"""Open Snippet."""

from typing import Any

import bpy

from ..core.errors import UsageError
from ..guides.snippets import all_snippets, find_snippet
from .texts import show_file


class WITNESS_UI_OT_open_snippet(bpy.types.Operator):
    """Show a recipe that works on every version in the Text Editor"""

    bl_idname = "witness_ui.open_snippet"
    bl_label = "Open Snippet"
    bl_options = {"UNDO", "INTERNAL"}

    name: bpy.props.StringProperty(name="Snippet", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        snippet = all_snippets().get(properties.name)
        return snippet.summary.replace("`", "").removesuffix(".") if snippet else ""

    def execute(self, context: Any) -> set[str]:
        try:
            show_file(context, find_snippet(self.name).path)
        except UsageError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}
