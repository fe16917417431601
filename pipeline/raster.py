"""Drawing triangles and lines with numpy, so that a picture needs neither a graphics card nor a render."""

import struct
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..measure.mesh_arrays import Floats, Indices
from ..measure.winding_numbers import ranges

# Pixels, as indices into the flattened square picture; their depths; and the shape that each comes from.
Fragments = Iterator[tuple[Indices, Floats, Indices]]


def triangle_fragments(triangles: Floats, size: int) -> Fragments:
    """From corners of shape (triangles, 3, 3): column, row and depth. A pixel belongs where its centre is."""
    rows_from, rows_to = _pixel_range(triangles[:, :, 1].T, size)
    for owners, rows in ranges(rows_from, rows_to):
        corners, y = triangles[owners], rows + 0.5
        top, middle, bottom = np.take_along_axis(corners, corners[:, :, 1].argsort()[:, :, None], 1).transpose(1, 0, 2)
        upper = (y < middle[:, 1])[:, None]
        one, other = _at(top, bottom, y), _at(np.where(upper, top, middle), np.where(upper, middle, bottom), y)
        slopes = (other[:, 2] - one[:, 2]) / np.where(other[:, 0] == one[:, 0], 1, other[:, 0] - one[:, 0])
        for spans, columns in ranges(*_pixel_range(np.array([one[:, 0], other[:, 0]]), size)):
            depths = one[spans, 2] + (columns + 0.5 - one[spans, 0]) * slopes[spans]
            yield rows[spans] * size + columns, depths, owners[spans]


def line_fragments(lines: Floats, size: int) -> Fragments:
    """From ends of shape (lines, 2, 3). A line of no length is a dot."""
    steps = np.abs(lines[:, 1, :2] - lines[:, 0, :2]).max(axis=1).astype(np.int64) + 1
    for owners, along in ranges(np.zeros_like(steps), steps + 1):
        points = lines[owners, 0] + (lines[owners, 1] - lines[owners, 0]) * (along / steps[owners])[:, None]
        columns, rows = points[:, :2].astype(np.int64).clip(0, size - 1).T
        yield rows * size + columns, points[:, 2], owners


def thickened(mask: NDArray[np.bool_], radius: int) -> NDArray[np.bool_]:
    for step in range(radius):
        padded = np.pad(mask, 1)
        mask = mask | padded[2:, 1:-1] | padded[:-2, 1:-1] | padded[1:-1, 2:] | padded[1:-1, :-2]
        if step % 2:
            mask |= padded[2:, 2:] | padded[2:, :-2] | padded[:-2, 2:] | padded[:-2, :-2]
    return mask


def png(pixels: NDArray[np.uint8]) -> bytes:
    """From RGB of shape (height, width, 3), top row first."""
    height, width = pixels.shape[:2]
    rows = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows.tobytes()), b"IEND")
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def _pixel_range(places: Floats, size: int) -> tuple[Any, Any]:
    first, last = np.ceil([np.minimum.reduce(places) - 0.5, np.maximum.reduce(places) - 0.5]).clip(0, size)
    return first.astype(np.int64), last.astype(np.int64)


def _at(start: Floats, end: Floats, y: Floats) -> Floats:
    rise = end[:, 1] - start[:, 1]
    point: Floats = start + (end - start) * ((y - start[:, 1]) / np.where(rise == 0, 1, rise))[:, None]
    return point
