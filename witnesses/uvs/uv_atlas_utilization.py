from collections.abc import Mapping
from typing import Any

import bmesh
import bpy
from mathutils import Matrix

from ...core import ByVersion, Falsifier, Gate, Param, Readings, Witness
from ...idioms.image_pixels import read_pixels
from ...idioms.principled_material import principled_material
from ...measure import uv, uv_packing
from ...modeling import shapes
from ...modeling.node_graph import NodeGraph
from ...modeling.studio import Shot
from ...modeling.uv_board import uv_board

REACH = 0.25  # Islands end this far into a texel, clear of both its border and its centre.


class UvAtlasUtilization(Witness):
    """Pack Islands fits n x n like squares into a grid that covers (1 - 2 n margin)^2 of the atlas.

    That holds with `margin_method="FRACTION"`, the one method whose margin is a share of the finished atlas.
    The coverage is measured twice: from the triangles, and by baking white and counting the texels left black.
    Up to 5.2 a bake fills the texels whose centres an island covers. From 5.3 it fills every texel that the
    island touches, even with a margin of 0, so the same atlas has fewer black texels.

    The packer is a heuristic, and the squares must be exactly alike. With sizes that differed by rounding alone,
    64 of them covered 62% of the atlas on 5.2, where the grid covers 77%. So measure what a packing gave you.
    """

    tags = ("uvs", "baking", "game")
    still = "Two atlases of the same coloured squares: small and scattered as unwrapped, and filling the square packed."
    across = Param(4, min=2, max=8, help="Islands along a side of the atlas")
    pitch = Param(32, min=16, max=64, help="Texels from one island to the next")
    padding = Param(2, min=1, max=4, help="Texels round each island that it does not fill")

    coverage = Gate("The islands cover the closed-form share of the atlas", within=1e-3)
    overlap = Gate("None of that area is used twice", equals=0.0, within=1e-9)
    wasted = Gate("A bake leaves the closed-form number of texels black")

    skip_packing = Falsifier("Leave the islands as they were unwrapped", trips=coverage)
    scaled_margin = Falsifier("Leave the margin method at its default, SCALED", trips=coverage)
    merge_overlap = Falsifier("Pack a doubled tile with Merge Overlapping on", trips=overlap)
    assume_centres = Falsifier("Expect a bake to fill texels by their centres", trips=wasted, versions=">=5.3")
    bake_margin = Falsifier("Count texels after a bake that bleeds past the islands", trips=wasted)

    @property
    def resolution(self) -> int:
        return self.across * self.pitch

    def stage(self) -> bpy.types.Object:
        tiles = shapes.mesh_object(
            "Tiles", self.add_tiles, material=principled_material("White", (1, 1, 1), emission=1)
        )
        tiles.data.uv_layers.active = tiles.data.uv_layers.new(name="Atlas")
        bpy.context.view_layer.objects.active = tiles
        tiles.select_set(True)
        if not self.skip_packing:
            bpy.ops.object.mode_set(mode="EDIT")
            bpy.ops.mesh.select_all(action="SELECT")
            bpy.ops.uv.select_all(action="SELECT")
            method = "SCALED" if self.scaled_margin else "FRACTION"
            margin = (self.padding - REACH) / self.resolution
            bpy.ops.uv.pack_islands(
                rotate=False, shape_method="AABB", margin_method=method, margin=margin, merge_overlap=self.merge_overlap
            )
            bpy.ops.object.mode_set(mode="OBJECT")
        return tiles

    def measure(self, tiles: bpy.types.Object) -> Readings:
        atlas = uv.UVTriangles.of(tiles.data, "Atlas")
        whole = self.pitch - 2 * self.padding  # Texels across an island that lie wholly inside it.
        yield self.coverage.of(uv_packing.coverage(atlas), expected=((whole + 2 * REACH) / self.pitch) ** 2)
        yield self.overlap.of(uv_packing.overlap_area(atlas))

        image = bpy.data.images.new("Atlas", self.resolution, self.resolution)
        graph = NodeGraph(tiles.data.materials[0].node_tree)
        graph.tree.nodes.active = graph.add("ShaderNodeTexImage", image=image, select=True)
        scene = bpy.context.scene
        scene.render.engine, scene.cycles.samples = "CYCLES", 1
        bpy.ops.object.bake(type="EMIT", margin=16 if self.bake_margin else 0)
        black = int((read_pixels(image)[..., 0] < 0.5).sum())
        by_centre, by_touch = (self.resolution**2 - (self.across * side) ** 2 for side in (whole, whole + 2))
        wasted = by_centre if self.assume_centres else ByVersion({"<5.3": by_centre, ">=5.3": by_touch})
        yield self.wasted.of(black, expected=wasted)

    def add_tiles(self, bm: bmesh.types.BMesh) -> None:
        """Loose squares, unwrapped small and in staggered rows. Binary fractions keep them exactly alike."""
        layer = bm.loops.layers.uv.active
        for index in [*range(self.across**2), *([0] if self.merge_overlap else [])]:
            row, column = divmod(index, self.across)
            place = Matrix.Translation((column + 0.25 + 0.5 * (row % 2), row + 0.25 + 0.25 * (index % 3), 0))
            for vert in bmesh.ops.create_grid(bm, x_segments=1, y_segments=1, size=3 / 16, matrix=place)["verts"]:
                vert.link_loops[0][layer].uv = vert.co.xy / 2 ** (self.across - 1).bit_length()

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        tiles = bpy.data.objects["Tiles"]
        tiles.hide_render = True
        for x, caption, layer in ((0.0, "UNWRAPPED", "UVMap"), (2.3, "PACKED", "Atlas")):
            layout = uv.UVTriangles.of(tiles.data, layer)
            uv_board(f"{caption}  {uv_packing.coverage(layout):.0%}", layout, x)
        return Shot(azimuth=6, elevation=11)
