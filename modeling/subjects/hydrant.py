"""A fire hydrant of turned parts. Its parts list is public, so that a coarser copy can be turned from it."""

import math
from typing import NamedTuple

import bpy
from mathutils import Matrix

from ..painted_parts import painted_object
from ..round_parts import Profile, add_revolved


class Turned(NamedTuple):
    profile: Profile
    matrix: Matrix


def _outlet(bearing: float, height: float, radius: float) -> Turned:
    barrel = [(0, 0.05), (0.8 * radius, 0.05), (0.8 * radius, 0.17)]
    cap = [(radius, 0.17), (radius, 0.21), (0.02, 0.225), (0.02, 0.25), (0, 0.25)]
    turn = Matrix.Rotation(math.radians(bearing), 4, "Z") @ Matrix.Rotation(math.pi / 2, 4, "Y")
    return Turned([*barrel, *cap], Matrix.Translation((0, 0, height)) @ turn)


_DOME = [(0.125 * math.cos(step * 0.33), 0.64 + 0.13 * math.sin(step * 0.33)) for step in range(5)]
PARTS = {
    "Foot": Turned([(0, 0), (0.18, 0), (0.18, 0.035), (0.125, 0.045), (0.115, 0.1), (0, 0.1)], Matrix()),
    "Barrel": Turned([(0, 0.09), (0.1, 0.09), (0.1, 0.33), (0.115, 0.36), (0.115, 0.61), (0, 0.61)], Matrix()),
    "Bonnet": Turned([(0, 0.6), (0.16, 0.6), (0.16, 0.635), *_DOME, (0.028, 0.82), (0, 0.82)], Matrix()),
    "Left Outlet": _outlet(180, 0.49, 0.06),
    "Right Outlet": _outlet(0, 0.49, 0.06),
    "Front Outlet": _outlet(-90, 0.45, 0.085),
}


def hydrant_part(name: str, segments: int = 48) -> bpy.types.Object:
    profile, matrix = PARTS[name]
    paint = {"Cap": (0.75, 0.6, 0.1)} if "Outlet" in name else {"Hydrant": (0.65, 0.03, 0.02)}
    part = painted_object(name, lambda bm: add_revolved(bm, profile, segments, matrix), paint)
    part.data.shade_smooth()
    part.data.set_sharp_from_angle(angle=0.6)
    return part
