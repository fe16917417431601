"""A candle lantern as separate objects that share four materials."""

import math

import bpy

from ...idioms.principled_material import principled_material
from ..round_parts import Profile, add_revolved
from ..shapes import ORIGIN, Point, mesh_object

_BASE = [(0, 0), (0.36, 0), (0.36, 0.04), (0.32, 0.07), (0.32, 0.11), (0, 0.11)]
_ROOF = [(0, 0.78), (0.38, 0.78), (0.38, 0.81), (0.13, 1.0), (0.13, 1.06), (0.17, 1.07), (0.04, 1.14), (0, 1.14)]
_POST = [(0, 0.1), (0.02, 0.1), (0.02, 0.79), (0, 0.79)]
_DISH = [(0, 0.105), (0.1, 0.105), (0.17, 0.17), (0, 0.15)]
_CANDLE = [(0, 0.14), (0.075, 0.14), (0.075, 0.45), (0, 0.44)]
_FLAME = [(0, 0.45), (0.04, 0.5), (0.03, 0.56), (0, 0.66)]
_RING = [(0.13, 0), (0.15, -0.02), (0.17, 0), (0.15, 0.02), (0.13, 0)]


def hand_lantern(posts: int) -> list[bpy.types.Object]:
    """The base comes first and a post last."""
    iron = principled_material("Iron", (0.03, 0.03, 0.035), metallic=0.4)
    brass = principled_material("Brass", (0.75, 0.5, 0.15), metallic=0.6, roughness=0.35)
    ring = _part("Ring", _RING, 16, brass, (0, 0, 1.27))
    ring.rotation_euler.x = math.pi / 2
    angles = [math.tau * step / posts for step in range(posts)]
    return [
        _part("Lantern", _BASE, posts, iron),
        _part("Roof", _ROOF, posts, iron),
        ring,
        _part("Dish", _DISH, 12, brass),
        _part("Candle", _CANDLE, 12, principled_material("Wax", (0.9, 0.82, 0.62))),
        _part("Flame", _FLAME, 8, principled_material("Flame", (1.0, 0.42, 0.06), emission=12.0)),
        *(_part("Post", _POST, 4, iron, (0.28 * math.cos(a), 0.28 * math.sin(a), 0)) for a in angles),
    ]


def exploded_lantern(posts: int, x: float) -> list[bpy.types.Object]:
    """The same parts, drawn apart."""
    parts = hand_lantern(posts)
    for part, lift in zip(parts, (0, 0.5, 0.62, 0.1, 0.2, 0.28, *[0.22] * posts), strict=True):
        part.location = (x + 1.9 * part.location.x, 1.9 * part.location.y, part.location.z + lift)
    return parts


def _part(
    name: str, profile: Profile, segments: int, material: bpy.types.Material, at: Point = ORIGIN
) -> bpy.types.Object:
    return mesh_object(name, lambda bm: add_revolved(bm, profile, segments), at, material)
