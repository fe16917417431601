"""What a material has that an engine may not show. The audit reports it, and `prepare` translates it."""

from collections.abc import Iterable

import bpy
import numpy as np

from ..idioms.image_pixels import read_pixels
from ..measure.mesh_arrays import MeshArrays
from ..measure.srgb import to_srgb
from . import attributes
from .feeds import Feed, as_fed, feeds_of, shader_of, source_of
from .judge import shading
from .loading import is_missing

_FAINT_SHEEN = 0.01
# The root mean square of its distance from white, in sRGB. It is below what `prepare`'s pictures may differ by.
_FAINT_PAINT = 0.07


def idle_alpha(material: bpy.types.Material) -> Feed | None:
    """What feeds its alpha, if that is a texture that hides nothing."""
    feed = feeds_of(material).get("Alpha")
    if feed is None or feed.texture is None or feed.channel != 3 or feed.painted or feed.factor[0] < 1:
        return None
    return feed if _has_pixels(feed) and read_pixels(feed.texture.image)[..., 3].min() == 1 else None


def has_sheen(material: bpy.types.Material) -> bool:
    return bool(sheen_colour(material).max() >= _FAINT_SHEEN)


def glass_clarity(material: bpy.types.Material) -> float:
    """The share of what is behind that shows through where it is all glass; 0 if none of it is."""
    shader, feeds = shader_of(material), feeds_of(material)
    if shader is None or not mean_input(shader, feeds, "Transmission Weight")[0]:
        return 0.0
    return float(
        shading.glass_clarity(mean_input(shader, feeds, "Base Color"), mean_input(shader, feeds, "Metallic"))[0]
    )


def has_telling_paint(material: bpy.types.Material, meshes: Iterable[bpy.types.Mesh]) -> bool:
    """Whether it would look like something else without its vertex colours."""
    feed = feeds_of(material).get("Base Color")
    layers = {source.node.layer_name for socket in (feed.painted if feed else ()) if (source := source_of(socket))}
    for mesh in (each for each in meshes if layers and material.name in each.materials):
        arrays = MeshArrays.of(mesh)
        slots = [index for index, each in enumerate(mesh.materials) if each == material]
        corners = np.flatnonzero(np.isin(attributes.material_indices(mesh), slots)[arrays.corner_faces])
        for name in attributes.colour_names(mesh) if len(corners) else ():
            if name in layers or ("" in layers and name == mesh.color_attributes.default_color_name):
                own = arrays.corner_verts[corners] if mesh.attributes[name].domain == "POINT" else corners
                gaps = 1 - to_srgb(attributes.read(mesh, name)[own, :3].clip(0, 1)).min(axis=1)
                if np.sqrt(np.mean(gaps**2)) > _FAINT_PAINT:
                    return True
    return False


def sheen_colour(material: bpy.types.Material) -> np.ndarray:
    if (shader := shader_of(material)) is None:
        return np.zeros(3)
    feeds = feeds_of(material)
    weight, roughness, tint = (mean_input(shader, feeds, f"Sheen {name}") for name in ("Weight", "Roughness", "Tint"))
    return np.asarray(tint * weight * shading.sheen_albedo(roughness))


def mean_input(shader: bpy.types.Node, feeds: dict[str, Feed], name: str) -> np.ndarray:
    if (feed := feeds.get(name)) is None:
        return np.resize(np.array(shader.inputs[name].default_value, ndmin=1)[:3], 3)
    return as_fed(feed, name)[..., :3].mean(axis=(0, 1)) if _has_pixels(feed) else feed.factor


def _has_pixels(feed: Feed) -> bool:
    return bool(feed.texture and not is_missing(feed.texture.image))
