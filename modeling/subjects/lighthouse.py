"""A lighthouse with something for each kind of Line Art edge."""

import bmesh
import bpy
from mathutils import Matrix

from ...idioms.principled_material import principled_material
from .. import shapes
from ..round_parts import add_revolved

_COLOURS = {"White": (0.85, 0.83, 0.78), "Red": (0.75, 0.1, 0.07), "Lamp": (1.0, 0.75, 0.2), "Slate": (0.25, 0.33, 0.4)}
# From the ground up: a radius, a height, and the colour of the band that starts there.
_PROFILE = (
    (0.85, 0.0, "Slate"),
    (0.85, 0.2, "Slate"),
    (0.65, 0.2, "White"),
    (0.59, 0.8, "Red"),
    (0.53, 1.4, "White"),
    (0.47, 2.0, "Red"),
    (0.41, 2.6, "Slate"),
    (0.62, 2.62, "Slate"),
    (0.62, 2.78, "Slate"),
    (0.32, 2.78, "Lamp"),
    (0.32, 3.25, "Red"),
    (0.46, 3.25, "Red"),
    (0.0, 3.7, "Red"),
)


def lighthouse(sides: int) -> bpy.types.Object:
    """One mesh: a round tower (contours) with ledges (creases), painted bands (material borders), and a porch
    and windows that are pushed into its wall (intersections)."""
    slots = list(_COLOURS)

    def build(bm: bmesh.types.BMesh) -> None:
        for index, face in enumerate(add_revolved(bm, [point[:2] for point in _PROFILE], sides)):
            face.material_index = slots.index(_PROFILE[index // sides][2])
        for y, z, width, height in ((-0.58, 0.42, 0.3, 0.5), (-0.45, 1.7, 0.17, 0.26), (-0.39, 2.3, 0.17, 0.26)):
            place = Matrix.Rotation(0.4, 4, "Z") @ Matrix.LocRotScale((0, y, z), None, (width, 0.3, height))
            for vertex in bmesh.ops.create_cube(bm, size=1, matrix=place)["verts"]:
                for face in vertex.link_faces:
                    face.material_index = slots.index("Slate")

    obj = shapes.mesh_object("Lighthouse", build)
    for name, colour in _COLOURS.items():
        obj.data.materials.append(principled_material(name, colour, roughness=0.9, emission=0.6 * (name == "Lamp")))
    return obj
