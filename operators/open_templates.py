"""What Witness adds to the Text Editor's Templates menu."""

from pathlib import Path
from typing import Any

import bpy

from ..core.errors import UsageError
from ..core.paths import PACKAGE_ROOT
from ..props import preferences
from . import background, session
from .open_source import runnable
from .texts import show_file, show_text

TEMPLATES = {
    "witness/my_project.py": "Witness",
    "batch/export_gltf.py": "Batch Export",
    "pipeline/prepare_asset.py": "Asset Pipeline",
}


class WITNESS_UI_OT_open_template(bpy.types.Operator):
    """Start a new text from this template"""

    bl_idname = "witness_ui.open_template"
    bl_label = "Open Template"
    bl_options = {"UNDO", "INTERNAL"}

    template: bpy.props.EnumProperty(items=[(name, label, "") for name, label in TEMPLATES.items()])

    def execute(self, context: Any) -> set[str]:
        path = PACKAGE_ROOT / "templates" / self.template
        text = bpy.data.texts.new(path.name)
        text.from_string(runnable(path) if path.parent.name == "witness" else path.read_text("utf-8"))
        show_text(context, text)
        return {"FINISHED"}


class WITNESS_UI_OT_new_addon(bpy.types.Operator):
    """Write a small add-on with a test into a folder, and make it My Add-on. No file is replaced"""

    bl_idname = "witness_ui.new_addon"
    bl_label = "New Add-on"

    directory: bpy.props.StringProperty(name="Folder", subtype="DIR_PATH", options={"SKIP_SAVE"})

    def invoke(self, context: Any, event: Any) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Any) -> set[str]:
        folder = Path(bpy.path.abspath(self.directory)).absolute()
        try:
            if not self.directory or (folder.is_dir() and any(each.name[0] != "." for each in folder.iterdir())):
                raise UsageError("Choose an empty folder; its name becomes the add-on's")
            job = background.long_job("command", arguments=["new", "addon", str(folder)], folder=str(Path.home()))
            session.wait([ticket := session.submit(job)])
            assert ticket.reply is not None
            if ticket.reply.message:
                raise UsageError(ticket.reply.message)
        except (UsageError, OSError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        if chosen := preferences.current():
            chosen.own_addon, context.preferences.is_dirty = str(folder), True
        show_file(context, folder / "operators.py")
        return {"FINISHED"}
