"""A posed robot arm whose weights leak onto far bones, as automatic weights do."""

import math

import bmesh
import bpy
import numpy as np
from mathutils import Matrix, Quaternion

from ...idioms.foreach import read_positions
from ...idioms.principled_material import principled_material
from .. import rigging, shapes
from ..round_parts import add_revolved, add_rod

BONES = ("Base", "Shoulder", "Elbow", "Forearm", "Wrist", "Hand")
_HEIGHTS = (0.0, 0.6, 1.9, 2.8, 3.3, 3.6, 4.1)
_RADII = (0.3, 0.22, 0.18, 0.14, 0.11, 0.09)
_DEGREES = (0, 25, -75, -35, -25, -15)


def robot_arm(name: str, leak: float) -> bpy.types.Object:
    """The skin, a child of its rig. Each part follows one bone, and each other bone pulls by up to `leak`."""
    bones = rigging.chain(BONES, [(0, 0, height) for height in _HEIGHTS])
    owners: list[int] = []

    def build(bm: bmesh.types.BMesh) -> None:
        for index in range(len(BONES)):
            _add_link(bm, index)
            owners.extend([index] * (len(bm.verts) - len(owners)))

    arm = shapes.mesh_object(name, build, material=principled_material("Enamel", (0.85, 0.4, 0.03), roughness=0.4))
    arm.data.materials.append(principled_material("Joint", (0.04, 0.045, 0.055), roughness=0.35))
    weights = leak / (1 + rigging.distances_to(bones, read_positions(arm.data))) ** 3
    weights[np.arange(len(owners)), owners] = 1
    rig = rigging.armature(f"{name} Rig", bones)
    rigging.bind(arm, rig, BONES, weights / weights.sum(axis=1, keepdims=True))
    for bone, degrees in zip(BONES, _DEGREES, strict=True):
        rig.pose.bones[bone].rotation_quaternion = Quaternion((0, 0, 1), math.radians(degrees))
    return arm


def _add_link(bm: bmesh.types.BMesh, index: int) -> None:
    low, high, radius = _HEIGHTS[index], _HEIGHTS[index + 1], _RADII[index]
    if index == 0:
        add_revolved(bm, [(0, 0), (0.7, 0), (0.7, 0.1), (0, 0.1)], 16, slot=1)
        add_revolved(bm, [(0.48, 0.1), (0.48, 0.25), (radius, high), (0, high)], 16)
        return
    axle = Matrix.Translation((0, 0, low)) @ Matrix.Rotation(math.pi / 2, 4, "X")
    hub = [(0, -1.35), (1.35, -1.35), (1.35, 1.35), (0, 1.35)]
    add_revolved(bm, [(out * radius, along * radius) for out, along in hub], 14, axle, slot=1)
    add_rod(bm, (0, -1.55 * radius, low), (0, 1.55 * radius, low), 0.6 * radius)
    if index < len(BONES) - 1:
        add_revolved(bm, [(radius, low), (1.1 * radius, 0.7 * low + 0.3 * high), (_RADII[index + 1], high)], 12)
        return
    for side in (-1, 1):
        knuckle = (0.24 * side, 0, low + 0.28)
        add_rod(bm, (0, 0, low), knuckle, 0.055)
        add_rod(bm, knuckle, (0.09 * side, 0, high + 0.1), 0.045, slot=1)
