"""Drawing a `Scene` as an engine does: back faces culled, alpha tested or blended, and no shadows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...measure.mesh_arrays import Floats, Indices
from ...measure.srgb import to_srgb
from ..raster import triangle_fragments
from .scene import Scene, unit
from .shading import CHANNELS, shade

SIZE = 192
# Where each view looks from. They come in opposite pairs, and no wall is seen edge on in all.
_EYES = ((0.5, -0.8, 0.35), (-0.8, -0.45, 0.4), (0.25, 0.45, 0.85))
EYES = unit(np.array([*_EYES, *np.negative(_EYES)]))
PIXELS = len(EYES) * SIZE * SIZE
_BACKGROUND = 0.18
_LAYERS = 8  # Of what is see-through, one behind another.
_SAME_DEPTH = 0.02  # In pixels.


@dataclass(frozen=True)
class Cameras:
    """For each view, the matrix from the asset's space to column, row and depth in pixels."""

    matrices: Floats

    @classmethod
    def around(cls, points: Floats) -> "Cameras":
        matrices = []
        for eye in EYES:
            right = unit(np.cross(-eye, (0, 0, 1)))
            axes = np.array([right, np.cross(-eye, right), -eye])
            seen = axes @ points.T
            low, high = seen.min(axis=1), seen.max(axis=1)
            zoom = 0.94 * SIZE / (max((high - low)[:2]) or 1.0)
            matrices.append(np.column_stack([axes * zoom, SIZE / 2 - zoom * (low + high) / 2]))
        return cls(np.array(matrices))

    def pixels(self, length: float) -> int:
        """How many a length takes in the closest view, rounded up."""
        return int(np.ceil(length * np.linalg.norm(self.matrices[:, 0, :3], axis=1).max()))


@dataclass(frozen=True)
class Picture:
    """All views, a row for each pixel. `values` are those of `shading.CHANNELS`, the colour in sRGB.

    `owners` is the primitive in front, or -1, and `depths` its depth, before alpha. `is_back` says that it shows its
    back. `culled_depths` is the depth of the nearest face that is not drawn because it faces away.
    `normals` are those of the mesh, and `mapped` those that its normal map gives.
    """

    values: Floats
    owners: Indices
    depths: Floats
    is_back: NDArray[np.bool_]
    culled_depths: Floats
    normals: Floats
    mapped: Floats


def draw(scene: Scene, cameras: Cameras, back_faces: bool = True, inner_backs: bool = True) -> Picture:
    """Without `back_faces`, no material is double-sided. Without `inner_backs`, none is behind what is see-through."""
    with np.errstate(invalid="ignore"):
        seen = scene.points @ cameras.matrices[:, :, :3].swapaxes(1, 2) + cameras.matrices[:, None, :, 3]
    pixels, depths, faces, is_back = _fragments(scene, seen)
    owners = scene.owners[faces]
    materials = [each.material for each in scene.primitives]
    culled = is_back & ~np.array([each.double_sided and back_faces for each in materials], dtype=bool)[owners]
    # Of faces that lie in one another, a front wins, and then the material that comes first by name.
    names = np.unique([each.name for each in materials], return_inverse=True)[1]
    nudged = depths + _SAME_DEPTH * (is_back + (names / (len(materials) + 1))[owners])

    flat = np.zeros((2, PIXELS, 3), dtype=np.float32)
    values, clear = np.zeros((PIXELS, len(CHANNELS)), dtype=np.float32), np.ones(PIXELS, dtype=np.float32)
    culled_depths = _least(pixels[culled], depths[culled])
    picture = Picture(
        values, np.full(PIXELS, -1), np.full(PIXELS, np.inf), np.zeros(PIXELS, dtype=bool), culled_depths, *flat
    )
    starts = np.cumsum([0, *(len(each.faces) for each in scene.primitives)])
    left = np.flatnonzero(~culled)
    for layer in range(_LAYERS):
        if not len(left):
            break
        is_first = _are_nearest(pixels[left], nudged[left])
        front, left = left[is_first], left[~is_first]
        front = front[np.argsort(owners[front], kind="stable")]
        for own in np.split(front, np.flatnonzero(np.diff(owners[front])) + 1):
            owner, at = owners[own[0]], pixels[own]
            weights = _weights(seen, at, scene.faces.take(faces[own], axis=0))
            given = faces[own] - starts[owner], weights, is_back[own], EYES.take(at // SIZE**2, axis=0)
            shaded, normals, mapped = shade(scene.primitives[owner], scene.points, *given)
            values[at] = values.take(at, axis=0) + clear[at, None] * shaded if layer else shaded
            clear[at] *= 1 - shaded[:, CHANNELS.index("alpha")]
            if not layer:
                picture.owners[at], picture.depths[at], picture.is_back[at] = owner, depths[own], is_back[own]
                picture.normals[at], picture.mapped[at] = normals, mapped
        left = left[(clear[pixels[left]] > 0.01) & (inner_backs | ~is_back[left])]
    covered = np.flatnonzero(picture.owners >= 0)
    colours = values.take(covered, axis=0)[:, :3] + _BACKGROUND * clear[covered, None]
    values[:, :3] = to_srgb(_BACKGROUND)
    values[covered, :3] = to_srgb(colours.clip(0, 1))
    return picture


def _fragments(scene: Scene, seen: Floats) -> tuple[Indices, Floats, Indices, NDArray[np.bool_]]:
    """Wherever a face covers a pixel: the pixel, the depth, the face, and whether its back."""
    found: list[tuple[Indices, Floats, Indices, NDArray[np.bool_]]]
    found = [(np.empty(0, dtype=int), np.empty(0), np.empty(0, dtype=int), np.empty(0, dtype=bool))]
    for view, points in enumerate(seen):
        # Most faces of a dense mesh lie between the centres of two pixels.
        cells = np.ceil(np.nan_to_num(points[:, :2]).clip(0, SIZE) - 0.5).astype(np.int16).take(scene.faces.T, axis=0)
        spans = (cells[0] != cells[1]) | (cells[0] != cells[2])
        large = np.flatnonzero(spans[:, 0] & spans[:, 1])
        corners = points.take(scene.faces.take(large, axis=0), axis=0)
        x, y = (corners[:, 1:, :2] - corners[:, :1, :2]).T
        # Rows run down, so what winds anticlockwise to the eye has a negative area here.
        is_back = x[0] * y[1] > x[1] * y[0]
        for pixels, depths, owners in triangle_fragments(corners, SIZE):
            found.append((pixels + view * SIZE**2, depths, large[owners], is_back[owners]))
    pixels, depths, faces, is_back = (np.concatenate(each) for each in zip(*found, strict=True))
    return pixels, depths, faces, is_back


def _least(pixels: Indices, depths: Floats) -> Floats:
    least = np.full(PIXELS, np.inf)
    np.minimum.at(least, pixels, depths)
    return least


def _are_nearest(pixels: Indices, depths: Floats) -> NDArray[np.bool_]:
    """One fragment of each pixel: of several that are as near, the first."""
    nearest = np.flatnonzero(depths == _least(pixels, depths)[pixels])[::-1]
    first = np.full(PIXELS, -1)
    first[pixels[nearest]] = nearest
    return np.asarray(first[pixels] == np.arange(len(pixels)))


def _weights(seen: Floats, pixels: Indices, faces: Indices) -> Floats:
    """Of each face's corners, at the centre of its pixel."""
    view, within = np.divmod(pixels, SIZE**2)
    corners = faces.T + view * seen.shape[1]
    y, x = (
        seen.take(3 * corners + axis) - (at + 0.5) for axis, at in zip((1, 0), np.divmod(within, SIZE), strict=True)
    )
    areas = x[[1, 2, 0]] * y[[2, 0, 1]] - x[[2, 0, 1]] * y[[1, 2, 0]]
    whole = areas.sum(axis=0)
    return np.asarray((areas / np.where(whole == 0, 1, whole)).T)
