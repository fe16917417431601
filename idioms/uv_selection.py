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
