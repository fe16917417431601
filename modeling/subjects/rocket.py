"""A rocket with a needle for a nose and three fins: one mesh, dense enough to decimate."""

import math

import bmesh
import bpy
from mathutils import Matrix, Vector

from ..painted_parts import add_prism, painted_object
from ..round_parts import add_revolved

_PAINTS = {"Hull": (0.8, 0.8, 0.76), "Trim": (0.7, 0.04, 0.03), "Steel": (0.05, 0.12, 0.2)}
_FIN = ((0.3, 1.25), (0.8, 0.7), (0.9, 0.0), (0.62, 0.38), (0.25, 0.5))
_NOZZLE = [(0, 0.2), (0.26, 0.12), (0.17, 0.42), (0, 0.42)]
_PORTHOLE = [(0, 0.3), (0.17, 0.3), (0.17, 0.46), (0, 0.5)]
_RINGS = 20


def rocket(name: str, segments: int) -> bpy.types.Object:
    """3.3 tall, standing on its origin."""

    def build(bm: bmesh.types.BMesh) -> None:
        shares = [ring / _RINGS for ring in range(_RINGS)]
        body = [(0.46 * math.sin(0.7 + share * (math.pi - 0.7)), 0.4 + 2.6 * share) for share in shares]
        for face in add_revolved(bm, [(0, 0.4), *body, (0.02, 3.0), (0, 3.3)], segments):
            face.material_index = int(face.calc_center_median().z > 2.35)
        add_revolved(bm, _NOZZLE, segments, slot=2)
        add_revolved(bm, _PORTHOLE, segments, Matrix.Translation((0, 0, 1.7)) @ Matrix.Rotation(math.pi / 2, 4, "X"), 2)
        for step in range(3):
            turn = Matrix.Rotation(math.pi / 2 + step * math.tau / 3, 3, "Z")
            add_prism(bm, [turn @ Vector((out, -0.03, up)) for out, up in _FIN], turn @ Vector((0, 0.06, 0)), 1)

    return painted_object(name, build, _PAINTS)
