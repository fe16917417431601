"""The materials of a glTF file, by the specification."""

import math
from typing import Any

import numpy as np

from ...measure.glb import Glb
from ..engines import Target
from .images import Images
from .scene import CLAMP, MIRROR, PLAIN, REPEAT, Input, Material, Texture

_WRAPS = {33071: CLAMP, 33648: MIRROR}
_RGB, _RED, _GREEN, _BLUE, _ALPHA = (0, 1, 2), (0,), (1,), (2,), (3,)
_FLIP_V = np.array([[1.0, 0, 0], [0, -1, 1], [0, 0, 1]])


def read_material(glb: Glb, index: int | None, images: Images, target: Target) -> Material:
    given = {} if index is None else glb.document["materials"][index]
    extensions, pbr = given.get("extensions", {}), given.get("pbrMetallicRoughness", {})

    def fed(factor: Any, info: dict[str, Any] | None, channels: tuple[int, ...], is_srgb: bool = False) -> Input:
        texture = _texture(glb, info, is_srgb, images, target.second_uvs or info is given.get("emissiveTexture"))
        return Input(np.array(factor, dtype=np.float64), texture, channels)

    colour, picture = pbr.get("baseColorFactor", (1, 1, 1, 1)), pbr.get("baseColorTexture")
    strength = extensions.get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1)
    inputs = {
        "Metallic": fed(pbr.get("metallicFactor", 1), pbr.get("metallicRoughnessTexture"), _BLUE),
        "Roughness": fed(pbr.get("roughnessFactor", 1), pbr.get("metallicRoughnessTexture"), _GREEN),
        "Emission Color": fed(
            np.multiply(given.get("emissiveFactor", (0, 0, 0)), strength), given.get("emissiveTexture"), _RGB, True
        ),
    }
    if (old := extensions.get("KHR_materials_pbrSpecularGlossiness")) is not None:
        colour, picture = old.get("diffuseFactor", (1, 1, 1, 1)), old.get("diffuseTexture")
        inputs["Glossiness"] = fed(old.get("glossinessFactor", 1), old.get("specularGlossinessTexture"), _ALPHA)
        inputs["Metallic"] = Input(0.0)
    texture = _texture(glb, picture, True, images, target.second_uvs)
    inputs["Base Color"] = Input(np.array(colour[:3]), texture, _RGB, (("COLOR_0", _RGB),))
    if (mode := given.get("alphaMode", "OPAQUE")) != "OPAQUE":
        inputs["Alpha"] = Input(colour[3], texture, _ALPHA, (("COLOR_0", _ALPHA),))
    if index is None:  # Each engine has its own default, and none but the specification's is all metal.
        inputs |= {"Metallic": Input(0.0), "Roughness": PLAIN.inputs["Roughness"]}
    if info := given.get("normalTexture"):
        inputs["Normal"] = fed(info.get("scale", 1), info, _RGB)
    if target.sheen_and_glass and (sheen := extensions.get("KHR_materials_sheen")):
        inputs["Sheen Tint"] = fed(sheen.get("sheenColorFactor", (0, 0, 0)), sheen.get("sheenColorTexture"), _RGB, True)
        inputs["Sheen Roughness"], inputs["Sheen Weight"] = Input(sheen.get("sheenRoughnessFactor", 0)), Input(1.0)
    if target.sheen_and_glass and (glass := extensions.get("KHR_materials_transmission")):
        inputs["Transmission Weight"] = fed(glass.get("transmissionFactor", 0), glass.get("transmissionTexture"), _RED)
    if "KHR_materials_unlit" in extensions:
        inputs = {"Emission Color": inputs["Base Color"], "Alpha": inputs.get("Alpha", Input(1.0))}
    name = given.get("name") or ("no material" if index is None else f"Material_{index}")
    cutoff = given.get("alphaCutoff", 0.5) if mode == "MASK" else None
    return Material(name, inputs, given.get("doubleSided", False), cutoff)


def _texture(glb: Glb, info: dict[str, Any] | None, is_srgb: bool, images: Images, any_uvs: bool) -> Texture | None:
    if not info:
        return None
    texture = glb.document["textures"][info["index"]]
    source = texture.get("source", texture.get("extensions", {}).get("EXT_texture_webp", {}).get("source"))
    if source is None:
        return None
    view = glb.document["bufferViews"][glb.document["images"][source]["bufferView"]]
    start = view.get("byteOffset", 0)
    sampler = glb.document["samplers"][texture["sampler"]] if "sampler" in texture else {}
    moved = info.get("extensions", {}).get("KHR_texture_transform", {})
    (u, v), (wide, high), turn = moved.get("offset", (0, 0)), moved.get("scale", (1, 1)), moved.get("rotation", 0)
    cos, sin = math.cos(turn), math.sin(turn)
    transform = np.array([[cos * wide, sin * high, u], [-sin * wide, cos * high, v], [0, 0, 1]])
    return Texture(
        images.stored_as(glb.binary[start : start + view["byteLength"]]),
        is_srgb,
        f"TEXCOORD_{moved.get('texCoord', info.get('texCoord', 0)) if any_uvs else 0}",
        (_FLIP_V @ transform @ _FLIP_V)[:2],
        (_WRAPS.get(sampler.get("wrapS", 0), REPEAT), _WRAPS.get(sampler.get("wrapT", 0), REPEAT)),
    )
