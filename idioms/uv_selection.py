"""The UV selection of a bmesh loop. From 5.0 the loop holds it, for all UV maps at once."""

from typing import Any

import bpy


def is_uv_selected(loop: Any, uv_layer: Any) -> bool:
    return bool(loop.uv_select_vert if bpy.app.version >= (5, 0) else loop[uv_layer].select)


def select_uv(loop: Any, uv_layer: Any, state: bool) -> None:
    if bpy.app.version >= (5, 0):
        loop.uv_select_vert = state
        # The UV editor also asks the face, which before 5.0 followed from its corners.
        loop.face.uv_select = all(each.uv_select_vert for each in loop.face.loops)
    else:
        loop[uv_layer].select = state


def is_uv_edge_selected(loop: Any, uv_layer: Any) -> bool:
    return bool(loop.uv_select_edge if bpy.app.version >= (5, 0) else loop[uv_layer].select_edge)


def select_uv_edge(loop: Any, uv_layer: Any, state: bool) -> None:
    if bpy.app.version >= (5, 0):
        loop.uv_select_edge = state
    else:
        loop[uv_layer].select_edge = state


class LoopUV:
    """`loop[uv_layer]` with the `select` and `select_edge` that it had before 5.0."""

    def __init__(self, loop: Any, uv_layer: Any) -> None:
        vars(self).update(loop=loop, uv_layer=uv_layer)

    def __getattr__(self, name: str) -> Any:
        read = {"select": is_uv_selected, "select_edge": is_uv_edge_selected}.get(name)
        return read(self.loop, self.uv_layer) if read else getattr(self.loop[self.uv_layer], name)

    def __setattr__(self, name: str, value: Any) -> None:
        if write := {"select": select_uv, "select_edge": select_uv_edge}.get(name):
            write(self.loop, self.uv_layer, value)
        else:
            setattr(self.loop[self.uv_layer], name, value)


def uv_of(loop: Any, uv_layer: Any) -> Any:
    """`loop[uv_layer]`, for code that keeps it or hands it on before it asks about the selection."""
    return LoopUV(loop, uv_layer) if bpy.app.version >= (5, 0) else loop[uv_layer]
