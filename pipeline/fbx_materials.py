"""The materials of an imported FBX file as engines read them, and its textures where engines look for them."""

import os
import re
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import Any

import bpy
import numpy as np

from ..idioms.image_pixels import read_pixels
from ..measure.fbx import Fbx, Node
from ..measure.mesh_arrays import Floats
from .feeds import Feed, disconnect, feeds_of, shader_of
from .model_files import PICTURES

_TEXTURE_FOLDERS = ("texture", "tex", "material", "image", "map")
_OPACITY = re.compile("transparen|opacity|cutout|alpha", re.IGNORECASE)
# Of a texture's texels. With more between clear and solid, or fewer solid, its alpha is likely to hold gloss or glow.
_MOST_BETWEEN, _LEAST_SOLID = 0.15, 0.05
_MOST_FOLDERS = 500  # A model may lie at the top of a whole disk.


def find_textures(images: Collection[bpy.types.Image], folder: Path) -> None:
    """The stored path is the artist's. Look for the name in any letter case, and then as another kind of picture."""
    if not (lost := [each for each in images if not each.packed_file and not os.path.isfile(each.filepath)]):
        return
    nearby = list(_pictures_near(folder))
    for image in lost:
        wanted = PureWindowsPath(image.filepath.lower().lstrip("/"))
        named = [each for each in nearby if each.name.lower() == wanted.name]
        named = named or [each for each in nearby if each.stem.lower() == wanted.stem]
        if named:
            image.filepath = str(max(named, key=lambda each: each.parent.name.lower() == wanted.parent.name))
            image.reload()


def _pictures_near(folder: Path) -> Iterator[Path]:
    """In and under the folder, then in one for textures beside it, as in `source/` and `textures/`."""
    siblings = next(os.walk(folder.parent), ("", [], []))[1]
    beside = (name for name in sorted(siblings) if name.lower().removesuffix("s") in _TEXTURE_FOLDERS)
    for top in (folder, *(folder.parent / name for name in beside)):
        for place, folders, names in islice(os.walk(top), _MOST_FOLDERS):
            folders[:] = sorted(name for name in folders if name[0] != ".")
            yield from (Path(place, name) for name in sorted(names) if name.lower().endswith(PICTURES))


def mend_materials(fbx: Fbx, materials: Collection[bpy.types.Material]) -> None:
    nodes, template = fbx.objects("Material"), fbx.template("Material")
    # Names are cut short and numbered, but the materials are made in the file's order.
    ordered = sorted(materials, key=lambda material: material.session_uid)
    by_name, stated = {node.label: node for node in nodes}, with_opacity_maps(fbx)
    for index, material in enumerate(ordered):
        material.use_backface_culling = True  # FBX has no double-sided materials.
        if (shader := shader_of(material)) is None:
            continue
        node = nodes[index] if len(nodes) == len(ordered) else by_name.get(material.name)
        _mend_maps(material, shader, states_opacity=node is None or node in stated)
        if node and str(next(iter(node.child("ShadingModel").values), "")).lower() in ("phong", "lambert"):
            _mend_phong(shader, node.properties(), template, fbx.is_from_blender)


def with_opacity_maps(fbx: Fbx) -> list[Node]:
    """Blender's importers make the other materials see-through too, if their colour texture has alpha."""
    links = (link.values for link in fbx.root.child("Connections").all("C"))
    mapped = {values[2] for values in links if len(values) > 3 and _OPACITY.search(values[3])}
    return [each for each in fbx.objects("Material") if each.values[0] in mapped]


def _mend_phong(shader: bpy.types.Node, own: dict[str, Any], template: dict[str, Any], from_blender: bool) -> None:
    given, inputs = template | own, shader.inputs

    def number(name: str, default: float) -> float:
        return float(np.ravel(given.get(name, default))[0])

    # TransparentColor counts only times its factor. Both at their fullest is how some programs write "opaque".
    clear = number("TransparencyFactor", 0) * float(np.mean(given.get("TransparentColor", 0)))
    inputs["Alpha"].default_value = number("Opacity", 1) if "Opacity" in own else 1 - clear or 1
    # Blender keeps metal in ReflectionFactor. To other programs that is a mirror's strength, and 1 by default.
    inputs["Metallic"].default_value = number("ReflectionFactor", 0) if from_blender else 0
    if not from_blender:
        specular, colour = inputs["Specular IOR Level"], inputs["Base Color"]
        specular.default_value = min(specular.default_value, 0.5)
        colour.default_value[:3] = [each * (number("DiffuseFactor", 1) or 1) for each in colour.default_value[:3]]
        if not any("Shininess" in name for name in given):  # Lambert has no highlight.
            inputs["Roughness"].default_value = 1


def _mend_maps(material: bpy.types.Material, shader: bpy.types.Node, states_opacity: bool) -> None:
    feeds = {name: feed for name, feed in feeds_of(material).items() if feed.texture}
    normal, alpha, colour = (feeds.get(name) for name in ("Normal", "Alpha", "Base Color"))
    if colour and colour.texture and (space := colour.texture.image.colorspace_settings).is_data:
        space.name = "sRGB"  # It is the opacity map too.
    # The importers take a bump map's heights for directions, which lights every face from the side.
    if normal and (pixels := _pixels(normal)) is not None and _is_grey(pixels):
        disconnect(normal.socket)
    # A map of opacity has it in its alpha or, if it has none and is not the colour too, in its greys.
    if alpha and alpha.texture and (pixels := _pixels(alpha)) is not None:
        is_colour = colour and colour.texture and colour.texture.image.filepath == alpha.texture.image.filepath
        in_greys = not is_colour and pixels[..., 3].min() == 1 and _is_grey(pixels)
        tree, source = material.node_tree, alpha.texture.outputs["Color" if in_greys else "Alpha"]
        if states_opacity or not is_colour:
            tree.links.new(source, alpha.socket)
        elif _is_cut_out(pixels[..., 3]):  # Leaves keep their outline. Blended, a body's far side would show through.
            test = tree.nodes.new("ShaderNodeMath")
            test.operation = "ROUND"
            tree.links.new(source, test.inputs[0])
            tree.links.new(test.outputs[0], alpha.socket)
        else:
            disconnect(alpha.socket)


def _is_cut_out(alphas: Floats) -> bool:
    solid, clear = np.mean(alphas > 0.9), np.mean(alphas < 0.1)
    return bool(clear > 0 and solid > _LEAST_SOLID and 1 - solid - clear < _MOST_BETWEEN)


def _is_grey(pixels: Floats) -> bool:
    return bool(np.ptp(pixels[..., :3], axis=-1).max() < 0.02)


def _pixels(feed: Feed) -> Floats | None:
    return read_pixels(feed.texture.image)[::4, ::4] if feed.texture and feed.texture.image.size[0] else None
