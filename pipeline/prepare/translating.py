"""Saying a material's look in the terms that the target engine shows."""

from collections.abc import Sequence

import bpy
import numpy as np

from ...core.text import listed
from ...idioms.png_image import png_image
from ...measure.mesh_arrays import MeshArrays
from ...measure.uv import corner_uvs
from .. import attributes, lamps
from ..engines import Target
from ..feeds import MAIN, as_fed, disconnect, feeds_of, shader_of, shown_feeds, source_of
from ..loading import materials_of
from ..looks import glass_clarity, has_sheen, has_telling_paint, idle_alpha, mean_input, sheen_colour
from . import textures
from .report import PrepareReport


def keep_one_output(material: bpy.types.Material) -> None:
    """EEVEE's, which is the nearest to what an engine draws. Exporters and bakes would each pick another."""
    tree = material.node_tree
    outputs = [node for node in tree.nodes if node.type == "OUTPUT_MATERIAL"] if tree else []
    if len(outputs) < 2 and all(each.target == "ALL" for each in outputs):
        return
    chosen = [*filter(None, map(tree.get_output_node, ("EEVEE", "CYCLES"))), *outputs]
    kept = next((each for each in chosen if each.inputs["Surface"].is_linked), chosen[0])
    for node in outputs:
        if node != kept:
            tree.nodes.remove(node)
    kept.target, kept.is_active_output = "ALL", True


def drop_idle_alpha(material: bpy.types.Material, report: PrepareReport) -> None:
    """An engine sorts a blended material's faces wrongly, even if it hides nothing."""
    if feed := idle_alpha(material):
        _set(feed.socket, 1)
        report.note(f"{material.name} is opaque everywhere, and is no longer blended.")


def show_paint(meshes: Sequence[bpy.types.Object]) -> None:
    """Godot multiplies the materials of an FBX file by its vertex colours. A glTF material has to ask for that."""
    for material in materials_of(obj for obj in meshes if obj.data.color_attributes):
        if (shader := shader_of(material)) is None or any(feed.painted for feed in feeds_of(material).values()):
            continue
        tree, socket = material.node_tree, shader.inputs["Base Color"]
        mix, paint = tree.nodes.new("ShaderNodeMix"), tree.nodes.new("ShaderNodeVertexColor")
        mix.data_type, mix.blend_type, mix.inputs[0].default_value = "RGBA", "MULTIPLY", 1
        _copy(socket, mix.inputs[6])
        tree.links.new(paint.outputs["Color"], mix.inputs[7])
        tree.links.new(mix.outputs[2], socket)


def translate(meshes: Sequence[bpy.types.Object], target: Target, report: PrepareReport) -> None:
    for material in materials_of(meshes):
        if not target.turned_textures:
            _turn_into_uvs(material, {obj.data for obj in meshes if material.name in obj.data.materials}, report)
        if (shader := shader_of(material)) is None:
            continue
        if not target.vertex_colours and has_telling_paint(material, (obj.data for obj in meshes)):
            _add_colour(shader.inputs["Base Color"], (0, 0, 0))  # Which only a bake can keep.
            report.note(f"The vertex colours of {material.name} are baked, since the engine would not show them.")
        if (film := shader.inputs["Thin Film Thickness"]).is_linked or film.default_value:
            report.note(f"The iridescence of {material.name} is not judged, and the engine may not show it.")
        if not target.sheen_and_glass:
            _sheen_into_colour(material, shader, report)
            _glass_into_alpha(material, shader, report)


def fit_lamps_to_godot(
    objects: Sequence[bpy.types.Object], source_format: str, file_format: str, report: PrepareReport
) -> None:
    """A .glb for Godot is written without units, and FBX holds a lamp's own number."""
    found = lamps.lamps_of(objects)
    taken = [lamps.godot_energy(obj.data, source_format) for obj in found]
    # Small numbers in a file were meant for such an engine already.
    is_meant = source_format in ("glb", "gltf", "fbx") and max(taken, default=0) < lamps.BLINDING
    wanted = taken if is_meant else [lamps.unitless(obj.data) for obj in found]
    for obj, energy in zip(found, wanted, strict=True):
        if file_format == "fbx":
            obj.data.energy = energy
        elif energy:
            obj.data.energy *= energy / lamps.unitless(obj.data)
    if found and not is_meant:
        energies = listed(f"{obj.name} {energy:.3g}" for obj, energy in zip(found, wanted, strict=True))
        report.note(f"Godot takes no watts, candela or lux, so the lamps have these energies: {energies}.")


def _turn_into_uvs(material: bpy.types.Material, meshes: set[bpy.types.Mesh], report: PrepareReport) -> None:
    """Where all its textures are turned alike, the UVs can be instead. Otherwise they are left to a bake, and so is a
    normal map, whose slopes would turn with the UVs."""
    feeds = [feed for feed in shown_feeds(material).values() if feed.entry]
    if not feeds or not all(feed.texture and feed.turned and "Normal" not in feed.socket.name for feed in feeds):
        return
    matrix, name = feeds[0].uv_transform, feeds[0].uv_map
    if any(feed.uv_map != name or not np.allclose(feed.uv_transform, matrix) for feed in feeds):
        return
    if not all(mesh.uv_layers for mesh in meshes):
        return
    for mesh in meshes:
        layers = mesh.uv_layers
        layer = layers.get(name) or next((each for each in layers if each.active_render), layers[0])
        uvs = np.array(corner_uvs(mesh, layers.find(layer.name)), dtype=np.float32)
        slots = [index for index, each in enumerate(mesh.materials) if each == material]
        own = np.isin(attributes.material_indices(mesh), slots)[MeshArrays.of(mesh).corner_faces]
        uvs[own] = uvs[own] @ matrix[:, :2].T + matrix[:, 2]
        layer.uv.foreach_set("vector", uvs.ravel())
    for texture, mapping in {feed.texture: feed.mapping for feed in feeds}.items():
        assert texture is not None and mapping is not None
        material.node_tree.links.new(source_of(mapping.inputs[0]), texture.inputs["Vector"])
    report.note(f"The rotation of the textures of {material.name} is now in the UVs, since the engine would drop it.")


def _sheen_into_colour(material: bpy.types.Material, shader: bpy.types.Node, report: PrepareReport) -> None:
    if not has_sheen(material):
        return
    added, socket, feed = sheen_colour(material), shader.inputs["Base Color"], feeds_of(material).get("Base Color")
    if feed is None:
        socket.default_value = (*(np.array(socket.default_value[:3]) + added).clip(0, 1), 1)
    elif feed.texture and not feed.painted:
        pixels = as_fed(feed, "Base Color")
        pixels[..., :3] = (pixels[..., :3] + added).clip(0, 1)
        node = textures.sampled_as(feed, png_image(f"{material.name}_base_color", pixels, is_data=False))
        material.node_tree.links.new(node.outputs["Color"], socket)
    else:
        _add_colour(socket, tuple(added))
    _set(shader.inputs["Sheen Weight"], 0)
    for name in ("Sheen Tint", "Sheen Roughness"):
        disconnect(shader.inputs[name])
    report.note(f"The sheen of {material.name} is now part of its colour, since the engine would not show it.")


def _glass_into_alpha(material: bpy.types.Material, shader: bpy.types.Node, report: PrepareReport) -> None:
    tree, weight, alpha = material.node_tree, shader.inputs["Transmission Weight"], shader.inputs["Alpha"]
    if not mean_input(shader, feeds_of(material), "Transmission Weight")[0]:
        return
    clarity = glass_clarity(material)
    if not weight.is_linked and not alpha.is_linked:
        alpha.default_value *= 1 - clarity * weight.default_value
    else:
        solid, product = tree.nodes.new("ShaderNodeMath"), tree.nodes.new("ShaderNodeMath")
        solid.operation, product.operation = "MULTIPLY_ADD", "MULTIPLY"
        solid.inputs[1].default_value, solid.inputs[2].default_value = -clarity, 1
        _copy(weight, solid.inputs[0])
        _copy(alpha, product.inputs[0])
        tree.links.new(solid.outputs[0], product.inputs[1])
        tree.links.new(product.outputs[0], alpha)
    _set(weight, 0)
    if thickness := feeds_of(material).get("Thickness"):  # The exporter writes it only for glass.
        disconnect(thickness.socket)
    report.note(f"The glass of {material.name} is now see-through by its alpha, since the engine would not show it.")


def use_first_uvs(obj: bpy.types.Object) -> None:
    """Where all of a mesh's textures read one other UV map, it becomes the one that is put first."""
    feeds = [feed for material in materials_of([obj]) for name, feed in feeds_of(material).items() if feed.entry]
    names = {feed.uv_map if feed.texture else "" for feed in feeds}
    if len(names) == 1 and (name := names.pop()) in obj.data.uv_layers and any(f.socket.name in MAIN for f in feeds):
        obj.data.uv_layers[name].active_render = True


def _add_colour(socket: bpy.types.NodeSocket, colour: tuple[float, ...]) -> None:
    mix = socket.id_data.nodes.new("ShaderNodeMix")
    mix.data_type, mix.blend_type = "RGBA", "ADD"
    mix.inputs[0].default_value, mix.inputs[7].default_value = 1, (*colour, 1)
    _copy(socket, mix.inputs[6])
    socket.id_data.links.new(mix.outputs[2], socket)


def _copy(socket: bpy.types.NodeSocket, other: bpy.types.NodeSocket) -> None:
    other.default_value = socket.default_value
    if source := source_of(socket):
        socket.id_data.links.new(source, other)


def _set(socket: bpy.types.NodeSocket, value: float) -> None:
    disconnect(socket)
    socket.default_value = value
