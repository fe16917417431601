"""What feeds each input of a material: a constant, a texture that a file can name, or what only a bake can keep."""

from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..idioms.image_pixels import read_pixels
from ..measure.mesh_arrays import Floats
from ..measure.srgb import to_linear

# What every engine's standard material has, and FBX can carry.
MAIN = ("Base Color", "Metallic", "Roughness", "Alpha", "Emission Color", "Normal")


@dataclass
class Feed:
    """`entry` is where the part that varies over the surface comes in: factors and vertex colours lie after it.

    `channel` is 0 to 3 for one of a texture's channels, and None for its colour.
    """

    socket: bpy.types.NodeSocket
    entry: bpy.types.NodeSocket | None = None
    texture: bpy.types.Node | None = None
    channel: int | None = None
    factor: Floats = field(default_factory=lambda: np.ones(3))
    cutoff: float | None = None
    tested: bpy.types.NodeSocket | None = None  # The input that the cutoff is applied to.
    uv_map: str = ""
    mapping: bpy.types.Node | None = None
    painted: list[bpy.types.NodeSocket] = field(default_factory=list)

    @property
    def turned(self) -> bool:
        return self.mapping is not None and any(self.mapping.inputs["Rotation"].default_value)

    @property
    def uv_transform(self) -> Floats:
        """What its mapping does to the UVs, as 2 x 3."""
        if self.mapping is None:
            return np.eye(2, 3)
        location, rotation, scale = (self.mapping.inputs[index].default_value for index in (1, 2, 3))
        kind = self.mapping.vector_type
        matrix = Matrix.LocRotScale(location if kind in ("POINT", "TEXTURE") else None, rotation, scale)
        return np.array(matrix.inverted_safe() if kind == "TEXTURE" else matrix)[:2, (0, 1, 3)]

    @property
    def is_procedural(self) -> bool:
        return self.entry is not None and self.texture is None


def output_of(material: bpy.types.Material) -> bpy.types.Node | None:
    return material.node_tree.get_output_node("CYCLES") if material.node_tree else None


def source_of(socket: bpy.types.NodeSocket) -> bpy.types.NodeSocket | None:
    """The output that an input is linked to, past any reroutes."""
    links = [link for link in socket.links if not link.is_muted]
    if links and links[0].from_node.type == "REROUTE":
        return source_of(links[0].from_node.inputs[0])
    return links[0].from_socket if links else None


def shader_of(material: bpy.types.Material) -> bpy.types.Node | None:
    """The Principled BSDF that is the whole surface, if one is."""
    output = output_of(material)
    source = output and source_of(output.inputs["Surface"])
    return source.node if source and source.node.type == "BSDF_PRINCIPLED" else None


def feeds_of(material: bpy.types.Material) -> dict[str, Feed]:
    """For each linked input, by name. Those of the glTF add-on's own output node, such as Occlusion, are included."""
    if not (shader := shader_of(material)):
        return {}
    groups = [node for node in material.node_tree.nodes if node.type == "GROUP" and node.node_tree]
    extras = [node for node in groups if node.node_tree.name.lower().startswith(("gltf material", "gltf settings"))]
    return {socket.name: _trace(socket) for node in (shader, *extras) for socket in node.inputs if source_of(socket)}


def shown_feeds(material: bpy.types.Material) -> dict[str, Feed]:
    """Also of an unlit material, whose colour goes into an Emission node."""
    nodes = material.node_tree.nodes if material.node_tree and not shader_of(material) else ()
    colours = [node.inputs["Color"] for node in nodes if node.type == "EMISSION"]
    return {"Base Color": _trace(colours[0])} if len(colours) == 1 else feeds_of(material)


def as_fed(feed: Feed, name: str) -> Floats:
    assert feed.texture is not None
    pixels = linear_pixels(feed.texture.image)
    if feed.channel is not None:
        pixels[..., :3], pixels[..., 3] = pixels[..., feed.channel, None].copy(), 1
    pixels[..., :3] *= feed.factor
    if feed.cutoff is not None:
        pixels[..., :3] = pixels[..., :3] >= feed.cutoff
    if name == "Alpha":
        pixels[..., 3] = pixels[..., 0]
    return pixels


def linear_pixels(image: bpy.types.Image) -> Floats:
    pixels = read_pixels(image)
    if not (image.is_float or image.colorspace_settings.is_data):
        pixels[..., :3] = to_linear(pixels[..., :3])
    return np.asarray(pixels)


def disconnect(socket: bpy.types.NodeSocket) -> None:
    for link in socket.links:
        socket.id_data.links.remove(link)


def _trace(socket: bpy.types.NodeSocket) -> Feed:
    feed = Feed(socket)
    if _follow(socket, feed):
        return feed
    # What is baked is the alpha before its test, or a masked material would become a blended one.
    return Feed(socket, entry=feed.tested, cutoff=feed.cutoff) if feed.tested else Feed(socket, entry=socket)


def _follow(socket: bpy.types.NodeSocket, feed: Feed) -> bool:
    """Whether all that is upstream is of the kinds that the glTF importer builds, and its exporter understands."""
    source = source_of(socket)
    if source is None or source.node.type in ("RGB", "VALUE"):
        feed.factor = feed.factor * np.resize(_numbers((source or socket).default_value), 3)
        return True
    node = source.node
    if node.mute:
        return False
    if node.type == "VERTEX_COLOR":
        feed.painted.append(socket)
        return True
    if node.type in ("TEX_IMAGE", "SEPARATE_COLOR"):
        return _take_texture(socket, source, feed)
    if node.type == "NORMAL_MAP":
        feed.uv_map = node.uv_map
        return node.space == "TANGENT" and not node.inputs["Strength"].is_linked and _follow(node.inputs["Color"], feed)
    if node.type == "MIX" and (node.data_type, node.blend_type) == ("RGBA", "MULTIPLY"):
        return _is(node.inputs[0], 1) and _follow(node.inputs[6], feed) and _follow(node.inputs[7], feed)
    if node.type == "MATH" and node.operation == "MULTIPLY":
        return _follow(node.inputs[0], feed) and _follow(node.inputs[1], feed)
    return node.type == "MATH" and socket.name == "Alpha" and _follow_cutoff(node, feed)


def _follow_cutoff(node: bpy.types.Node, feed: Feed) -> bool:
    if node.operation == "ROUND":
        feed.cutoff, feed.tested = 0.5, node.inputs[0]
        return _follow(node.inputs[0], feed)
    test = "GREATER_THAN"
    if node.operation == "SUBTRACT" and _is(node.inputs[0], 1) and (inner := source_of(node.inputs[1])):
        node, test = inner.node, "LESS_THAN"
    if node.type != "MATH" or node.operation != test or node.inputs[1].is_linked:
        return False
    feed.cutoff, feed.tested = node.inputs[1].default_value, node.inputs[0]
    return _follow(node.inputs[0], feed)


def _take_texture(socket: bpy.types.NodeSocket, source: bpy.types.NodeSocket, feed: Feed) -> bool:
    node = source.node
    if node.type == "SEPARATE_COLOR":
        feed.channel, whole = list(node.outputs).index(source), source_of(node.inputs[0])
        if node.mode != "RGB" or whole is None or whole.node.type != "TEX_IMAGE":
            return False
        node = whole.node
    elif source.name == "Alpha":
        feed.channel = 3
    if feed.texture or not node.image or node.projection != "FLAT" or node.image.source == "TILED":
        return False
    feed.entry, feed.texture = socket, node
    vector = source_of(node.inputs["Vector"])
    if vector and (mapping := vector.node).type == "MAPPING":
        feed.mapping = mapping
        vector = source_of(mapping.inputs[0])
        if not vector or any(each.is_linked for each in mapping.inputs[1:]):
            return False
    if vector and vector.node.type == "UVMAP":
        feed.uv_map = vector.node.uv_map
    return not vector or vector.identifier == "UV"


def _is(socket: bpy.types.NodeSocket, value: float) -> bool:
    return not socket.is_linked and bool(socket.default_value == value)


def _numbers(value: Any) -> Floats:
    return np.array(value[:3] if hasattr(value, "__len__") else [value], dtype=np.float64)
