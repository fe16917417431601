"""Where the panels live."""

from typing import Any


class InSidebar:
    """A panel is shown while its `job` is the chosen one."""

    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Witness"
    bl_order = 1
    layout: Any
    job = "WITNESSES"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.window_manager.witness.job == cls.job
