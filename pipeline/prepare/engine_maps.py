"""The textures that Unity's and Unreal's standard materials want, and that no FBX file can name."""

from collections.abc import Sequence
from pathlib import Path

import bpy
import numpy as np

from ...idioms.image_pixels import read_pixels
from ...idioms.png_image import png_image, save_packed
from ...measure.mesh_arrays import Floats
from ..feeds import Feed, as_fed, feeds_of, shader_of
from . import textures
from .delivery import unique_name
from .report import PrepareReport

_PACKED = ("Metallic", "Roughness", "Occlusion")
_MAPS = {
    "unity": ("metallic_smoothness", "Give it to Metallic and Occlusion"),
    "unreal": ("orm", "Link red to Ambient Occlusion, green to Roughness and blue to Metallic"),
}


def write_packed(materials: Sequence[bpy.types.Material], engine: str, folder: Path, report: PrepareReport) -> None:
    """One map for each material whose metal, roughness or occlusion is a texture."""
    if engine not in _MAPS:
        return
    (suffix, advice), taken = _MAPS[engine], {path.stem.casefold() for path in folder.iterdir()}
    for material in materials:
        feeds = {name: feed for name in _PACKED if (feed := feeds_of(material).get(name)) and feed.texture}
        if not feeds:
            continue
        mapping = _mapping(next(iter(feeds.values())))
        if "Occlusion" in feeds and _mapping(feeds["Occlusion"]) != mapping:
            del feeds["Occlusion"]
        if any(_mapping(feed) != mapping for feed in feeds.values()):
            report.note(f"The metal and the roughness of {material.name} are mapped differently, so none is packed.")
            continue
        metal, rough, occlusion = _channels(material, feeds)
        zero, one = np.zeros_like(metal), np.ones_like(metal)
        pixels = np.dstack([metal, occlusion, zero, 1 - rough] if engine == "unity" else [occlusion, rough, metal, one])
        name = unique_name(f"{material.name}_{suffix}", taken)
        save_packed(png_image(name, pixels, is_data=True), folder / f"{name}.png")
        report.note(f"Each *_{suffix}.png is a material's packed map. {advice}, with sRGB off.")


def flip_green(materials: Sequence[bpy.types.Material]) -> None:
    """From normal maps with green up, as in Blender, to those with green down, as in Unreal; or back."""
    flipped: dict[bpy.types.Image, bpy.types.Image] = {}
    for material in materials:
        if (feed := feeds_of(material).get("Normal")) and feed.texture:
            if (image := feed.texture.image) not in flipped:
                pixels = read_pixels(image)
                pixels[..., 1] = 1 - pixels[..., 1]
                flipped[image] = png_image(f"{material.name}_normal", pixels, is_data=True)
            material.node_tree.links.new(textures.sampled_as(feed, flipped[image]).outputs["Color"], feed.entry)
            textures.remove_idle_nodes(material)


def _mapping(feed: Feed) -> tuple[object, ...]:
    return feed.uv_map, [each.default_value[:] for each in feed.mapping.inputs[1:]] if feed.mapping else None


def _channels(material: bpy.types.Material, feeds: dict[str, Feed]) -> list[Floats]:
    """All at the size of the largest."""
    shader = shader_of(material)
    assert shader is not None
    plain = {"Occlusion": 1.0} | {name: shader.inputs[name].default_value for name in _PACKED[:2]}
    found = [as_fed(feeds[name], name)[..., 0] if name in feeds else np.full((1, 1), plain[name]) for name in _PACKED]
    sides = np.max([each.shape for each in found], axis=0)
    return [
        each[np.ix_(*(np.arange(side) * own // side for side, own in zip(sides, each.shape, strict=True)))]
        for each in found
    ]
