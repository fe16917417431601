"""Extending the selected edges to their loops or their rings."""

from typing import Any

import bpy


def select_edge_loops(*context: Any, ring: bool = False) -> Any:
    """`bpy.ops.mesh.loop_multi_select`, which 5.1 split in two."""
    if bpy.app.version < (5, 1):
        return bpy.ops.mesh.loop_multi_select(*context, ring=ring)
    return (bpy.ops.mesh.select_edge_ring_multi if ring else bpy.ops.mesh.select_edge_loop_multi)(*context)
