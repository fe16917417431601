"""The buttons at the top of the tab, which choose among its jobs."""

from typing import Any

import bpy

from .sidebar import InSidebar


class WITNESS_PT_jobs(InSidebar, bpy.types.Panel):
    bl_label = "Witness"  # Without a header, its tab would come before Blender's own.
    bl_order = 0

    @classmethod
    def poll(cls, context: Any) -> bool:
        return True

    def draw(self, context: Any) -> None:
        grid = self.layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
        grid.prop(context.window_manager.witness, "job", expand=True)
