"""The hub, rim and tyre of a bicycle wheel, each about its own Z axis."""

import math

import bpy

from ...idioms.principled_material import principled_material
from ..round_parts import Profile, add_revolved
from ..shapes import mesh_object

FLANGE_RADIUS = 0.03
FLANGE_OFFSET = 0.035


def hub() -> bpy.types.Object:
    outer, inner, edge = FLANGE_OFFSET + 0.003, FLANGE_OFFSET - 0.003, FLANGE_RADIUS + 0.006
    half = [(0.014, 0.02), (0.018, inner), (edge, inner), (edge, outer), (0.012, outer), (0.006, 0.065), (0.0, 0.065)]
    steel = principled_material("Hub", (0.7, 0.7, 0.72), metallic=0.6, roughness=0.3)
    return _turned("Hub", [(radius, -z) for radius, z in reversed(half)] + half, 24, steel)


def rim(radius: float) -> bpy.types.Object:
    """`radius` is that of the inner face, where the spokes end."""
    profile = [(0, 0.004), (0, -0.004), (0.014, -0.012), (0.028, -0.012), (0.028, 0.012), (0.014, 0.012), (0, 0.004)]
    paint = principled_material("Rim", (0.75, 0.25, 0.02), roughness=0.3)
    return _turned("Rim", [(radius + out, z) for out, z in profile], 72, paint)


def tyre(rim_radius: float) -> bpy.types.Object:
    angles = [step % 12 * math.tau / 12 for step in range(13)]
    profile = [(rim_radius + 0.04 + 0.018 * math.cos(angle), 0.018 * math.sin(angle)) for angle in angles]
    return _turned("Tyre", profile, 72, principled_material("Rubber", (0.012, 0.012, 0.012), roughness=0.6))


def _turned(name: str, profile: Profile, segments: int, material: bpy.types.Material) -> bpy.types.Object:
    made = mesh_object(name, lambda bm: add_revolved(bm, profile, segments), material=material)
    made.data.shade_smooth()
    made.data.set_sharp_from_angle(angle=0.6)
    return made
