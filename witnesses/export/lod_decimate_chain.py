from collections.abc import Mapping
from typing import Any

import bmesh
import bpy
import numpy as np

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.bmesh_edit import edited
from ...idioms.clean_mesh import clean_mesh
from ...idioms.evaluated_mesh import evaluated_mesh
from ...idioms.lod_chain import lod_chain
from ...idioms.temp_override import acting_on
from ...measure import topology
from ...measure.mesh_arrays import MeshArrays
from ...modeling.captions import Caption
from ...modeling.markers import wire_over
from ...modeling.studio import Shot
from ...modeling.subjects.rocket import rocket

LEVELS = 3


class LodDecimateChain(Witness):
    """Decimate shows `ratio` times the triangles, within the same bounds, and leaves the mesh datablock alone.

    So a chain of LODs is several objects on one mesh, with one modifier each. `obj.copy()` copies the
    modifiers too: add another to the copy and the ratios multiply. The ratio counts triangles, and a quad is
    two. Nothing holds the outline in place: thin parts go first, and this rocket can lose its nose
    below about 15%. A mesh that was split at its seams, as an imported one is, tears unless it is welded first.
    """

    tags = ("export", "modifiers", "lods")
    still = "One rocket at three levels of detail, with its edges drawn: the same outline from ever fewer triangles."
    ratio = Param(0.42, min=0.4, max=0.9, help="The share of its triangles that each level hands to the next")
    segments = Param(32, min=24, max=64, help="Segments round the rocket")

    untouched = Gate("Every level's datablock is still the full mesh")
    triangles = Gate("Each level shows ratio x the base's triangles", relative=0.05)
    bounds = Gate("The bounds move by this share of the height", at_most=0.02)
    cracks = Gate("Split at every edge, then welded and decimated, it has no open edge", equals=0)

    apply_modifier = Falsifier("Apply a level's modifier", trips=untouched)
    stacked = Falsifier("Add a Decimate on top of the level before's", trips=triangles)
    count_faces = Falsifier("Take the ratio of the faces, not of the triangles", trips=triangles)
    shave_tip = Falsifier("Take the last level down to 2%", trips=bounds)
    skip_weld = Falsifier("Decimate the split mesh as it is", trips=cracks)

    def share(self, level: int) -> float:
        return 0.02 if self.shave_tip and level == LEVELS - 1 else self.ratio**level

    def stage(self) -> list[bpy.types.Object]:
        chain = [rocket("Rocket_LOD0", self.segments)]
        for level in range(1, LEVELS):
            lod = chain[-1 if self.stacked else 0].copy()
            lod.name, lod.location.x = f"Rocket_LOD{level}", 2.1 * level
            lod.modifiers.new("Decimate", "DECIMATE").ratio = self.share(level)
            bpy.context.scene.collection.objects.link(lod)
            chain.append(lod)
        return chain

    def measure(self, chain: list[bpy.types.Object]) -> Readings:
        base = MeshArrays.of(chain[0].data)
        if self.apply_modifier:
            chain[1].data = chain[1].data.copy()
            with acting_on(chain[1]):
                bpy.ops.object.modifier_apply(modifier="Decimate")
        low, high = base.positions.min(axis=0), base.positions.max(axis=0)
        whole = base.counts[2] if self.count_faces else base.triangle_count

        for level, lod in enumerate(chain):
            with evaluated_mesh(lod) as mesh:
                shown = MeshArrays.of(mesh)
            yield self.untouched.of(MeshArrays.of(lod.data).counts, expected=base.counts, label=lod.name)
            yield self.triangles.of(shown.triangle_count, expected=self.share(level) * whole, label=lod.name)
            moved = np.abs([shown.positions.min(axis=0) - low, shown.positions.max(axis=0) - high])
            yield self.bounds.of(moved / (high - low)[2], label=lod.name)

        split = chain[0].data.copy()
        with edited(split) as bm:
            bmesh.ops.split_edges(bm, edges=bm.edges[:])
        if not self.skip_weld:
            clean_mesh(split, distance=1e-5)
        budgets = [round(self.share(level) * whole) for level in range(1, LEVELS)]
        for budget, welded in zip(budgets, map(MeshArrays.of, lod_chain(split, budgets)), strict=True):
            yield self.cracks.of(len(topology.open_edges(welded)), label=f"{budget} triangles")
            yield self.triangles.of(welded.triangle_count, expected=budget, label="welded")

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        captions = []
        for level in range(LEVELS):
            lod = bpy.data.objects[f"Rocket_LOD{level}"]
            count = MeshArrays.of(wire_over(lod, 0.014).data).triangle_count
            captions.append(Caption(lod, f"LOD{level}", f"{count} triangles"))
        return Shot(azimuth=0, elevation=14, captions=captions)
