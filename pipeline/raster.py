"""Drawing triangles and lines with numpy, so that a picture needs neither a graphics card nor a render."""

import struct
import zlib
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..measure.mesh_arrays import Floats, Indices
from ..measure.winding_numbers import ranges

# Pixels, as indices into the flattened square picture; their depths; and the shape that each comes from.
Fragments = Iterator[tuple[Indices, Floats, Indices]]


def triangle_fragments(triangles: Floats, size: int) -> Fragments:
    """From corners of shape (triangles, 3, 3): column, row and depth. A pixel belongs where its centre is."""
    by_height = np.take_along_axis(triangles, triangles[:, :, 1].argsort()[:, :, None], axis=1)
    top, middle, bottom = by_height.transpose(1, 2, 0)
    longest = _edge(top, bottom)
    shorter = np.concatenate([_edge(top, middle), _edge(middle, bottom)], axis=1)
    for owners, rows in ranges(_first_pixel(top[1], size), _first_pixel(bottom[1], size)):
        y = rows + 0.5
        x, depth = _at(longest.take(owners, axis=1), y)
        other_x, other_depth = _at(shorter.take(owners + len(triangles) * (y >= middle[1][owners]), axis=1), y)
        slopes = (other_depth - depth) / np.where(other_x == x, 1, other_x - x)
        starts = depth + (0.5 - x) * slopes
        left, right = np.minimum(x, other_x), np.maximum(x, other_x)
        for spans, columns in ranges(_first_pixel(left, size), _first_pixel(right, size)):
            yield rows[spans] * size + columns, starts[spans] + columns * slopes[spans], owners[spans]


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


def _first_pixel(places: Floats, size: int) -> Indices:
    """The first whose centre is at or past each place."""
    return np.ceil(places - 0.5).clip(0, size).astype(np.int64)


def _edge(start: Floats, end: Floats) -> Floats:
    """Where it starts, and how column and depth grow with each row."""
    rise = end[1] - start[1]
    return np.concatenate([start, (end - start)[::2] / np.where(rise == 0, 1, rise)])


def _at(edge: Floats, y: Floats) -> Floats:
    """The column and the depth."""
    return np.asarray(edge[:3:2] + (y - edge[1]) * edge[3:])
