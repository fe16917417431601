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
    pixels, depths, faces, is_back, weights = _fragments(scene, cameras)
    owners = scene.owners[faces]
    materials = [each.material for each in scene.primitives]
    culled = is_back & ~np.array([each.double_sided and back_faces for each in materials], dtype=bool)[owners]
    culled_depths = np.full(PIXELS, np.inf)
    np.minimum.at(culled_depths, pixels[culled], depths[culled])
    # Of faces that lie in one another, a front wins, and then the material that comes first by name.
    names = np.unique([each.name for each in materials], return_inverse=True)[1]
    order = np.flatnonzero(~culled)
    nudged = depths[order] + _SAME_DEPTH * (is_back[order] + names[owners[order]] / (len(materials) + 1))
    order = order[np.lexsort((nudged, pixels[order]))]

    flat = np.zeros((2, PIXELS, 3), dtype=np.float32)
    values, clear = np.zeros((PIXELS, len(CHANNELS)), dtype=np.float32), np.ones(PIXELS, dtype=np.float32)
    picture = Picture(
        values, np.full(PIXELS, -1), np.full(PIXELS, np.inf), np.zeros(PIXELS, dtype=bool), culled_depths, *flat
    )
    starts = np.cumsum([0, *(len(each.faces) for each in scene.primitives)])
    for layer in range(_LAYERS):
        is_first = np.diff(pixels[order], prepend=-1) != 0
        front, order = order[is_first], order[~is_first]
        front = front[np.argsort(owners[front], kind="stable")]
        for own in np.split(front, np.flatnonzero(np.diff(owners[front])) + 1) if len(front) else ():
            owner, at = owners[own[0]], pixels[own]
            given = faces[own] - starts[owner], weights[own], is_back[own], EYES[at // SIZE**2]
            shaded, normals, mapped = shade(scene.primitives[owner], scene.points, *given)
            values[at] += clear[at, None] * shaded
            clear[at] *= 1 - shaded[:, CHANNELS.index("alpha")]
            if not layer:
                picture.owners[at], picture.depths[at], picture.is_back[at] = owner, depths[own], is_back[own]
                picture.normals[at], picture.mapped[at] = normals, mapped
        order = order[(clear[pixels[order]] > 0.01) & (inner_backs | ~is_back[order])]
    values[:, :3] = to_srgb((values[:, :3] + _BACKGROUND * clear[:, None]).clip(0, 1))
    return picture


def _fragments(scene: Scene, cameras: Cameras) -> tuple[Indices, Floats, Indices, NDArray[np.bool_], Floats]:
    """Wherever a face covers a pixel: the pixel, the depth, the face, whether its back, and its corners' weights."""
    found: list[tuple[Indices, Floats, Indices, NDArray[np.bool_], Floats]]
    found = [(np.empty(0, dtype=int), np.empty(0), np.empty(0, dtype=int), np.empty(0, dtype=bool), np.empty((0, 3)))]
    for view, matrix in enumerate(cameras.matrices):
        with np.errstate(invalid="ignore"):
            points = scene.points @ matrix[:, :3].T + matrix[:, 3]
        # Most faces of a dense mesh lie between the centres of two pixels.
        cells = np.ceil(np.nan_to_num(points[:, :2]).clip(0, SIZE) - 0.5).astype(np.int16)[scene.faces.T]
        spans = (cells[0] != cells[1]) | (cells[0] != cells[2])
        large = np.flatnonzero(spans[:, 0] & spans[:, 1])
        corners = points[scene.faces[large]]
        for pixels, depths, owners in triangle_fragments(corners, SIZE):
            x, y = corners[owners, :, 0] - (pixels % SIZE + 0.5)[:, None], corners[owners, :, 1]
            y = y - (pixels // SIZE + 0.5)[:, None]
            areas = x[:, (1, 2, 0)] * y[:, (2, 0, 1)] - x[:, (2, 0, 1)] * y[:, (1, 2, 0)]
            whole = areas.sum(axis=1)
            weights = areas / np.where(whole == 0, 1, whole)[:, None]
            # Rows run down, so what winds anticlockwise to the eye has a negative area here.
            found.append((pixels + view * SIZE**2, depths, large[owners], whole > 0, weights))
    pixels, depths, faces, is_back, weights = (np.concatenate(each) for each in zip(*found, strict=True))
    return pixels, depths, faces, is_back, weights
