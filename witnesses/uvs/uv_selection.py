from typing import Any

import bmesh
import bpy
import numpy as np

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.edge_loops import select_edge_loops
from ...idioms.uv_selection import select_uv, uv_of


class UvSelection(Witness):
    """From 5.0 a UV's selection belongs to the bmesh loop, not to its UV data, and serves all UV maps at once.

    `loop[uv_layer].select` became `loop.uv_select_vert`, and `select_edge` became `uv_select_edge`. An operator that
    works on the selected UVs shows whether a script's selection arrived. In 5.1 `mesh.loop_multi_select` became one
    operator for loops and one for rings.
    """

    tags = ("uvs", "bmesh")
    cuts = Param(4, min=2, max=12, help="Faces along each side of the grid")

    reachable = Gate("The selection can be written", watches=AttributeError)
    pinned = Gate("Pinning pins the UVs of the one selected face, and no others", equals=0)
    extended = Gate("A loop and a ring run across the whole grid, in edges")

    old_name = Falsifier("Write loop[uv_layer].select", trips=reachable, versions=">=5.0")
    select_all = Falsifier("Leave every UV selected", trips=pinned)
    ring_for_loop = Falsifier("Ask for the ring where the loop is meant", trips=extended)

    def stage(self) -> Any:
        bpy.ops.mesh.primitive_grid_add(x_subdivisions=self.cuts, y_subdivisions=self.cuts, enter_editmode=True)
        bpy.context.scene.tool_settings.use_uv_select_sync = False
        bm = bmesh.from_edit_mesh(bpy.context.edit_object.data)
        layer = bm.loops.layers.uv.active
        with self.reachable.watching():
            for face in bm.faces:
                state = self.select_all or face.index == 0
                for loop in face.loops:
                    if self.old_name:
                        loop[layer].select = state
                    select_uv(loop, layer, state)
                    uv_of(loop, layer).select_edge = state
        return bm

    def measure(self, bm: Any) -> Readings:
        bpy.ops.uv.pin()
        layer = bm.loops.layers.uv.active
        corners = [(face.index == 0, uv_of(loop, layer)) for face in bm.faces for loop in face.loops]
        yield self.pinned.of(sum(wanted != uv.pin_uv or wanted != uv.select for wanted, uv in corners))

        bpy.ops.mesh.select_mode(type="EDGE")
        counts = []
        for ring in (self.ring_for_loop, True):
            bpy.ops.mesh.select_all(action="DESELECT")
            next(edge for edge in bm.edges if not edge.is_boundary).select = True
            select_edge_loops(ring=ring)
            counts.append(sum(edge.select for edge in bm.edges))
        bpy.ops.object.mode_set(mode="OBJECT")
        yield self.extended.of(counts, expected=np.array([self.cuts, self.cuts + 1]))
