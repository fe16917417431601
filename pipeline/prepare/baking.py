"""Baking the detailed source onto the finest LOD: its normals, and every texture whose UVs are gone."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...idioms.exr_bake import bake, float_image, set_bake_target
from ...idioms.image_pixels import read_pixels
from ...idioms.objects import create_object
from ...idioms.png_image import png_image
from ...idioms.principled_material import principled_material
from ...measure.corners import diagonal_of
from ...measure.mesh_arrays import MeshArrays
from ...measure.surface_distance import Surface, surface_error
from ...measure.uv import corner_uvs
from .. import attributes
from ..feeds import Feed, disconnect, feeds_of, output_of, shader_of, source_of
from .parts import Part, triangles_of
from .report import Bake, PrepareReport
from .workbench import scratch_scene

Pixels = NDArray[np.float32]
_UV, _PAINT = "baked uv", "baked paint"
_FLAT = (0.5, 0.5, 1.0, 1.0)


def bake_parts(parts: Sequence[Part], size: int, atlas: bool, normals: bool, report: PrepareReport) -> Bake:
    """With `atlas`, the parts' first levels have new UVs that share one texture. Else each material has its own."""
    materials = list(dict.fromkeys(material for part in parts for material in part.source.materials))
    feeds = {material: feeds_of(material) for material in materials}
    varying = {name: feed.entry.type for own in feeds.values() for name, feed in own.items() if feed.entry and atlas}
    normals = normals or "Normal" in varying
    colours = [name for name, kind in varying.items() if kind == "RGBA" and name != "Normal"]
    numbers = [name for name, kind in varying.items() if kind == "VALUE"]
    baked: dict[str, Pixels] = {}
    normal_maps: list[Pixels] = []
    if colours or numbers or normals:
        with scratch_scene(free_names=False):
            baker = _Baker(parts, materials, size, atlas)
            normal_maps = baker.normals() if normals else []
            baked = {name: baker.signals([name]) for name in colours}
            for start in range(0, len(numbers), 3):  # Three to a bake.
                pixels = baker.signals(numbers[start : start + 3])
                baked |= {name: pixels[..., (axis,) * 3 + (3,)] for axis, name in enumerate(numbers[start : start + 3])}
    images = _images(baked, colours, report.name)
    for material, own in feeds.items() if atlas else ():
        _rewire(material, own, images, report)
    owners = [report.name] if atlas else [material.name for material in materials]
    maps = [png_image(f"{name}_normal", each, is_data=True) for name, each in zip(owners, normal_maps, strict=False)]
    for index, material in enumerate(materials if maps else ()):
        _use_normal_map(material, maps[0 if atlas else index])
    tilted = [float((2 * each[..., 2] - 1 < math.cos(math.radians(2))).mean()) for each in normal_maps]
    maps = [*baked, "Normal"] if normals else [*baked]
    return Bake(size, atlas, maps, round(float(np.mean(tilted)), 4) if tilted else None)


class _Baker:
    """All sources as one object and all targets as another, since Cycles bakes once for each source.

    The parts are moved apart, so that no ray finds a neighbour.
    """

    def __init__(self, parts: Sequence[Part], materials: list[bpy.types.Material], size: int, atlas: bool) -> None:
        self.size = size
        pitch = 2 * max(diagonal_of(MeshArrays.of(part.source).positions) for part in parts)
        places = product(range(math.ceil(len(parts) ** (1 / 3))), repeat=3)
        self.sources = {material: material.copy() for material in materials}
        self.feeds = [feeds_of(copy) for copy in self.sources.values()]
        self.targets = [principled_material("Target") for _ in materials[: 1 if atlas else None]]
        targets = {material: self.targets[0 if atlas else index] for index, material in enumerate(materials)}
        highs, lows = [], []
        for part, place in zip(parts, places, strict=False):
            location = np.multiply(place, pitch) - MeshArrays.of(part.source).positions.mean(axis=0)
            highs.append(create_object("High", _stand_in(part.source, self.sources), location))
            lows.append(create_object("Low", _stand_in(part.levels[0], targets), location))
        self.high, self.low = joined(highs), joined(lows)
        self.high.data.color_attributes.default_color_name = _PAINT
        apart = 0.0
        if len(self.high.data.polygons) != len(self.low.data.polygons):
            apart = surface_error(Surface(triangles_of(self.high.data)), Surface(triangles_of(self.low.data)), 2000)[0]
        self.reach = 1.25 * apart + 1e-4 * pitch

    def normals(self) -> list[Pixels]:
        for copy in self.sources.values():
            # A plain surface with the same bumps: where one is clear or black, Cycles finds no normal.
            shader, tree = shader_of(copy), copy.node_tree
            plain = tree.nodes.new("ShaderNodeBsdfDiffuse")
            if shader and (bumps := source_of(shader.inputs["Normal"])):
                tree.links.new(bumps, plain.inputs["Normal"])
            show(copy, plain)
        return self._bake("NORMAL", _FLAT)

    def signals(self, names: Sequence[str]) -> Pixels:
        """One colour, or up to three numbers, shown as emission so that no light plays a part."""
        for copy, feeds in zip(self.sources.values(), self.feeds, strict=True):
            tree = copy.node_tree
            glow, three = tree.nodes.new("ShaderNodeEmission"), tree.nodes.new("ShaderNodeCombineXYZ")
            tree.links.new(three.outputs[0], glow.inputs["Color"])
            for index, name in enumerate(names):
                three.inputs[index].default_value = 1.0
                if name in feeds and (entry := feeds[name].entry):
                    tree.links.new(source_of(entry), glow.inputs[0] if entry.type == "RGBA" else three.inputs[index])
            copy.cycles.emission_sampling = "NONE"  # Or every triangle is prepared as a lamp.
            show(copy, glow)
        return self._bake("EMIT", (0.5, 0.5, 0.5, 1.0))[0]

    def _bake(self, kind: str, background: tuple[float, ...]) -> list[Pixels]:
        images = [float_image("Baked", self.size, self.size) for _ in self.targets]
        for target, image in zip(self.targets, images, strict=True):
            image.generated_color = background
            set_bake_target(target, image)
        rays: dict[str, Any] = {"cage_extrusion": self.reach, "max_ray_distance": 4 * self.reach}
        margin: dict[str, Any] = {"margin": max(self.size // 64, 4), "margin_type": "EXTEND"}
        bake(self.low, kind, self.high, use_clear=False, uv_layer=_UV, **rays, **margin)
        pixels = [read_pixels(image) for image in images]
        bpy.data.batch_remove(images)
        for each in pixels:
            each[..., 3] = 1
        return pixels


def _stand_in(mesh: bpy.types.Mesh, materials: dict[Any, bpy.types.Material]) -> bpy.types.Mesh:
    copy = mesh.copy()
    attributes.restore_normals(copy)
    # Joining matches UV maps by name, and the first of each part may have any.
    uvs = corner_uvs(copy, 0) if copy.uv_layers else np.zeros((len(copy.loops), 2), dtype=np.float32)
    copy.attributes.new(_UV, "FLOAT2", "CORNER").data.foreach_set("vector", uvs.ravel())
    copy.uv_layers.active, copy.uv_layers[_UV].active_render = copy.uv_layers[_UV], True
    # So it is with the colours that a node reads when it names none.
    names, default = attributes.colour_names(copy), mesh.color_attributes.default_color_name
    paint = attributes.read(copy, default if default in names else names[0]) if names else np.ones((len(uvs), 4))
    attributes.write(copy, _PAINT, paint, "FLOAT_COLOR", "CORNER")
    for index, material in enumerate(mesh.materials):
        copy.materials[index] = materials[material]
    return copy


def joined(objects: list[bpy.types.Object]) -> bpy.types.Object:
    bpy.context.view_layer.update()
    if len(objects) > 1:
        with bpy.context.temp_override(active_object=objects[0], selected_editable_objects=objects):
            bpy.ops.object.join()
    return objects[0]


def show(material: bpy.types.Material, shader: bpy.types.Node) -> None:
    output = output_of(material)
    assert output is not None
    material.node_tree.links.new(shader.outputs[0], output.inputs["Surface"])


def _images(baked: dict[str, Pixels], colours: Sequence[str], name: str) -> dict[str, tuple[bpy.types.Image, str]]:
    """For each input, an image and the output of its node. Engines look for alpha in the base colour."""
    shared = "Alpha" in baked and "Base Color" in baked
    if shared:
        baked["Base Color"][..., 3] = baked["Alpha"][..., 0]
    images = {
        socket: (
            png_image(f"{name}_{socket.lower().replace(' ', '_')}", pixels, is_data=socket not in colours),
            "Color",
        )
        for socket, pixels in baked.items()
        if not (shared and socket == "Alpha")
    }
    return images | ({"Alpha": (images["Base Color"][0], "Alpha")} if shared else {})


def _rewire(
    material: bpy.types.Material, feeds: dict[str, Feed], images: dict[str, Any], report: PrepareReport
) -> None:
    tree, nodes = material.node_tree, {}
    for name, feed in feeds.items():
        if feed.entry and name in images:
            image, output = images[name]
            if image not in nodes:
                nodes[image] = tree.nodes.new("ShaderNodeTexImage")
                nodes[image].image = image
            tree.links.new(nodes[image].outputs[output], feed.entry)
        elif feed.entry and name != "Normal":
            disconnect(feed.socket)
            report.note(f"The {name} input of {material.name} cannot be baked to new UVs, and is lost.")


def _use_normal_map(material: bpy.types.Material, image: bpy.types.Image) -> None:
    tree, shader = material.node_tree, shader_of(material)
    assert shader is not None
    texture, decode = tree.nodes.new("ShaderNodeTexImage"), tree.nodes.new("ShaderNodeNormalMap")
    texture.image = image
    tree.links.new(texture.outputs["Color"], decode.inputs["Color"])
    tree.links.new(decode.outputs["Normal"], shader.inputs["Normal"])
