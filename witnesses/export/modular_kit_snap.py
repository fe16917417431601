from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.bmesh_edit import edited
from ...idioms.objects import create_object
from ...idioms.principled_material import principled_material
from ...measure import topology
from ...measure.mesh_arrays import Floats, Indices, MeshArrays
from ...modeling.captions import Caption
from ...modeling.round_parts import rods_on
from ...modeling.studio import Shot
from ...modeling.subjects.corridor_tile import corridor_fittings, corridor_shell

WIDTH, HEIGHT = 2.5, 3.0
# An open edge this near a tile plane is meant to be on it.
NEAR = 0.02


class ModularKitSnap(Witness):
    """Kit pieces join without a crack if their open ends lie on the tile's planes and match point for point.

    A few millimetres cannot be seen in the viewport, and show in a game as a line of light. The ends are the
    edges of one face; every other edge has two. Pair the ends' points by distance, in both directions, since
    nothing promises their order. The shell fills the tile exactly, and the fittings stay inside it, clear of
    the neighbour's.
    """

    tags = ("export", "meshes", "transforms")
    still = "A cut-away corridor of identical tiles. The last is drawn back, and the open ends that meet glow green."
    length = Param(2.5, min=2.0, max=5.0, help="The tile's length, in metres")
    tiles = Param(3, min=2, max=4, help="Tiles in a row")

    on_planes = Gate("The open ends are this far off the tile's planes", at_most=1e-6)
    meets = Gate("Each end's points are this far from the neighbour's", at_most=1e-6)
    bounds = Gate("The shell's bounds are the tile", within=1e-6)
    manifold = Gate("Every other edge has two faces", equals=2)
    inside = Gate("The fittings are this far inside the tile", above=0)

    skew = Falsifier("Lean the ends by 3 mm", trips=on_planes)
    nudge = Falsifier("Place a tile 2 mm off the grid", trips=meets)
    split_one_end = Falsifier("Add a vertex to one end only", trips=meets)
    narrow = Falsifier("Model the shell a centimetre too narrow", trips=bounds)
    open_fitting = Falsifier("Delete a face of a fitting", trips=manifold)
    overhang = Falsifier("Slide the fittings into the next tile", trips=inside)

    def stage(self) -> list[bpy.types.Object]:
        size = (self.length, WIDTH - 0.01 if self.narrow else WIDTH, HEIGHT)
        shell, fittings = corridor_shell(size), corridor_fittings(size)
        if self.skew:
            shell.data.transform(Matrix.Shear("XY", 4, (0.003 / HEIGHT, 0)))
        if self.split_one_end:
            with edited(shell.data) as bm:
                edge = next(edge for edge in bm.edges if edge.is_boundary)
                bmesh.utils.edge_split(edge, edge.verts[0], 0.5)
        if self.open_fitting:
            with edited(fittings.data) as bm:
                bm.faces.remove(next(iter(bm.faces)))
        if self.overhang:
            fittings.data.transform(Matrix.Translation((0.1, 0, 0)))

        fittings.parent, row = shell, [shell]
        for index in range(1, self.tiles):
            place = (index * self.length, 0.002 if self.nudge else 0, 0)
            row.append(create_object(f"Shell {index}", shell.data, place))
            create_object(f"Fittings {index}", fittings.data).parent = row[-1]
        return row

    def measure(self, row: list[bpy.types.Object]) -> Readings:
        bpy.context.view_layer.update()
        shell, fittings = MeshArrays.of(row[0].data), MeshArrays.of(row[0].children[0].data)
        ends = [open_end(shell, x) for x in (0, self.length)]
        near, far = (np.unique(shell.edges[edges]) for edges in ends)
        yield self.on_planes.of(abs(shell.positions[near, 0]), label="near end")
        yield self.on_planes.of(abs(shell.positions[far, 0] - self.length), label="far end")

        for before, after in pairwise(shell.transformed(tile.matrix_world).positions for tile in row):
            distances: Floats = np.linalg.norm(before[far, None] - after[near], axis=2)
            yield self.meets.of(np.append(distances.min(axis=0), distances.min(axis=1)))

        tile = np.array([(0, 0, 0), (self.length, WIDTH, HEIGHT)])
        yield self.bounds.of([shell.positions.min(axis=0), shell.positions.max(axis=0)], expected=tile)
        yield self.manifold.of(np.delete(topology.faces_per_edge(shell), np.concatenate(ends)), label="shell")
        yield self.manifold.of(topology.faces_per_edge(fittings), label="fittings")
        yield self.inside.of(np.minimum(fittings.positions - tile[0], tile[1] - fittings.positions))

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        row = sorted((obj for obj in bpy.data.objects if obj.parent is None), key=lambda obj: obj.location.x)
        row[-1].location.x += 1.3
        shell, glow = MeshArrays.of(row[0].data), principled_material("Seam", (0.05, 1.0, 0.2), emission=1.5)
        for tile, x in ((row[-2], self.length), (row[-1], 0)):
            rods_on(tile, shell.positions[shell.edges[open_end(shell, x)]], 0.03, glow)
        captions = [
            Caption(row[:-1], "Snapped to the grid", "no gap"),
            Caption(row[-1], "Drawn back", "the ends match"),
        ]
        return Shot(azimuth=18, elevation=16, captions=captions)


def open_end(mesh: MeshArrays, x: float) -> Indices:
    edges = topology.open_edges(mesh)
    return edges[(abs(mesh.positions[mesh.edges[edges], 0] - x) < NEAR).all(axis=1)]
