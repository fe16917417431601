import math
from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.objects import create_object
from ...idioms.parenting import parent_in_place
from ...idioms.temp_override import acting_on
from ...modeling.captions import Caption
from ...modeling.markers import axes_on
from ...modeling.studio import Shot
from ...modeling.subjects.drone import PAD_SLOT, drone_frame, drone_module, pads


class SocketAttachPoints(Witness):
    """A module with no transform of its own sits exactly on its `SKT_` empty's pad, however the root is posed.

    A socket is an empty at a face's centre with Z along its normal; X is a cross product, normalised, and Y is
    Z x X. It is placed in the world, so it needs a parent inverse. The module must have none.

    Applying the root's transform leaves its children where they are, by rewriting them: the parent inverse
    becomes the identity, and the root's old transform goes into theirs. A socket that is selected as well
    has its own transform applied, and an empty has no mesh to keep that in.
    """

    tags = ("export", "transforms", "objects")
    still = "A quadcopter with axes drawn at its five sockets. Three rotors and a camera are seated; one is lifted off."
    cant = Param(10.0, min=0.0, max=45.0, help="How far the rotors' pads lean outward, in degrees")
    size = Param(1.5, min=0.25, max=4.0, help="The root's scale")
    bank = Param(25.0, min=-180.0, max=180.0, help="The roll of the second pose, in degrees")

    on_pads = Gate("Each socket has its pad's centre and normal", within=1e-5)
    orthonormal = Gate("Its axes are unit and square", equals=np.eye(3).tolist(), within=1e-5)
    right_handed = Gate("Their determinant is +1", equals=1, within=1e-5)
    seated = Gate("Each module sits on its pad, in both poses", within=1e-5)
    applied = Gate("Applying the root's transform moves no socket", within=1e-5)
    rewritten = Gate("It makes their parent inverses the identity", within=1e-6, sentinel=True)

    no_parent_inverse = Falsifier("Parent the sockets with no parent inverse", trips=on_pads)
    raw_cross = Falsifier("Use the cross product without normalising it", trips=orthonormal)
    swapped_cross = Falsifier("Take X x Z for Y", trips=right_handed)
    module_inverse = Falsifier("Give the modules a parent inverse too", trips=seated)
    copy_matrix = Falsifier("Copy the socket's matrix in place of parenting", trips=seated)
    child_selected = Falsifier("Have the sockets selected during the apply", trips=applied)

    def stage(self) -> bpy.types.Object:
        drone = drone_frame(self.cant)
        drone.location, drone.rotation_euler.z, drone.scale = (0.5, -0.25, 1.0), 0.3, [self.size] * 3
        faces = [face for face in drone.data.polygons if face.material_index == PAD_SLOT]
        for name, face in zip(pads(self.cant), faces, strict=True):
            socket, module = create_object(f"SKT_{name}"), drone_module(name)
            socket.empty_display_type, socket.empty_display_size = "ARROWS", 0.2
            socket.matrix_world = self.frame_on(face, drone.matrix_basis)
            if self.no_parent_inverse:
                socket.parent = drone
            else:
                parent_in_place(socket, drone)
            if self.module_inverse:
                parent_in_place(module, socket)
            elif self.copy_matrix:
                module.matrix_world = socket.matrix_world
            else:
                module.parent = socket
        return drone

    def frame_on(self, face: bpy.types.MeshPolygon, pose: Matrix) -> Matrix:
        z = pose.to_quaternion() @ face.normal
        x = Vector((1, 0, 0)).cross(z)
        if not self.raw_cross:
            x.normalize()
        y = x.cross(z) if self.swapped_cross else z.cross(x)
        return Matrix.Translation(pose @ face.center) @ Matrix((x, y, z)).transposed().to_4x4()

    def measure(self, drone: bpy.types.Object) -> Readings:
        sockets = [bpy.data.objects[f"SKT_{name}"] for name in pads(self.cant)]
        modules = [bpy.data.objects[name] for name in pads(self.cant)]
        frames = world_matrices(sockets)
        yield self.on_pads.of(frames[:, :3, 2:], expected=self.pad_frames(drone))
        axes = frames[:, :3, :3]
        yield self.orthonormal.of(axes.transpose(0, 2, 1) @ axes)
        yield self.right_handed.of(np.linalg.det(axes))
        yield self.seated.of(world_matrices(modules), expected=frames, label="as built")

        drone.location, drone.rotation_euler = (-1.0, 0.5, 2.0), (0, math.radians(self.bank), 0)
        yield self.seated.of(world_matrices(modules)[:, :3, 2:], expected=self.pad_frames(drone), label="posed again")

        frames = world_matrices(sockets + modules)
        with acting_on(drone, sockets if self.child_selected else ()):
            bpy.ops.object.transform_apply(location=True, rotation=True, scale=True)
        yield self.applied.of(world_matrices(sockets + modules), expected=frames)
        yield self.rewritten.of([np.array(socket.matrix_parent_inverse) for socket in sockets], expected=np.eye(4))

    def pad_frames(self, drone: bpy.types.Object) -> Any:
        """From the design, not from the mesh: each pad's normal and centre, as the last two columns of a matrix."""
        turn = drone.rotation_euler.to_matrix()
        columns = [(turn @ z, drone.location + self.size * (turn @ at)) for at, z in pads(self.cant).values()]
        return np.array(columns).transpose(0, 2, 1)

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        bpy.data.objects["Drone"].rotation_euler.y = -math.radians(self.bank)
        bpy.data.objects["Rotor_1"].location.z = 0.42
        for name in pads(self.cant):
            bpy.data.objects[name].scale = [self.size] * 3
            axes_on(bpy.data.objects[f"SKT_{name}"], 0.22 * self.size)
        caption = Caption(bpy.data.objects["Drone"], "Each module seats on its SKT_ empty")
        return Shot(azimuth=22, elevation=26, captions=[caption])


def world_matrices(objects: list[bpy.types.Object]) -> Any:
    bpy.context.view_layer.update()
    return np.array([obj.matrix_world for obj in objects])
