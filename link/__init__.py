"""Witness Link: a second extension, through which `witness mcp` works in a person's open Blender.

It is installed alone, so it imports nothing of Witness. This module imports without `bpy`, for the server's sake.
"""

from contextlib import ExitStack

_undo = ExitStack()


def register() -> None:
    import bpy

    from . import listener, operators, panels, properties

    for cls in (properties.LinkPreferences, *operators.CLASSES, *panels.CLASSES):
        bpy.utils.register_class(cls)
        _undo.callback(bpy.utils.unregister_class, cls)
    _undo.callback(listener.switch_off)


def unregister() -> None:
    _undo.close()
