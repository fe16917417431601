import bpy

from ...core import Param
from ...modeling.kit import EARTH, GRASS, STONE, Kit, rock, sheet, spaced, tuft
from ...modeling.studio import Shot
from ...modeling.subjects.landscape import roll, scatter
from ._base import Prop

TUFT = GRASS.tinted("Long Grass", (0.3, 0.38, 0.05))


class TerrainScatter(Prop):
    """Rolling ground strewn with rocks, made in Geometry Nodes, is ready for a game engine.

    The kit makes a flat tile and heaps of rocks and tufts. One node tree rolls the tile into hills and another
    strews each heap over it, so the rocks follow when the ground's modifier is changed.
    """

    still = "A square of rolling green ground, cut from brown soil and strewn with grey boulders and tufts of grass."
    real_size = (3.9, 8.1)
    budget = 8000
    shot = Shot(azimuth=32, elevation=26)

    size = Param(5.0, min=4.0, max=8.0, help="Width of the tile in metres")
    relief = Param(1.0, min=0.2, max=1.5, help="Roughly how high the hills rise, in metres")
    rocks = Param(22, min=4, max=36, help="How many rocks")

    def build(self, kit: Kit) -> None:
        rng, steps, soil = kit.random, spaced(-self.size / 2, self.size / 2, 21), self.size * 0.06
        tile = sheet([[(x, y, soil / 2) for y in steps] for x in steps], soil)
        kit.add("Ground", EARTH, tile.finished(bevel=0.05, smooth=40).grained((0, 0, 1)), ends=GRASS)
        for index in range(self.rocks):
            width = self.size * (0.05 + 0.125 * 0.85**index)
            size = (width, width * rng.uniform(0.7, 0.9), width * rng.uniform(0.65, 0.85))
            kit.add("Rocks", STONE, rock(rng, size).at(z=-0.25 * size[2]))
        kit.add("Tufts", TUFT, *(tuft(rng, self.size * rng.uniform(0.05, 0.08)) for _ in range(36)))

    def make(self, collection: bpy.types.Collection) -> bpy.types.Object:
        root = super().make(collection)
        ground, rocks, tufts = sorted(root.children, key=lambda part: part.name)
        roll(ground, self.seed, self.relief, self.size)
        scatter({rocks: 0, tufts: self.rocks}, ground, self.seed, self.size)
        return root
