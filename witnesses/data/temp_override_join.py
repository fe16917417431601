from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.evaluated_mesh import evaluated_mesh
from ...idioms.temp_override import acting_on, join_objects
from ...measure.geometry import face_centres
from ...measure.mesh_arrays import MeshArrays
from ...modeling.captions import Caption
from ...modeling.studio import Shot
from ...modeling.subjects.hand_lantern import exploded_lantern, hand_lantern


class TempOverrideJoin(Witness):
    """A join under `temp_override` consumes its sources and leaves one mesh with all their faces and materials.

    An operator reads its objects from the context, and a script's new objects are neither active nor
    selected. `context.temp_override(...)` lends it others for a block; a dict as the first argument has
    raised since 4.0. Override the member that the operator reads: join wants `selected_editable_objects`,
    and with `selected_objects` alone it returns CANCELLED without raising. It ignores the sources'
    modifiers, and leaves their meshes behind with no users.
    """

    tags = ("data", "context", "objects")
    still = "An iron lantern with a lit candle twice: as separate parts drawn apart, and joined into one object."
    posts = Param(6, min=3, max=12, help="Posts round the lantern, each an object before the join")

    runs = Gate("The operator accepts its context", watches=(RuntimeError, ValueError))
    objects = Gate("One object is left", equals=1)
    meshes = Gate("One mesh is left", equals=1)
    faces = Gate("It has every part's faces, in their places", within=1e-6)
    slots = Gate("It has one slot for each material", equals=("Brass", "Flame", "Iron", "Wax"))
    materials = Gate("Faces that changed material", equals=0)
    selection = Gate("Objects that became selected or active", equals=0)

    no_override = Falsifier("Call the operator with no override", trips=runs)
    context_dict = Falsifier("Pass the context as a dict", trips=runs)
    wrong_member = Falsifier("Override selected_objects, which join does not read", trips=objects)
    keep_meshes = Falsifier("Expect the operator to delete the sources' meshes", trips=meshes)
    live_modifier = Falsifier("Leave a modifier on a source", trips=faces)
    copy_materials = Falsifier("Give a part its own copy of a material", trips=slots)
    rebuild_slots = Falsifier("Clear the slots afterwards and fill them again", trips=materials)
    select_target = Falsifier("Select the target for real as well, and leave it so", trips=selection)

    def stage(self) -> list[bpy.types.Object]:
        parts = hand_lantern(self.posts)
        if self.live_modifier:
            parts[-1].modifiers.new("Bevel", "BEVEL")
        if self.copy_materials:
            parts[-1].data.materials[0] = parts[-1].data.materials[0].copy()
        return parts

    def measure(self, parts: list[bpy.types.Object]) -> Readings:
        centres, materials = (np.concatenate(column) for column in zip(*map(faces_of, parts), strict=True))
        lantern, *sources = parts
        if self.select_target:
            lantern.select_set(True)
        with self.runs.watching():
            if self.no_override:
                bpy.ops.object.join()
            elif self.context_dict:
                bpy.ops.object.join({"active_object": lantern, "selected_editable_objects": parts})
            elif self.wrong_member:
                with bpy.context.temp_override(active_object=lantern, selected_objects=parts):
                    bpy.ops.object.join()
            elif self.keep_meshes:
                with acting_on(lantern, sources):
                    bpy.ops.object.join()
            else:
                join_objects(lantern, sources)
        if self.rebuild_slots:
            held = list(lantern.data.materials)
            lantern.data.materials.clear()
            for material in held:
                lantern.data.materials.append(material)

        yield self.objects.of(len(bpy.data.objects))
        yield self.meshes.of(len(bpy.data.meshes))
        joined_centres, joined_materials = faces_of(lantern)
        yield self.faces.of(len(joined_centres), expected=len(centres), label="count")
        # Paired by place, since the order of the joined faces is not promised.
        nearest = np.linalg.norm(centres[:, None] - joined_centres, axis=2).argmin(axis=1)
        yield self.faces.of(joined_centres[nearest], expected=centres)
        yield self.slots.of(sorted(slot.name for slot in lantern.material_slots))
        yield self.materials.of(np.count_nonzero(joined_materials[nearest] != materials))
        yield self.selection.of(len({*bpy.context.selected_objects, bpy.context.active_object} - {None}))

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        parts = exploded_lantern(self.posts, -1.7)
        lantern = bpy.data.objects["Lantern"]
        captions = [
            Caption(parts, f"{len(parts)} objects", "before the join"),
            Caption(lantern, f"{readings['objects']} object", f"with {len(lantern.material_slots)} material slots"),
        ]
        return Shot(azimuth=0, elevation=12, captions=captions)


def faces_of(obj: bpy.types.Object) -> tuple[NDArray[Any], NDArray[Any]]:
    """The centre in the world, and the material's name, of each face that the object shows."""
    with evaluated_mesh(obj) as mesh:
        names = [mesh.materials[face.material_index].name for face in mesh.polygons]
        return face_centres(MeshArrays.of(mesh, obj.matrix_world)), np.array(names)
