"""The parts of a brass orrery. Its bodies stand in a row along +X, with no parents yet."""

from dataclasses import dataclass
from itertools import pairwise

import bmesh
import bpy

from ...idioms.principled_material import principled_material
from .. import shapes
from ..round_parts import add_revolved, add_rod

HEIGHT = 1.5
_COLOURS = ((0.6, 0.5, 0.4), (0.65, 0.15, 0.05), (0.05, 0.25, 0.7), (0.1, 0.5, 0.45), (0.7, 0.55, 0.25))


@dataclass(frozen=True)
class Orbit:
    """A body, and the arm that should carry it round the arm's origin."""

    arm: bpy.types.Object
    body: bpy.types.Object


def orrery(radii: list[float], moon_radius: float) -> tuple[list[Orbit], Orbit]:
    """The planets, and a moon of the last one. All centres are at `HEIGHT`."""

    def build_stand(bm: bmesh.types.BMesh) -> None:
        add_revolved(bm, [(0, 0), (0.9, 0), (0.9, 0.08), (0.3, 0.2), (0.07, 0.3), (0.05, HEIGHT), (0, HEIGHT)], 24)

    brass = principled_material("Brass", (0.8, 0.55, 0.2), metallic=0.7, roughness=0.35)
    shapes.mesh_object("Stand", build_stand, material=brass)
    shapes.sphere("Sun", 0.4, (0, 0, HEIGHT), principled_material("Sun", (1.0, 0.5, 0.06), emission=0.9), 24)

    def orbit(name: str, centre: float, radius: float, drop: float, size: float, colour: shapes.Point) -> Orbit:
        def build_arm(bm: bmesh.types.BMesh) -> None:
            add_rod(bm, (0, 0, -0.04), (0, 0, 0.04), size * 0.6, 12)
            add_rod(bm, (0, 0, 0), (radius, 0, 0), 0.022)
            add_rod(bm, (radius, 0, -0.02), (radius, 0, drop), 0.022)

        arm = shapes.mesh_object(f"{name} Arm", build_arm, (centre, 0, HEIGHT - drop), brass)
        return Orbit(
            arm, shapes.sphere(name, size, (centre + radius, 0, HEIGHT), principled_material(name, colour), 20)
        )

    planets = [
        orbit(f"Planet {index + 1}", 0, radius, 0.55 + 0.13 * index, 0.14 + 0.04 * index, _COLOURS[index % 5])
        for index, radius in enumerate(radii)
    ]
    return planets, orbit("Moon", radii[-1], moon_radius, 0.4, 0.085, (0.75, 0.75, 0.75))


def trace(name: str, points: list[shapes.Point]) -> None:
    """A thin, glowing wire through the points."""

    def build(bm: bmesh.types.BMesh) -> None:
        for start, end in pairwise(points):
            add_rod(bm, start, end, 0.008, 4)

    shapes.mesh_object(name, build, material=principled_material(name, (0.6, 0.75, 0.9), emission=0.5))
