"""A quadcopter's frame with five mounting pads, and the rotor and camera modules that go on them."""

import math

import bmesh
import bpy
from mathutils import Matrix, Vector

from ..painted_parts import add_block, add_prism, painted_object
from ..round_parts import add_revolved, add_rod

PAD_SLOT = 2
_PAINTS = {"Shell": (0.75, 0.76, 0.78), "Carbon": (0.025, 0.025, 0.03), "Pad": (0.9, 0.35, 0.03)}
_BODY = [(0, -0.08), (0.17, -0.08), (0.26, -0.03), (0.26, 0.03), (0.19, 0.1), (0.08, 0.13), (0, 0.13)]
_MOTOR = [(0, 0), (0.05, 0), (0.05, 0.06), (0.015, 0.07), (0.015, 0.11), (0, 0.12)]
_BLADES = [(-0.3, 0), (-0.2, -0.045), (0, -0.012), (0.28, -0.02), (0.3, 0), (0.2, 0.045), (0, 0.012), (-0.28, 0.02)]
_LENS = [(0, 0.08), (0.045, 0.08), (0.05, 0.15), (0.038, 0.15), (0, 0.13)]


def pads(cant: float) -> dict[str, tuple[Vector, Vector]]:
    """Each pad's centre and normal. The rotors' lean outward by `cant` degrees, and the camera's looks down."""
    found, lean = {}, math.radians(cant)
    for index in range(4):
        out = Matrix.Rotation((index + 0.5) * math.pi / 2, 3, "Z")
        found[f"Rotor_{index + 1}"] = out @ Vector((0.7, 0, 0.1)), out @ Vector((math.sin(lean), 0, math.cos(lean)))
    return found | {"Camera": (Vector((0, -0.3, -0.03)), Vector((0, -0.96, -0.28)))}


def drone_frame(cant: float) -> bpy.types.Object:
    """Each pad is one face in `PAD_SLOT`, in the order of `pads`."""

    def build(bm: bmesh.types.BMesh) -> None:
        add_revolved(bm, _BODY, 12)
        for centre, normal in pads(cant).values():
            add_rod(bm, (0, 0, 0), centre - 0.04 * normal, 0.025, slot=1)
            turn = normal.to_track_quat("Z", "Y")
            rim = [turn @ Vector((math.cos(step * math.pi / 4), math.sin(step * math.pi / 4), 0)) for step in range(8)]
            add_prism(bm, [centre + 0.08 * point - 0.07 * normal for point in rim], 0.07 * normal)
            bm.faces.ensure_lookup_table()
            bm.faces[-1].material_index = PAD_SLOT
        for x in (-1, 1):
            add_rod(bm, (0.26 * x, -0.28, -0.3), (0.26 * x, 0.28, -0.3), 0.016, slot=1)
            for y in (-1, 1):
                add_rod(bm, (0.1 * x, 0.1 * y, -0.05), (0.26 * x, 0.16 * y, -0.3), 0.014, slot=1)

    return painted_object("Drone", build, _PAINTS)


def drone_module(pad: str) -> bpy.types.Object:
    """What mounts on that pad: modelled on its origin, pointing along Z."""

    def rotor(bm: bmesh.types.BMesh) -> None:
        add_revolved(bm, _MOTOR, 12, slot=1)
        add_prism(bm, [(x, y, 0.09) for x, y in _BLADES], (0, 0, 0.008))

    def camera(bm: bmesh.types.BMesh) -> None:
        add_block(bm, (0.13, 0.11, 0.09), (0, 0, 0.045))
        add_revolved(bm, _LENS, 12, slot=1)

    return painted_object(pad, camera if pad == "Camera" else rotor, _PAINTS)
