"""Witness in the Text Editor's Templates menu."""

from typing import Any

import bpy

from ..operators.open_templates import TEMPLATES


class WITNESS_MT_templates(bpy.types.Menu):
    bl_label = "Witness"

    def draw(self, context: Any) -> None:
        for name, label in TEMPLATES.items():
            self.layout.operator("witness_ui.open_template", text=label).template = name
        self.layout.operator_context = "INVOKE_DEFAULT"
        self.layout.operator("witness_ui.new_addon", text="Add-on...")


def _draw(menu: Any, context: Any) -> None:
    menu.layout.menu(WITNESS_MT_templates.__name__)


def register() -> None:
    bpy.types.TEXT_MT_templates.append(_draw)


def unregister() -> None:
    bpy.types.TEXT_MT_templates.remove(_draw)
