"""Blender's materials as the judge's: factors, textures and vertex colours as they are, and all else baked."""

from collections.abc import Sequence
from dataclasses import replace

import bpy
import numpy as np

from ...measure.mesh_arrays import Floats
from ..engines import Target
from ..feeds import MAIN, Feed, feeds_of, shader_of, source_of
from ..judge.images import Images
from ..judge.scene import CLAMP, MIRROR, PLAIN, REPEAT, Input, Material, Texture
from ..loading import materials_of
from . import procedural, shaders
from .report import PrepareReport

FIRST = ""  # The name of a mesh's first UV map, and of its default colours.
_LAYERS = ("Sheen Weight", "Sheen Tint", "Sheen Roughness", "Transmission Weight")


class Materials:
    def __init__(self, meshes: Sequence[bpy.types.Object], images: Images, target: Target) -> None:
        self._images, self._target = images, target
        self._names = (*MAIN, *_LAYERS) if target.sheen_and_glass else MAIN
        copies = {material: material.copy() for material in materials_of(meshes)}
        try:
            for copy in copies.values():
                shaders.make_principled(copy, PrepareReport("", "", {}, "", {}))
            self._baked, self._cells = procedural.bake(meshes, copies, self._names)
            self._made = {material: self._material(material, copy) for material, copy in copies.items()}
        finally:
            bpy.data.batch_remove(list(copies.values()))

    def of(self, obj: bpy.types.Object, material: bpy.types.Material | None) -> tuple[Material, dict[str, Floats]]:
        """With it, the UVs of each of the object's triangles in what was baked."""
        cells = {procedural.UV_MAP: self._cells[obj]} if obj in self._cells else {}
        return self._made[material] if material else PLAIN, cells

    def _material(self, material: bpy.types.Material, copy: bpy.types.Material) -> Material:
        shader, feeds, inputs = shader_of(copy), feeds_of(copy), {}
        assert shader is not None
        for name in self._names:
            if name in feeds:
                inputs[name] = self._input(name, feeds[name])
            elif name != "Normal":
                inputs[name] = Input(np.array(shader.inputs[name].default_value, ndmin=1)[:3])
        glow = inputs["Emission Color"]
        inputs["Emission Color"] = replace(glow, factor=glow.factor * shader.inputs["Emission Strength"].default_value)
        cutoff = feeds["Alpha"].cutoff if "Alpha" in feeds else None
        return Material(material.name, inputs, not material.use_backface_culling, cutoff)

    def _input(self, name: str, feed: Feed) -> Input:
        is_colour = feed.socket.type != "VALUE"
        whole = (0, 1, 2) if is_colour else (0,)
        texture = None
        if feed.texture:
            image = feed.texture.image
            uv_map = feed.uv_map if self._target.second_uvs else FIRST
            wrap = {"REPEAT": REPEAT, "MIRROR": MIRROR}.get(feed.texture.extension, CLAMP)
            is_srgb = not image.colorspace_settings.is_data
            texture = Texture(self._images.of(image), is_srgb, uv_map, feed.uv_transform, (wrap, wrap))
        elif feed.entry and name in self._baked:
            texture = Texture(lambda: self._baked[name], name != "Normal", procedural.UV_MAP)
        if name == "Normal":
            decoder = source_of(feed.socket)
            is_map = feed.texture and decoder and decoder.node.type == "NORMAL_MAP"
            return Input(decoder.node.inputs["Strength"].default_value if decoder and is_map else 1.0, texture)
        sources = [source for socket in feed.painted if self._target.vertex_colours and (source := source_of(socket))]
        paint = tuple((each.node.layer_name, (3,) if each.name == "Alpha" else whole) for each in sources)
        channels = whole if feed.channel is None or not feed.texture else (feed.channel,)
        return Input(feed.factor[: len(whole)], texture, channels, paint)
