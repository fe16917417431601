"""Making every object what it appears to be: a mesh of its own, with its modifiers applied and its materials on it."""

from collections.abc import Sequence

import bpy
import numpy as np

from ...core.text import listed
from ...idioms.evaluated_mesh import evaluated_mesh
from ...idioms.objects import create_object
from ...idioms.principled_material import principled_material
from ...measure.geometry import face_areas
from ...measure.mesh_arrays import MeshArrays
from ...measure.uv import corner_uvs
from .. import attributes, clips
from ..loading import SURFACE_TYPES
from .report import PrepareReport
from .translating import use_first_uvs

_EXPORTED = ("MESH", "EMPTY", "ARMATURE", "CAMERA", "LIGHT")


def realise(objects: Sequence[bpy.types.Object], report: PrepareReport) -> list[bpy.types.Object]:
    """Returns the asset's objects, some of them new, parents first. Nothing else is left in the scene."""
    scene = bpy.context.scene
    for obj in objects:
        if obj.name not in scene.collection.objects:
            scene.collection.objects.link(obj)
        obj.hide_viewport = obj.hide_select = obj.hide_render = False
        for modifier in obj.modifiers:
            modifier.show_viewport = modifier.show_render and modifier.type != "ARMATURE"
            if modifier.type in ("SUBSURF", "MULTIRES"):
                modifier.levels = modifier.render_levels
        if any(modifier.type == "NODES" for modifier in obj.modifiers):
            obj.modifiers.new("Realize", "NODES").node_group = _realize_instances()
    objects = [*objects, *_instances_made_real(objects)]
    surfaces = [obj for obj in objects if obj.type in SURFACE_TYPES]
    # All are evaluated before any is changed: one may be another's cutter.
    meshes = {obj: _own_mesh(obj, report) for obj in surfaces}
    unseen = {obj for obj, mesh in meshes.items() if not _has_area(obj, mesh)}
    faceless = [obj for obj in objects if (obj in unseen if obj in meshes else obj.type not in _EXPORTED)]
    if faceless:
        report.note(f"These have no faces to show, and are now Empties: {listed(obj.name for obj in faceless)}.")
    real = [with_data(obj, None if obj in faceless else meshes.get(obj, obj.data)) for obj in objects]
    _isolate(real)
    for obj in real:
        if obj.type == "MESH":
            use_first_uvs(obj)
            _put_rendered_uvs_first(obj.data)
            _fill_material_slots(obj, report)
    bpy.context.view_layer.update()
    return parents_first(real)


def parents_first(objects: Sequence[bpy.types.Object]) -> list[bpy.types.Object]:
    return sorted(objects, key=lambda obj: len(ancestors(obj)))


def ancestors(obj: bpy.types.Object) -> list[bpy.types.Object]:
    """The nearest first."""
    found = []
    while obj := obj.parent:
        found.append(obj)
    return found


def with_data(obj: bpy.types.Object, data: bpy.types.ID | None) -> bpy.types.Object:
    """The object with other data. One cannot change its type, so it may be a new one in the same role."""
    if data == obj.data:
        return obj
    if data and obj.type == "MESH":
        obj.data = data
        for slot in obj.material_slots:
            slot.link = "DATA"
        for modifier in list(obj.modifiers):
            if modifier.type == "ARMATURE" and modifier.show_render and modifier.object:
                modifier.show_viewport = True
            else:
                obj.modifiers.remove(modifier)
        return obj
    name, new = obj.name, create_object("", data)
    for field in ("parent", "parent_type", "parent_bone", "matrix_parent_inverse", "rotation_mode", *clips.TRANSFORMS):
        setattr(new, field, getattr(obj, field))
    for key, value in obj.items():
        new[key] = value
    for track in clips.tracks_of([obj]):
        track.stash(new)
    for child in obj.children:
        inverse, kind, bone = child.matrix_parent_inverse.copy(), child.parent_type, child.parent_bone
        child.parent = new
        child.parent_type, child.parent_bone, child.matrix_parent_inverse = kind, bone, inverse
    bpy.data.objects.remove(obj)
    new.name = name
    return new


def _has_area(obj: bpy.types.Object, mesh: bpy.types.Mesh) -> bool:
    """A scale of zero hides a part for good, unless a clip may change it."""
    if not mesh.polygons or mesh.shape_keys:
        return bool(mesh.polygons)
    moves = clips.tracks_of([obj, *ancestors(obj)])
    return bool((face_areas(MeshArrays.of(mesh, None if moves else obj.matrix_world)) > 0).any())


def _realize_instances() -> bpy.types.NodeTree:
    tree = bpy.data.node_groups.new("Realize", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    first, middle, last = map(tree.nodes.new, ("NodeGroupInput", "GeometryNodeRealizeInstances", "NodeGroupOutput"))
    tree.links.new(first.outputs[0], middle.inputs[0])
    tree.links.new(middle.outputs[0], last.inputs[0])
    return tree


def _instances_made_real(objects: Sequence[bpy.types.Object]) -> list[bpy.types.Object]:
    instancers = {obj for obj in objects if obj.instance_type != "NONE"}
    if not instancers:
        return []
    depsgraph = bpy.context.evaluated_depsgraph_get()
    found = [
        (each.parent.original, each.object.name, bpy.data.meshes.new_from_object(each.object), each.matrix_world.copy())
        for each in depsgraph.object_instances
        if each.is_instance and each.parent.original in instancers and each.object.type == "MESH"
    ]
    made = []
    for parent, name, mesh, matrix in found:
        made.append(create_object(f"{parent.name}_{name}", mesh))
        made[-1].parent, parent.instance_type = parent, "NONE"
        made[-1].matrix_parent_inverse = parent.matrix_world.inverted_safe() @ matrix
    return made


def _own_mesh(obj: bpy.types.Object, report: PrepareReport) -> bpy.types.Mesh:
    keys = obj.data.shape_keys if obj.type == "MESH" else None
    if obj.type == "MESH" and not any(modifier.show_viewport for modifier in obj.modifiers):
        mesh = obj.data.copy()
        for index, slot in enumerate(obj.material_slots):
            mesh.materials[index] = slot.material
        return mesh
    shapes = {}
    for index, key in reversed(list(enumerate(keys.key_blocks if keys else ()))):
        obj.show_only_shape_key, obj.active_shape_key_index = True, index
        with evaluated_mesh(obj) as shaped:
            shapes[key] = MeshArrays.of(shaped).positions
    depsgraph = bpy.context.evaluated_depsgraph_get()
    evaluated = obj.evaluated_get(depsgraph)
    mesh = bpy.data.meshes.new_from_object(evaluated, preserve_all_data_layers=True, depsgraph=depsgraph)
    for index, slot in enumerate(obj.material_slots):
        if slot.link == "OBJECT" and index < len(mesh.materials):
            mesh.materials[index] = slot.material
    obj.show_only_shape_key = False
    if any(len(shape) != len(mesh.vertices) for shape in shapes.values()):
        report.note(f"The morph targets of {obj.name} are lost: its modifiers give each a different mesh.")
    elif keys:
        morphs = [attributes.Morph.of(key) for key in keys.key_blocks]
        attributes.add_shape_keys(mesh, morphs, list(shapes.values())[::-1], clips.tracks_of([keys]))
    return mesh


def _isolate(objects: Sequence[bpy.types.Object]) -> None:
    """Cut the ties to all that is not part of the asset, and leave each object where it is."""
    scene, inside = bpy.context.scene, set(objects)
    bpy.context.view_layer.update()
    animated = bool(clips.clips_of(objects))
    for obj, world in [(obj, obj.matrix_world.copy()) for obj in objects]:
        if obj.parent and obj.parent not in inside:
            obj.parent = None
            obj.matrix_world = world
        if obj.constraints and not animated:
            obj.constraints.clear()
            obj.matrix_world = world
        if obj.type in ("ARMATURE", "CAMERA", "LIGHT") and obj.data.users > 1:
            obj.data = obj.data.copy()
    for collection in list(scene.collection.children):
        scene.collection.children.unlink(collection)
    for obj in set(scene.collection.objects) - inside:
        scene.collection.objects.unlink(obj)


def _put_rendered_uvs_first(mesh: bpy.types.Mesh) -> None:
    """An engine's textures follow the first UV map, and Blender's the one with the camera icon."""
    index = next((index for index, layer in enumerate(mesh.uv_layers) if layer.active_render), 0)
    if index:
        layers = [(mesh.uv_layers[each].name, corner_uvs(mesh, each)) for each in (0, index)]
        mesh.uv_layers[index].name = "~"
        for each, (name, uvs) in zip((0, index), reversed(layers), strict=True):
            mesh.uv_layers[each].name = name
            mesh.uv_layers[each].uv.foreach_set("vector", uvs.ravel())
    if mesh.uv_layers:
        mesh.uv_layers.active_index, mesh.uv_layers[0].active_render = 0, True


def _fill_material_slots(obj: bpy.types.Object, report: PrepareReport) -> None:
    """Leave one slot for each material that a face has, and give faces that have none a plain one."""
    mesh = obj.data
    slots = list(mesh.materials) or [None]
    used, indices = np.unique(np.minimum(attributes.material_indices(mesh), len(slots) - 1), return_inverse=True)
    materials = [slots[index] for index in used]
    if None in materials:
        plain = _plain_material(f"{report.name}_{'painted' if mesh.color_attributes else 'plain'}", mesh)
        materials = [material or plain for material in materials]
        report.note(f"Faces without a material were given {plain.name}.")
    distinct = list(dict.fromkeys(materials))
    if distinct != list(mesh.materials):
        mesh.materials.clear()
        for material in distinct:
            mesh.materials.append(material)
        renumbered = np.array([distinct.index(material) for material in materials], dtype=np.int32)[indices]
        mesh.polygons.foreach_set("material_index", renumbered)


def _plain_material(name: str, mesh: bpy.types.Mesh) -> bpy.types.Material:
    if name in bpy.data.materials:
        return bpy.data.materials[name]
    material = principled_material(name)
    if mesh.color_attributes:
        tree = material.node_tree
        shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
        paint = tree.nodes.new("ShaderNodeVertexColor")
        paint.layer_name = mesh.color_attributes[0].name
        tree.links.new(paint.outputs["Color"], shader.inputs["Base Color"])
    return material
