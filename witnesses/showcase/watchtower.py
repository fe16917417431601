from itertools import pairwise

from ...core import Param
from ...modeling.kit import (
    CANVAS,
    GREY_WOOD,
    OAK,
    PINE,
    SHINGLE,
    STONE,
    WALNUT,
    Kit,
    boards,
    join,
    lathe,
    plank,
    rod,
    sheet,
    shingles,
    spaced,
)  # fmt: skip
from ...modeling.studio import Shot
from ._base import Prop

PENNANT = CANVAS.tinted("Pennant", (0.6, 0.04, 0.03))


class Watchtower(Prop):
    """A roofed lookout on tall, braced legs, with a way up, is ready for a game engine."""

    still = "A timber watchtower on four cross-braced legs, with a ladder, a boarded parapet, a red roof and a pennant."
    real_size = (6.0, 10.0)
    bake_size = 2048
    budget = 9000
    shot = Shot(azimuth=35, elevation=12)

    height = Param(3.6, min=3.0, max=5.5, help="Height of the floor in metres")
    width = Param(2.4, min=2.0, max=2.8, help="Width of the lookout in metres")
    bays = Param(2, min=1, max=3, help="Tiers of cross braces")

    def build(self, kit: Kit) -> None:
        floor, half = self.height, self.width / 2
        eaves, peak = floor + 1.85, floor + 2.85

        def leg(z: float) -> float:
            return half - 0.15 + (floor - z) * 0.13

        footing = lathe([(0.34, 0), (0.26, 0.3)], 4).turned("Z", 45).finished(bevel=0.04, rough=0.015, smooth=30)
        kit.add("Footings", STONE, footing.at(leg(0.2), leg(0.2)).around(4))
        kit.add("Legs", OAK, plank((leg(0.2), leg(0.2), 0.2), (leg(floor), leg(floor), floor), 0.2, 0.2).around(4))
        for low, high in pairwise(spaced(0.55, floor - 0.12, self.bays + 1)):
            a, b = leg(low), leg(high)
            cross = plank((-a, -a - 0.03, low), (b, -b - 0.03, high), 0.13, 0.06, (0, -1, 0))
            cross += plank((a, 0.02 - a, low), (-b, 0.02 - b, high), 0.13, 0.06, (0, -1, 0))
            kit.add("Legs", GREY_WOOD, cross.around(4))
            kit.add("Legs", OAK, plank((-b - 0.28, -b - 0.06, high), (b + 0.28, -b - 0.06, high), 0.13, 0.16).around(4))

        kit.add("Floor", PINE, boards((0, -half - 0.1, floor), (0, half + 0.1, floor), (2 * half + 0.2, 0, 0), 8, 0.09))
        post = plank((half - 0.04, half - 0.04, floor), (half - 0.04, half - 0.04, eaves + 0.3), 0.13, 0.13)
        plate = plank((-half, 0.04 - half, eaves + 0.19), (half, 0.04 - half, eaves + 0.19), 0.1, 0.12)
        kit.add("Lookout", OAK, (post + plate).around(4))
        # The front keeps a gap for the ladder.
        for turn, left, right in ((0, -half, -0.38), (0, 0.38, half), *((t, -half, half) for t in (90, 180, 270))):
            middle, span = (left + right) / 2, right - left
            count = round(span / 0.33)
            wall = boards((middle, -half, floor), (middle, -half, floor + 0.9), (span, 0, 0), count, 0.04, 0.02)
            rail = plank((left, -half, floor + 0.92), (right, -half, floor + 0.92), 0.14, 0.07)
            kit.add("Lookout", PINE, wall.turned("Z", turn))
            kit.add("Lookout", WALNUT, rail.turned("Z", turn))

        out = half + 0.35
        for turn in (0, 90, 180, 270):
            edges = ((-out, -out, eaves), (out, -out, eaves)), ((-0.06, -0.06, peak), (0.06, -0.06, peak))
            kit.add("Roof", SHINGLE, shingles(kit.random, *edges, size=0.56).turned("Z", turn))
        kit.add("Roof", WALNUT, plank((out, out, eaves + 0.06), (0, 0, peak + 0.06), 0.12, 0.1).around(4))
        kit.add("Pennant", WALNUT, rod((0, 0, peak - 0.1), (0, 0, peak + 0.75), 0.04, 0.025, 6))
        wave = ((0, 0, 0.19), (0.25, -0.05, 0.15), (0.5, 0.05, 0.11), (0.75, -0.04, 0.07), (1.0, 0.03, 0.02))
        kit.add(
            "Pennant", PENNANT, sheet([[(x, y, peak + 0.52 + z * up) for up in (-1, 1)] for x, y, z in wave], 0.015)
        )

        foot, head = -leg(0) - 0.75, -half - 0.14
        kit.add("Ladder", PINE, plank((0.29, foot, 0.01), (0.29, head, floor + 0.12), 0.07, 0.1).mirrored("X"))
        steps = [(foot + (head - foot) * t, (floor + 0.12) * t) for t in spaced(0.08, 0.93, round(floor / 0.33))]
        kit.add(
            "Ladder",
            PINE,
            join(rod((-0.29, y, z), (0.29, y, z), 0.03, sides=6) for y, z in steps).finished(bevel=0.004),
        )
