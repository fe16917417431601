"""The panel's buttons."""

from typing import Any

import bpy

from . import history, listener, mailbox, properties, undo_steps


class WITNESS_LINK_OT_start(bpy.types.Operator):
    bl_idname = "witness_link.start"
    bl_label = "Switch the Link On"

    level: bpy.props.EnumProperty(items=[("LOOK_ONLY", "Look Only", ""), ("RUN_CODE", "Run Code", "")])

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        if properties.level == "RUN_CODE":
            return "Let an assistant run Python here. This is no sandbox: its code can do all that you can"
        return "Let an assistant read this scene and see it. It can change nothing here"

    def execute(self, context: Any) -> set[str]:
        level = mailbox.RUN_CODE if self.level == "RUN_CODE" else mailbox.LOOK_ONLY
        try:
            listener.switch_on(level, mailbox.folder(properties.chosen_folder(context)))
        except (mailbox.RefusalError, OSError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class WITNESS_LINK_OT_stop(bpy.types.Operator):
    """Switch the link off. A request that is waiting is never run"""

    bl_idname = "witness_link.stop"
    bl_label = "Stop"

    def execute(self, context: Any) -> set[str]:
        listener.switch_off()
        return {"FINISHED"}


class WITNESS_LINK_OT_copy_log(bpy.types.Operator):
    """Copy every request in the log, with all of its code"""

    bl_idname = "witness_link.copy_log"
    bl_label = "Copy Log"

    def execute(self, context: Any) -> set[str]:
        headings = (" ".join(f"# {each.time} {each.tool} {each.outcome}".split()) for each in listener.log)
        entries = (f"{heading}\n{each.code}".strip() for heading, each in zip(headings, listener.log, strict=True))
        context.window_manager.clipboard = "\n\n".join(entries)
        return {"FINISHED"}


class WITNESS_LINK_OT_step(bpy.types.Operator):
    """Inside an operator, those that the code calls push no undo steps of their own"""

    bl_idname = "witness_link.step"
    bl_label = undo_steps.RUN
    bl_options = {"UNDO", "INTERNAL"}

    def execute(self, context: Any) -> set[str]:
        history.do_waiting_work()
        return {"CANCELLED"}  # Whether it is worth a step is known only afterwards.


class WITNESS_LINK_OT_drop_step(bpy.types.Operator):
    """Replace the undo step of this name"""

    bl_idname = "witness_link.drop_step"
    bl_label = undo_steps.SPARE
    bl_options = {"UNDO_GROUPED", "INTERNAL"}

    def execute(self, context: Any) -> set[str]:
        return {"FINISHED"}


CLASSES = (
    WITNESS_LINK_OT_start,
    WITNESS_LINK_OT_stop,
    WITNESS_LINK_OT_copy_log,
    WITNESS_LINK_OT_step,
    WITNESS_LINK_OT_drop_step,
)
