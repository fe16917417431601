"""The model from two opposite sides, with its defects marked. A mark behind the surface shows through, paler."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...measure.corners import triangle_crosses
from ...measure.mesh_arrays import Floats, Indices
from .. import raster
from .asset import Asset
from .auditing import Located
from .checks import mark_colours
from .subject import EDGE, FACE, Subject, bounds, moved

SIZE = 480
_FINE = 2 * SIZE  # Drawn at twice the size, to smooth the edges.
_BACKGROUND, _CLAY = np.array([246, 247, 249]), np.array([214, 217, 222])
_LIGHT = np.array([-0.35, -0.55, -0.76])
# Where each view looks from: the front, right and above; then the back, left and below.
_EYES = ((0.55, -0.72, 0.42), (-0.55, 0.72, -0.42))


@dataclass(frozen=True)
class _Mark:
    """In the world. `triangles` are filled and `lines` stroked."""

    colour: Any
    triangles: Floats
    lines: Floats
    radius: int


def draw(asset: Asset, found: list[Located]) -> bytes:
    """A PNG of two squares side by side."""
    subjects = dict.fromkeys(subject for subject, _ in asset.placed[0])
    surface = np.concatenate([_in_world(subject, _triangles(subject)) for subject in subjects])
    colours = mark_colours(each.finding.check for each in found if each.hit.domain)
    marks = [
        _mark(each, colours[each.finding.check]) for each in found if each.finding.check in colours and each.hit.domain
    ]
    marks.sort(key=lambda mark: mark.radius)  # Faces under edges under vertices.
    views = [_view(surface, marks, np.array(eye)) for eye in _EYES]
    return raster.png(np.hstack(views).round().astype(np.uint8))


def _triangles(subject: Subject) -> Indices:
    if subject.raw.triangle_count == len(subject.raw.face_starts):
        return subject.raw.fan_triangles
    corners = np.empty(3 * subject.raw.triangle_count, dtype=np.int32)
    subject.mesh.loop_triangles.foreach_get("vertices", corners)
    return corners.reshape(-1, 3)


def _in_world(subject: Subject, shapes: Indices) -> Floats:
    points = subject.raw.positions[shapes]
    points = points[np.isfinite(points).all(axis=(1, 2))]
    return np.concatenate([moved(points, matrix).astype(np.float32) for matrix in subject.matrices])


def _mark(found: Located, colour: str) -> _Mark:
    subject, hit = found.subject, found.hit
    assert subject is not None
    raw = subject.raw
    triangles: Indices = np.empty((0, 3), dtype=np.int32)
    if hit.domain == FACE:
        triangles = _triangles(subject)[np.isin(raw.fan_faces, hit.elements)]
        # The outline of each patch, which is all that shows of a face with no area.
        uses = np.bincount(raw.corner_edges[np.isin(raw.corner_faces, hit.elements)], minlength=len(raw.edges))
        lines, radius = raw.edges[uses == 1], 4 if found.finding.check == "zero-area-faces" else 1
    elif hit.domain == EDGE:
        lines, radius = raw.edges[hit.elements], 2
    else:
        vertices = hit.elements
        if found.finding.check == "non-finite-vertices":  # They have no place, but their neighbours do.
            vertices = raw.edges[np.isin(raw.edges, vertices).any(axis=1)].ravel()
        lines, radius = np.column_stack([vertices, vertices]), 8 if len(vertices) < 200 else 4
    return _Mark(
        np.array(list(bytes.fromhex(colour))), _in_world(subject, triangles), _in_world(subject, lines), radius
    )


def _view(surface: Floats, marks: list[_Mark], eye: Floats) -> Floats:
    away = -eye / np.linalg.norm(eye)
    right = np.cross(away, (0, 0, 1)) / np.hypot(*away[:2])
    axes = np.array([right, np.cross(away, right), away]).T
    low, high = bounds(np.concatenate([each.reshape(-1, 3) for each in (surface, *(m.lines for m in marks))]) @ axes)
    zoom = 0.92 * _FINE / (max((high - low)[:2]) or 1)

    def on_screen(points: Floats) -> Floats:
        placed: Floats = (points @ axes - (low + high) / 2) * zoom + _FINE / 2
        return placed

    pixels, depths = _clay(on_screen(surface))
    # A mark lies in the surface, whose depth changes quickly where it slopes away.
    reach = depths + 6
    for colour, radius in dict.fromkeys((tuple(mark.colour), mark.radius) for mark in marks):
        alike = [mark for mark in marks if (tuple(mark.colour), mark.radius) == (colour, radius)]
        filled = raster.triangle_fragments(on_screen(np.concatenate([mark.triangles for mark in alike])), _FINE)
        stroked = raster.line_fragments(on_screen(np.concatenate([mark.lines for mark in alike])), _FINE)
        for fragments, width, strength in ((filled, 0, 0.7), (stroked, radius, 1.0)):
            seen, anywhere = np.zeros((2, _FINE * _FINE), dtype=bool)
            for places, at, _ in fragments:
                anywhere[places] = seen[places[at <= reach[places]]] = True
            seen, anywhere = (raster.thickened(mask.reshape(_FINE, _FINE), width) for mask in (seen, anywhere))
            cover = np.where(seen[anywhere], strength, 0.35 * strength)[:, None]
            pixels[anywhere] += (colour - pixels[anywhere]) * cover
    small: Floats = (pixels[::2, ::2] + pixels[::2, 1::2] + pixels[1::2, ::2] + pixels[1::2, 1::2]) / 4
    return small


def _clay(triangles: Floats) -> tuple[Floats, Floats]:
    """The shaded pixels, and the depth at each."""
    normals = triangle_crosses(triangles)
    facing = normals @ _LIGHT * -np.sign(normals[:, 2]) / np.maximum(np.linalg.norm(normals, axis=1), 1e-30)
    tones = 0.58 + 0.42 * facing.clip(0, 1)
    # The tone rides in the fraction of the rounded depth, so that one minimum settles both.
    nearest = np.full(_FINE * _FINE, np.inf)
    for places, depths, owners in raster.triangle_fragments(triangles, _FINE):
        np.minimum.at(nearest, places, np.floor(depths * 64) + tones[owners] * 0.5)
    covered = np.isfinite(nearest)
    pixels = np.tile(_BACKGROUND.astype(np.float32), (_FINE * _FINE, 1))
    pixels[covered] = (nearest[covered] % 1 * 2)[:, None] * _CLAY
    return pixels.reshape(_FINE, _FINE, 3), nearest / 64
