import math
from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np

from ...core import ByVersion, Falsifier, Gate, Param, Readings, Witness
from ...idioms.evaluated_mesh import evaluated_mesh
from ...idioms.objects import delete_object
from ...measure import geometry
from ...measure.mesh_arrays import MeshArrays
from ...modeling.captions import Caption, right, wrong
from ...modeling.studio import Shot
from ...modeling.subjects.jerry_can import jerry_can

REMOVED = ("use_auto_smooth", "auto_smooth_angle", "use_custom_normals", "calc_normals", "calc_normals_split")


class CustomNormalsShade(Witness):
    """Auto Smooth is gone: sharp edges and custom normals are mesh data, and always take effect.

    `mesh.set_sharp_from_angle(angle=)` marks the edges whose faces meet at more than that many radians. Given
    degrees it raises nothing and marks none. `normals_split_custom_set` needs no switch, and stores each normal
    as two 16-bit angles, so it never reads back exactly. Where either angle is under 0.81 degrees it is stored
    as 0, so a few normals move much further than rounding would take them.

    With no window, `object.shade_auto_smooth()` cannot load its node group before 5.0: it is cancelled and
    raises nothing. From 5.0 it adds the Smooth by Angle modifier.
    """

    tags = ("meshes", "normals")
    still = "Three red jerry cans: one shaded smooth all over and smeared, one sharp by angle, one with custom normals."
    angle = Param(30.0, min=5.0, max=85.0, help="Edges that bend more than this many degrees are sharp")

    removed = Gate("The Auto Smooth attributes are gone", raises=AttributeError, sentinel=True)
    shades = Gate("Shading by angle raises nothing", watches=AttributeError)
    sharp = Gate("Edges marked unlike their dihedral angle", equals=0)
    # One step of a 16-bit angle is up to 2e-4 radians, and there are two angles.
    custom = Gate("95% of custom normals return within 16-bit rounding", at_most=4e-4)
    snapped = Gate("The rest move 0.81 degrees at most", at_most=math.acos(1 - 1e-4) + 4e-4, sentinel=True)
    operator = Gate(
        "With no window, shade_auto_smooth gives",
        equals=ByVersion({"<5.0": ("CANCELLED",), ">=5.0": ("FINISHED", "NODES")}),
        sentinel=True,
    )

    use_auto_smooth = Falsifier("Turn on the removed use_auto_smooth", trips=shades)
    degrees = Falsifier("Give the angle in degrees", trips=sharp)
    weighted_normal = Falsifier("Leave a Weighted Normal modifier on the stack", trips=custom)

    def stage(self) -> list[bpy.types.Object]:
        cans = [jerry_can(name) for name in ("Smooth", "By Angle", "Custom")]
        for place, can in enumerate(cans):
            can.location.x = 1.9 * (place - 1)
            can.data.shade_smooth()
        for can in cans[1:]:
            with self.shades.watching():
                if self.use_auto_smooth:
                    can.data.use_auto_smooth = True
                can.data.set_sharp_from_angle(angle=self.angle if self.degrees else math.radians(self.angle))
        cans[2].data.normals_split_custom_set(puffed_normals(cans[2].data).tolist())
        if self.weighted_normal:
            cans[2].modifiers.new("Weighted Normal", "WEIGHTED_NORMAL")
        cans[2].modifiers.new("Displace", "DISPLACE").strength = 0.0  # So that evaluation makes a mesh of its own.
        return cans

    def measure(self, cans: list[bpy.types.Object]) -> Readings:
        smooth, by_angle, custom = cans
        for name in REMOVED:
            with self.removed.watching(name):
                getattr(smooth.data, name)

        bends = np.degrees(np.abs(geometry.dihedral_angles(MeshArrays.of(by_angle.data))))
        marked = np.array([edge.use_edge_sharp for edge in by_angle.data.edges])
        decided = np.abs(bends - self.angle) > 0.01  # An edge at the very angle may round either way.
        yield self.sharp.of(np.count_nonzero((marked != (bends > self.angle))[decided]))

        with evaluated_mesh(custom) as mesh:
            normals = [normal.vector[:] for normal in mesh.corner_normals]
        errors = np.linalg.norm(normals - puffed_normals(custom.data), axis=1)
        yield self.custom.of(np.quantile(errors, 0.95))
        yield self.snapped.of(errors)

        spare = jerry_can("Spare")
        spare.select_set(True)
        bpy.context.view_layer.objects.active = spare
        result = bpy.ops.object.shade_auto_smooth()
        yield self.operator.of((*result, *(modifier.type for modifier in spare.modifiers)))
        delete_object(spare)

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        smooth, by_angle, custom = cans = [bpy.data.objects[name] for name in ("Smooth", "By Angle", "Custom")]
        for can in cans:
            can.rotation_euler.z = 0.4
        captions = [
            wrong(smooth, "All smooth", "flat sides smear"),
            right(by_angle, "Sharp by angle", "they stay flat"),
            Caption(custom, "Custom", "puffed up on purpose"),
        ]
        return Shot(azimuth=0, elevation=14, captions=captions)


def puffed_normals(mesh: bpy.types.Mesh) -> Any:
    """For each corner, the direction from the middle of the can, so that it shades like a ball."""
    arrays = MeshArrays.of(mesh)
    outward = arrays.positions[arrays.corner_verts] - (0.03, 0.02, 0.8)
    return outward / np.linalg.norm(outward, axis=1, keepdims=True)
