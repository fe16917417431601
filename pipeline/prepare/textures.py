"""Textures on their way out: within the size limit, and for FBX as plain files that feed one input each."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import bpy

from ...idioms.png_image import png_image, save_packed
from ..feeds import MAIN, Feed, as_fed, disconnect, feeds_of, linear_pixels, output_of, source_of
from ..loading import images_in
from .delivery import unique_name
from .report import PrepareReport

_SUFFIXES = {b"\x89PNG": ".png", b"\xff\xd8\xff": ".jpg"}


def remove_idle_nodes(material: bpy.types.Material) -> None:
    """What leads nowhere after a bake would still count as the material's textures."""
    if not (output := output_of(material)):
        return
    pending, live = [output, *(feed.socket.node for feed in feeds_of(material).values())], set()
    while pending:
        if (node := pending.pop()) not in live:
            live.add(node)
            pending += [link.from_node for socket in node.inputs if socket.is_linked for link in socket.links]
    for node in set(material.node_tree.nodes) - live:
        material.node_tree.nodes.remove(node)


def keep_alpha_apart(images: Iterable[bpy.types.Image]) -> None:
    """An engine shows a texture's colour as stored. Cycles darkens it by a straight alpha, in renders and in bakes."""
    for image in images:
        if image.alpha_mode == "STRAIGHT":
            if image.is_dirty:
                image.pack()  # The change reloads it.
            image.alpha_mode = "CHANNEL_PACKED"


def shrink(images: Iterable[bpy.types.Image], most: int, report: PrepareReport) -> None:
    for image in images:
        width, height = image.size
        if max(width, height) > most:
            image.scale(*(max(side * most // max(width, height), 1) for side in (width, height)))
            report.note(f"The texture {image.name} went from {width} x {height} to {image.size[0]} x {image.size[1]}.")


def write_beside(materials: Sequence[bpy.types.Material], folder: Path) -> None:
    """FBX names a texture only where it is linked straight to the shader, with no factor and no choice of channel."""
    derived: dict[tuple[object, ...], bpy.types.Image] = {}
    for material in materials:
        for name, feed in feeds_of(material).items():
            if name in (*MAIN, "Occlusion"):
                _link_directly(material, name, feed, derived)
        remove_idle_nodes(material)
    taken: set[str] = set()
    for image in images_in(materials):
        name = image.name
        if not _packed_suffix(image):
            image.user_remap(image := png_image(name, linear_pixels(image), is_data=image.colorspace_settings.is_data))
        stem = unique_name(Path(name).stem if name.lower().endswith((".png", ".jpg", ".jpeg")) else name, taken)
        save_packed(image, folder / f"{stem}{_packed_suffix(image)}")


def _link_directly(
    material: bpy.types.Material, name: str, feed: Feed, derived: dict[tuple[object, ...], bpy.types.Image]
) -> None:
    tree, is_colour = material.node_tree, feed.socket.type == "RGBA"
    if not feed.texture:
        if not feed.entry:
            disconnect(feed.socket)
        if not feed.entry and name != "Normal":
            feed.socket.default_value = (*feed.factor, 1) if is_colour else feed.factor[0]
        return
    if name == "Normal":
        tree.links.new(feed.texture.outputs["Color"], feed.entry)
        return
    texture, plain = feed.texture, (feed.factor == 1).all() and feed.cutoff is None
    if not plain or feed.channel != (3 if name == "Alpha" else None):
        key = (texture.image, name, feed.channel, feed.cutoff, *feed.factor)
        if key not in derived:
            label = f"{material.name}_{name.lower().replace(' ', '_')}"
            derived[key] = png_image(label, as_fed(feed, name), is_data=not is_colour)
        texture = sampled_as(feed, derived[key])
    tree.links.new(texture.outputs["Alpha" if name == "Alpha" else "Color"], feed.socket)


def sampled_as(feed: Feed, image: bpy.types.Image) -> bpy.types.Node:
    """A new node that reads this image where the feed's texture is read."""
    assert feed.texture is not None
    tree = feed.socket.id_data
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image, texture.extension = image, feed.texture.extension
    if vector := source_of(feed.texture.inputs["Vector"]):
        tree.links.new(vector, texture.inputs["Vector"])
    return texture


def _packed_suffix(image: bpy.types.Image) -> str:
    """Pack the image, and say whether that gave a PNG or a JPEG, which every engine reads."""
    if image.is_dirty or (not image.packed_file and image.source == "FILE"):
        image.pack()
    data = image.packed_file.data if image.packed_file else b""
    return next((suffix for start, suffix in _SUFFIXES.items() if data.startswith(start)), "")
