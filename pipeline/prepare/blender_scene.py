"""Objects in Blender as a `Scene`: an input of any other format than glTF, and an FBX file that was read back."""

from collections.abc import Sequence
from contextlib import ExitStack

import bpy
import numpy as np
from mathutils import Matrix

from ...idioms.evaluated_mesh import evaluated_mesh
from ...measure.mesh_arrays import Floats, MeshArrays
from ...measure.skinning import armatures_of
from ...measure.uv import corner_uvs
from .. import attributes, clips
from ..engines import Target
from ..judge.images import Images
from ..judge.scene import Moment, Primitive, Scene, box_of, joint_points, moments_of, numbered, unit, with_area
from . import inventory
from .blender_materials import FIRST, Materials
from .procedural import triangle_corners


class BlenderReader:
    """`meshes` are those of the objects that are drawn, and `matrix` leads to the asset's space."""

    def __init__(self, objects: Sequence[bpy.types.Object], meshes: Sequence[bpy.types.Object], matrix: Matrix) -> None:
        self._meshes, self._matrix, self._clips = meshes, matrix, clips.clips_of(objects)
        self._keys = [obj.data.shape_keys.key_blocks[1:] for obj in meshes if obj.data.shape_keys]
        ranges = {name: clips.frame_range(tracks) for name, tracks in self._clips.items()}
        self._lengths = {name: end - start for name, (start, end) in ranges.items()}
        held = ((rig, group.name) for obj in meshes for rig in armatures_of(obj) for group in obj.vertex_groups)
        self._joints = [(rig, bone) for rig, name in dict.fromkeys(held) if (bone := rig.pose.bones.get(name))]
        self._pivots = [obj for obj in meshes if self._clips and not armatures_of(obj)]

    @property
    def moments(self) -> list[Moment]:
        return moments_of(self._lengths, max(map(len, [[], *self._keys])))

    def scene(self, moments: Sequence[Moment], stance: Moment | None, images: Images, target: Target) -> Scene:
        """Drawn at `stance`, or as it stands. A clip that the objects lack gives no pose."""
        materials = Materials(self._meshes, images, target)
        primitives, start = [], 0
        with self._posed(stance):
            standing = self._joint_matrices()
            points = np.concatenate([self._points(), joint_points(standing, standing)])
            for obj in self._meshes:
                with evaluated_mesh(obj) as mesh:
                    primitives += self._primitives(obj, mesh, points, start, materials)
                    start += len(mesh.vertices)
        poses = {}
        for moment in moments:
            if not moment.clip or moment.clip in self._clips:
                with self._posed(moment):
                    poses[moment] = np.concatenate([self._points(), joint_points(self._joint_matrices(), standing)])
        joints = numbered([bone.name for _, bone in self._joints], [obj.name for obj in self._pivots], start)
        return Scene(primitives, points, poses, joints, self._lengths)

    def boxes(self, moments: Sequence[Moment]) -> dict[Moment, Floats]:
        """At those of the moments that are of the objects' clips."""
        found = {}
        for moment in (each for each in moments if each.clip in self._clips):
            with self._posed(moment):
                found[moment] = box_of(self._points())
        return found

    def _posed(self, moment: Moment | None) -> ExitStack:
        stack = ExitStack()
        if moment and moment.clip in self._clips:
            stack.enter_context(clips.restoring(self._clips[moment.clip]))
            clips.show(self._clips[moment.clip], moment.frame)
        elif moment and not moment.weighted:
            stack.enter_context(inventory.unmorphed(self._meshes))
            for key in (keys[moment.morph] for keys in self._keys if 0 <= moment.morph < len(keys)):
                stack.callback(setattr, key, "slider_max", key.slider_max)
                key.slider_max, key.value = max(key.slider_max, 1), 1
        bpy.context.view_layer.update()
        return stack

    def _points(self) -> Floats:
        found: list[Floats] = [np.empty((0, 3))]
        for obj in self._meshes:
            with evaluated_mesh(obj) as mesh:
                found.append(MeshArrays.of(mesh, self._matrix @ obj.matrix_world).positions)
        return np.concatenate(found).astype(np.float32)

    def _joint_matrices(self) -> Floats:
        worlds = [rig.matrix_world @ bone.matrix for rig, bone in self._joints]
        worlds += [obj.matrix_world for obj in self._pivots]
        return np.array([self._matrix @ each for each in worlds]).reshape(-1, 4, 4)

    def _primitives(
        self, obj: bpy.types.Object, mesh: bpy.types.Mesh, points: Floats, start: int, materials: Materials
    ) -> list[Primitive]:
        arrays, matrix = MeshArrays.of(mesh), self._matrix @ obj.matrix_world
        corners = triangle_corners(obj.data)
        order = slice(None, None, -1 if matrix.is_negative else 1)
        normals = np.empty((arrays.corner_count, 3), dtype=np.float32)
        mesh.corner_normals.foreach_get("vector", normals.ravel())
        normals = unit(normals @ np.linalg.pinv(np.array(matrix.to_3x3())))
        uvs: dict[str, Floats] = {layer.name: corner_uvs(mesh, index) for index, layer in enumerate(mesh.uv_layers)}
        colours: dict[str, Floats] = {}
        for name in attributes.colour_names(mesh):
            stored = attributes.read(mesh, name)
            colours[name] = stored[arrays.corner_verts] if mesh.attributes[name].domain == "POINT" else stored
        if uvs:
            uvs[FIRST] = next(iter(uvs.values()))
        if colours:
            colours[FIRST] = colours.get(mesh.color_attributes.default_color_name, next(iter(colours.values())))
        slots = [slot.material for slot in obj.material_slots] or [None]
        indices = np.minimum(attributes.material_indices(mesh), len(slots) - 1)[arrays.fan_faces]
        # The whole polygon goes with a vertex that is not finite, and not only the triangles that touch it.
        broken = arrays.corner_faces[~np.isfinite(points[arrays.corner_verts + start]).all(axis=1)]
        drawn = with_area(arrays.corner_verts[corners] + start, points) & ~np.isin(arrays.fan_faces, broken)
        made = []
        for index in np.unique(indices[drawn]):
            chosen = drawn & (indices == index)
            own = corners[chosen][:, order]
            material, more = materials.of(obj, slots[index])
            # A UV map that the mesh lacks is the first, to an exporter.
            named = {each.texture.uv_map for each in material.inputs.values() if each.texture and uvs}
            own_uvs = {name: uvs.get(name, uvs[FIRST])[own] for name in named}
            own_uvs |= {name: each[chosen][:, order] for name, each in more.items()}
            painted = {name: each[own] for name, each in colours.items()}
            made.append(Primitive(obj.name, material, arrays.corner_verts[own] + start, normals[own], own_uvs, painted))
        return made
