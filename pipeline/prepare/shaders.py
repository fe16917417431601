"""Rewriting materials so that they survive the journey: one Principled BSDF each, and coordinates that stay put."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ...core.text import listed
from ...idioms.node_tree_of import node_tree_of
from ...measure.mesh_arrays import MeshArrays
from .. import attributes
from ..feeds import MAIN, disconnect, feeds_of, output_of, shader_of, source_of
from ..loading import materials_of, nodes_of
from .report import PrepareReport

_BLANK = {"Base Color": (0, 0, 0, 1), "Emission Color": (0, 0, 0, 1), "Emission Strength": 0.0, "Alpha": 1.0}
_BLANK |= {"Metallic": 0.0, "Roughness": 1.0, "Specular IOR Level": 0.0, "Transmission Weight": 0.0}
_TINTED = {"Color": "Base Color", "Roughness": "Roughness", "Normal": "Normal"}
_CONSTANTS: dict[str, dict[str, Any]] = {
    "BSDF_GLOSSY": {"Metallic": 1.0},
    "BSDF_METALLIC": {"Metallic": 1.0},
    "BSDF_GLASS": {"Transmission Weight": 1.0, "Specular IOR Level": 0.5},
    "BSDF_DIFFUSE": {"Roughness": 1.0},
}
_LAYERS = ("Coat Weight", "Sheen Weight", "Transmission Weight", "Subsurface Weight", "Anisotropic")
_COORDINATES = {("TEX_COORD", "Object"), ("TEX_COORD", "Generated"), ("NEW_GEOMETRY", "Position")}
_TEXTURES = ("BRICK", "CHECKER", "GABOR", "GRADIENT", "MAGIC", "NOISE", "VORONOI", "WAVE")


def pin_coordinates(objects: Sequence[bpy.types.Object]) -> None:
    """Store the coordinates that procedural textures read, or applying a transform would move their patterns."""
    nodes = dict.fromkeys(node for material in materials_of(objects) for node in nodes_of(material.node_tree))
    readers: list[tuple[str, bpy.types.NodeSocket]] = []
    for node in nodes:
        if node.type.removeprefix("TEX_") in _TEXTURES and not source_of(node.inputs["Vector"]):
            readers.append(("Generated", node.inputs["Vector"]))
        for output in node.outputs:
            if (node.type, output.identifier) in _COORDINATES:
                relative = output.identifier == "Object" and node.object
                readers += [(output.identifier, link.to_socket) for link in output.links if not relative]
    for kind, socket in readers:
        stored = socket.id_data.nodes.new("ShaderNodeAttribute")
        stored.attribute_name = attributes.PREFIX + kind
        socket.id_data.links.new(stored.outputs["Vector"], socket)
    for obj in objects if readers else ():
        arrays, mesh = MeshArrays.of(obj.data), obj.data
        generated = (arrays.positions - mesh.texspace_location) / np.array(mesh.texspace_size) / 2 + 0.5
        world = arrays.transformed(obj.matrix_world).positions
        for kind, values in (("Object", arrays.positions), ("Generated", generated), ("Position", world)):
            attributes.write(mesh, attributes.PREFIX + kind, np.nan_to_num(values))


def is_unlit(material: bpy.types.Material) -> bool:
    """As the glTF importer builds it, which its exporter knows again."""
    kinds = {node.type for node in nodes_of(material.node_tree)}
    return {"LIGHT_PATH", "EMISSION"} <= kinds and "BSDF_PRINCIPLED" not in kinds


def make_principled(material: bpy.types.Material, report: PrepareReport) -> None:
    """Replace any other surface by the Principled BSDF that comes nearest."""
    has_nodes = bpy.app.version >= (5, 0) or material.use_nodes
    if has_nodes and shader_of(material):
        return
    tree = node_tree_of(material)
    output = output_of(material) or tree.nodes.new("ShaderNodeOutputMaterial")
    if has_nodes:
        values = _inputs_like(source_of(output.inputs["Surface"]))
        report.note(f"The material {material.name} is now the Principled BSDF that comes nearest to its shaders.")
    else:
        values = {"Base Color": material.diffuse_color[:], "Metallic": material.metallic}
        values["Roughness"] = material.roughness
    shader = tree.nodes.new("ShaderNodeBsdfPrincipled")
    for name, value in values.items():
        _give(shader.inputs[name], value)
    tree.links.new(shader.outputs[0], output.inputs["Surface"])


def strip_for_fbx(material: bpy.types.Material, report: PrepareReport) -> None:
    """Take away what an FBX material cannot say, and report it."""
    shader = shader_of(material)
    assert shader is not None
    lost = {name for name in _LAYERS if shader.inputs[name].default_value}
    for name, feed in feeds_of(material).items():
        if name not in MAIN:
            lost.add(name)
            if name != "Occlusion":  # Its texture still goes beside the file.
                disconnect(feed.socket)
    drop_paint(material, report)
    for name in _LAYERS:
        shader.inputs[name].default_value = 0
    if lost:
        report.note(f"FBX has no place for these inputs of {material.name}: {listed(lost, 12)}.")


def drop_paint(material: bpy.types.Material, report: PrepareReport) -> None:
    for socket in (each for name, feed in feeds_of(material).items() if name in MAIN for each in feed.painted):
        report.note(f"{material.name} shows vertex colours. FBX keeps them in the mesh: pick a shader that does.")
        disconnect(socket)
        socket.default_value = (1, 1, 1, 1) if socket.type == "RGBA" else 1


def _inputs_like(source: bpy.types.NodeSocket | None) -> dict[str, Any]:
    """For each Principled input, a value or the output to link to it."""
    if source is None:
        return dict(_BLANK)
    node = source.node
    given = {socket.name: _taken(socket) for socket in node.inputs if socket.type != "SHADER"}
    inner = [_inputs_like(source_of(socket)) for socket in node.inputs if socket.type == "SHADER"]
    if node.type == "BSDF_PRINCIPLED":
        return {name: given[name] for name in (*_BLANK, "Normal")}
    if node.type in ("EMISSION", "BACKGROUND"):
        return _BLANK | {"Emission Color": given["Color"], "Emission Strength": given["Strength"]}
    if node.type == "BSDF_TRANSPARENT":
        return {"Alpha": 0.0}
    if node.type == "ADD_SHADER":
        dull, glowing = sorted(inner, key=lambda values: values.get("Emission Strength", 0.0) != 0.0)
        return dull | {name: value for name, value in glowing.items() if name.startswith("Emission")}
    if node.type == "MIX_SHADER":
        factor = _taken(node.inputs[0])
        if isinstance(factor, bpy.types.NodeSocket) and factor.node.type == "LIGHT_PATH":
            return inner[factor.identifier == "Is Camera Ray"]
        first, second = inner[1] | inner[0], inner[0] | inner[1]
        return {name: _mixed(node.id_data, name, factor, first[name], second[name]) for name in first}
    tinted = {name: given[own] for own, name in _TINTED.items() if own in given}
    return _BLANK | {"Base Color": (0.8, 0.8, 0.8, 1)} | tinted | _CONSTANTS.get(node.type, {})


def _mixed(tree: bpy.types.NodeTree, name: str, factor: Any, first: Any, second: Any) -> Any:
    if first == second or name == "Normal":
        return first or second
    if not any(isinstance(each, bpy.types.NodeSocket) for each in (factor, first, second)):
        return (np.multiply(first, 1 - factor) + np.multiply(second, factor)).tolist()
    mix = tree.nodes.new("ShaderNodeMix")
    mix.data_type, sides, result = ("RGBA", (6, 7), 2) if name.endswith("Color") else ("FLOAT", (2, 3), 0)
    for index, value in zip((0, *sides), (factor, first, second), strict=True):
        _give(mix.inputs[index], value)
    return mix.outputs[result]


def _taken(socket: bpy.types.NodeSocket) -> Any:
    if (source := source_of(socket)) or socket.type not in ("RGBA", "VALUE"):
        return source
    return socket.default_value[:] if socket.type == "RGBA" else socket.default_value


def _give(socket: bpy.types.NodeSocket, value: Any) -> None:
    if isinstance(value, bpy.types.NodeSocket):
        socket.id_data.links.new(value, socket)
    elif value is not None:
        socket.default_value = value
