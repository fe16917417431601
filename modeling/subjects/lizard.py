"""A low-poly lizard, skinned to a spine, a tail and four jointed legs."""

import math

import bmesh
import bpy
import numpy as np
from mathutils import Matrix, Quaternion, Vector

from ...idioms.foreach import read_positions
from ...idioms.principled_material import principled_material
from .. import rigging, shapes
from ..round_parts import add_revolved, add_rod

_BACK = 0.42
# The body's radius along X, from the tip of the tail to the snout.
_BODY = {-2.8: 0, -2.0: 0.07, -1.0: 0.15, -0.6: 0.25, 0.0: 0.32, 0.6: 0.26, 0.95: 0.16, 1.25: 0.27, 1.7: 0.13, 1.8: 0}


def lizard(name: str, influences: int) -> bpy.types.Object:
    """The skin, a child of its rig, facing +X. Each vertex has its nearest few bones, and weights that sum to 1."""
    trunk = rigging.chain(("Hips", "Chest", "Neck", "Head"), [(x, 0, _BACK) for x in (-0.6, 0, 0.6, 1, 1.8)])
    tail = rigging.chain([f"Tail {n}" for n in range(1, 5)], [(-0.6 - 0.55 * n, 0, _BACK) for n in range(5)], "Hips")
    legs = []
    for parent, x, stride in (("Chest", 0.5, -0.15), ("Hips", -0.55, 0.2)):
        for letter, side in (("L", 1), ("R", -1)):
            joints = [(x, 0.15 * side, _BACK), (x + stride, 0.65 * side, 0.45), (x + 0.1, 0.85 * side, 0.05)]
            legs.append(rigging.chain((f"{parent} Thigh.{letter}", f"{parent} Shin.{letter}"), joints, parent))

    def build(bm: bmesh.types.BMesh) -> None:
        _add_body(bm)
        for thigh, shin in legs:
            _add_leg(bm, thigh, shin)

    skin = shapes.mesh_object(name, build, material=principled_material("Scales", (0.12, 0.45, 0.08)))
    skin.data.materials.append(principled_material("Crest", (0.9, 0.35, 0.03)))
    skin.data.materials.append(principled_material("Eye", (0.01, 0.01, 0.01), roughness=0.15))

    bones = [*trunk, *tail, *(bone for leg in legs for bone in leg)]
    weights = (rigging.distances_to(bones, read_positions(skin.data)) + 0.1) ** -4
    # The floor keeps every weight well above 0.0001, under which the glTF exporter drops it.
    weights = weights / weights.sum(axis=1, keepdims=True) + 0.002
    np.put_along_axis(weights, np.argsort(-weights, axis=1, kind="stable")[:, influences:], 0, axis=1)
    rig = rigging.armature(f"{name} Rig", bones)
    rigging.bind(skin, rig, [bone.name for bone in bones], weights / weights.sum(axis=1, keepdims=True))
    return skin


def key_curl(rig: bpy.types.Object, degrees: float, frame: int) -> None:
    """Key a pose: each joint of the tail turned by `degrees`, the neck turned against it, and the legs in a stride."""
    shares = {"Tail": 1.0, "Neck": -0.7, "Head": -0.5, "Chest": -0.4, "Hips": 0.3}
    for posed in rig.pose.bones:
        upright = posed.bone.matrix_local.to_3x3().transposed() @ Vector((0, 0, 1))
        posed.rotation_quaternion = Quaternion(upright, math.radians(degrees) * shares[posed.name.split()[0]])
        posed.keyframe_insert("rotation_quaternion", frame=frame)


def _add_body(bm: bmesh.types.BMesh) -> None:
    def radius(x: float) -> float:
        return float(np.interp(x, list(_BODY), list(_BODY.values())))

    along_x = Matrix.Translation((0, 0, _BACK)) @ Matrix.Rotation(math.pi / 2, 4, "Y")
    add_revolved(bm, [(radius(x), x) for x in np.linspace(-2.8, 1.8, 24).tolist()], 8, along_x)
    for x in np.linspace(-2.1, 0.7, 11).tolist():
        seat = Matrix.Translation((x, 0, _BACK + radius(x) - 0.03))
        add_revolved(bm, [(0.09, 0), (0, 0.12 + radius(x) / 3)], 4, seat, slot=1)
    for side in (-1, 1):
        socket = Matrix.Translation((1.38, 0.16 * side, _BACK + 0.15))
        add_revolved(bm, [(0, -0.08), (0.07, -0.04), (0.07, 0.04), (0, 0.08)], 6, socket, slot=2)


def _add_leg(bm: bmesh.types.BMesh, thigh: rigging.Bone, shin: rigging.Bone) -> None:
    knee, ankle = Vector(shin.head), Vector(shin.tail)
    add_rod(bm, thigh.head, Vector(thigh.head).lerp(knee, 1.1), 0.09, 5)
    add_rod(bm, knee, ankle, 0.065, 5)
    for angle in (-0.3, 0.5, 1.3):
        toe = Vector((math.cos(angle), math.copysign(1, ankle.y) * math.sin(angle), -0.1))
        add_revolved(bm, [(0.05, 0), (0, 0.3)], 4, Matrix.LocRotScale(ankle, toe.to_track_quat("Z", "Y"), None), 1)
