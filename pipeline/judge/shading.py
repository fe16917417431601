"""What a point of a surface looks like, under a sky and a lamp that turn with the camera."""

import numpy as np
from numpy.typing import NDArray

from ...measure.mesh_arrays import Floats, Indices
from .scene import Input, Primitive, Texture, unit

CHANNELS = ("red", "green", "blue", "alpha", "metallic", "roughness")
_BESIDE = np.eye(3) + np.cross(np.eye(3), (0, 0, 0.6))  # From the eye to its lamp.
_ABSENT = {"Roughness": 1.0, "Alpha": 1.0}


def sheen_albedo(roughness: Floats | float) -> Floats | float:
    """About how much of the light a sheen returns, over all the angles that it is seen from."""
    return 0.05 + 0.25 * roughness


def glass_clarity(colour: Floats, metallic: Floats) -> Floats:
    """Of what lies behind glass, the share that a blended material lets through and still shows its tint.

    Glass filters by its colour, so a dark lens hides what clear glass shows.
    """
    return np.asarray(0.7 * np.sqrt(colour.clip(0, 1).max(axis=-1, keepdims=True)) * (1 - metallic))


def shade(
    primitive: Primitive, points: Floats, faces: Indices, weights: Floats, is_back: NDArray[np.bool_], eyes: Floats
) -> tuple[Floats, Floats, Floats]:
    """The `CHANNELS`, times alpha; the mesh's normals; and those that the normal map gives."""
    material, count = primitive.material, len(faces)
    sampled: dict[Texture, Floats] = {}

    def between(values: Floats) -> Floats:
        return np.asarray(np.einsum("ij,ijk->ik", weights, values.take(faces, axis=0)))

    def texels(texture: Texture) -> Floats:
        if texture not in sampled:
            uvs = primitive.uvs.get(texture.uv_map)
            sampled[texture] = texture.at(np.zeros((count, 2)) if uvs is None else between(uvs))
        return sampled[texture]

    def value(name: str) -> Floats:
        """A row for each point, or one for all."""
        given = material.inputs.get(name) or Input(_ABSENT.get(name, 0.0))
        found = np.ones((1, 1)) * given.factor
        if given.texture:
            found = found * texels(given.texture)[:, given.channels]
        for layer, channels in given.paint:
            if layer in primitive.colours:
                found = found * between(primitive.colours[layer])[:, channels]
        return _finite(found)

    mapped = normals = unit(_finite(between(primitive.normals)))
    if (bumps := material.inputs.get("Normal")) and bumps.texture and bumps.texture.uv_map in primitive.uvs:
        tilts = (2 * texels(bumps.texture)[:, :3] - 1) * np.array([bumps.factor, bumps.factor, 1])
        mapped = _tilted(normals, points[primitive.faces[faces]], primitive.uvs[bumps.texture.uv_map][faces], tilts)

    colour, metallic, alpha = value("Base Color"), value("Metallic").clip(0, 1), value("Alpha").clip(0, 1)
    roughness = (1 - value("Glossiness") if "Glossiness" in material.inputs else value("Roughness")).clip(0, 1)
    if material.cutoff is not None:
        alpha = (alpha >= material.cutoff).astype(np.float64)
    if (glass := value("Transmission Weight").clip(0, 1)).any():
        alpha = alpha * (1 - glass * glass_clarity(_mean_colour(material.inputs["Base Color"]), metallic))
    colour = colour + value("Sheen Tint") * value("Sheen Weight") * sheen_albedo(value("Sheen Roughness"))
    lamp = unit(eyes @ _BESIDE + (0, 0, 0.5))
    light = 0.4 + 0.6 * (np.einsum("ij,ij->i", mapped, lamp) * np.where(is_back, -1, 1)).clip(0)
    shown = np.ones((len(CHANNELS), count), dtype=np.float32)
    shown[:3] = (colour.clip(0, 1).T * light + 0.02 + value("Emission Color").T).clip(0, 1)
    shown[4:5], shown[5:] = metallic.T, roughness.T
    shown *= alpha.T
    return shown.T, normals, mapped


def _finite(values: Floats) -> Floats:
    return values if np.isfinite(values).all() else np.nan_to_num(values)


def _mean_colour(given: Input) -> Floats:
    grid = (np.indices((32, 32)).reshape(2, -1).T + 0.5) / 32
    return np.asarray(given.factor * (given.texture.at(grid)[:, :3].mean(axis=0) if given.texture else np.ones(3)))


def _tilted(normals: Floats, corners: Floats, uvs: Floats, tilts: Floats) -> Floats:
    """Red leans the way that U grows, and green the way that V does."""
    edges, steps = corners[:, 1:] - corners[:, :1], np.nan_to_num(uvs[:, 1:] - uvs[:, :1])
    sign = np.sign(steps[:, 0, 0] * steps[:, 1, 1] - steps[:, 1, 0] * steps[:, 0, 1])[:, None]
    along_u = sign * (edges[:, 0] * steps[:, 1, 1:] - edges[:, 1] * steps[:, 0, 1:])
    along_v = sign * (edges[:, 1] * steps[:, 0, :1] - edges[:, 0] * steps[:, 1, :1])
    tangent = unit(along_u - normals * np.einsum("ij,ij->i", along_u, normals)[:, None])
    across = np.cross(normals, tangent)
    across *= np.sign(np.einsum("ij,ij->i", across, along_v))[:, None]
    return unit(tangent * tilts[:, :1] + across * tilts[:, 1:2] + normals * tilts[:, 2:])
