"""Open Source, and running the text that it gives."""

import re
from pathlib import Path
from typing import Any

import bpy

from ..core.paths import CATALOGUE_FOLDER, PACKAGE_ROOT, ROOT_PACKAGE
from ..core.results import Status
from ..props import preferences
from ..reports.wording import cause, verdict
from ..runner import catalogue
from ..runner.checks import Conditions, Request
from . import session
from .texts import show_file

_ENDING = """

if __name__ == "__main__":  # Run Script checks this text, as you have edited it, in a background Blender.
    __import__("bpy").ops.witness_ui.check_text()
"""


def runnable(path: Path) -> str:
    """A witness of ours, with imports that hold outside its package. Every line keeps its number."""
    folders = (ROOT_PACKAGE, *path.relative_to(PACKAGE_ROOT).parent.parts)

    def absolute(found: re.Match[str]) -> str:
        start = folders[: len(folders) + 1 - len(found[2])] if found[2].startswith(".") else folders[:1]
        return f"{found[1]}{'.'.join([*start, *filter(None, [found[3].lstrip('.')])])} import"

    return re.sub(r"(?m)^(\s*from )(\.+|witness\b)([\w.]*) import", absolute, path.read_text("utf-8")) + _ENDING


class WITNESS_UI_OT_open_source(bpy.types.Operator):
    """Show the witness's code in the Text Editor, or in the external editor that the preferences name"""

    bl_idname = "witness_ui.open_source"
    bl_label = "Open Source"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.window_manager.witness.selected() is not None

    def execute(self, context: Any) -> set[str]:
        info = context.window_manager.witness.selected()
        if not (path := Path(info.path)).is_file():
            self.report({"ERROR"}, f"{info.path} is gone; press Reload")
            return {"CANCELLED"}
        show_file(context, path, info.line, runnable(path) if path.is_relative_to(CATALOGUE_FOLDER) else None)
        return {"FINISHED"}


class WITNESS_UI_OT_check_text(bpy.types.Operator):
    """Check the witnesses of this text in a background Blender. No badge changes"""

    bl_idname = "witness_ui.check_text"
    bl_label = "Check Text"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return getattr(context, "edit_text", None) is not None

    def execute(self, context: Any) -> set[str]:
        path = session.pool.new_folder("text") / "edited.py"
        path.write_text(context.edit_text.as_string().replace(f"from {ROOT_PACKAGE}", "from witness"), "utf-8")
        conditions = Conditions(preferences.conditions().timeout, isolate=True)
        infos = catalogue.describe_on_workers(session.pool, [session.this_blender()], [path], None, conditions.timeout)
        lines = {info.problem: False for info in infos if info.problem}
        for request in (Request(info) for info in infos if not info.problem):
            session.wait([ticket := session.submit(request.check_job(conditions))])
            assert ticket.reply is not None
            result = request.result_from(ticket.reply)
            lines[": ".join(filter(None, (result.title, verdict(result), cause(result))))] = (
                result.status is Status.PASS
            )
        lines = lines or {"This text defines no witness": False}

        def draw(menu: Any, context: Any) -> None:
            for line, is_pass in lines.items():
                menu.layout.label(text=line[:200], icon="CHECKMARK" if is_pass else "ERROR", translate=False)

        print(*lines, sep="\n")
        if not bpy.app.background:  # A report from within a script reaches only the console.
            context.window_manager.popup_menu(draw, title="Witness")
        return {"FINISHED"}
