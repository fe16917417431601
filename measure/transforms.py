"""Many 4 x 4 matrices at once, to and from a translation, a rotation and a scale. A quaternion is x, y, z, w."""

import numpy as np

from .mesh_arrays import Floats

_FLAT = 1e-12  # A scale below it leaves no direction to read.


def composed(translations: Floats, rotations: Floats, scales: Floats) -> Floats:
    x, y, z, w = np.moveaxis(rotations, -1, 0)
    turns = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    matrices = np.zeros((*x.shape, 4, 4))
    matrices[..., :3, :3] = np.moveaxis(np.array(turns), (0, 1), (-2, -1)) * scales[..., None, :]
    matrices[..., :3, 3], matrices[..., 3, 3] = translations, 1
    return matrices


def safe_inverse(matrices: Floats) -> Floats:
    """Not a number where there is none."""
    flat = ~(np.abs(np.linalg.det(matrices)) > _FLAT**3)[..., None, None]
    return np.where(flat, np.nan, np.linalg.inv(np.where(flat, np.eye(4), matrices)))


def decomposed(matrices: Floats) -> tuple[Floats, Floats, Floats]:
    """Of shape (nodes, moments, 4, 4). Each rotation has the sign that lies nearer to the one before.

    What cannot be told at a moment, such as the rotation of what is scaled to nothing, is as at another.
    """
    axes = matrices[..., :3, :3].swapaxes(-1, -2)
    scales = np.linalg.norm(axes, axis=-1)
    axes = axes / np.where(scales > _FLAT, scales, np.nan)[..., None]
    across = np.cross(axes[..., (1, 2, 0), :], axes[..., (2, 0, 1), :])
    signs = np.where((axes[..., 0, :] * across[..., 0, :]).sum(axis=-1, keepdims=True) < 0, -1, 1)
    rotations = _quaternions(np.where(np.isnan(axes), across, axes * signs[..., None]))
    rotations = _filled(rotations, (0, 0, 0, 1))
    turned = np.cumsum((rotations[:, 1:] * rotations[:, :-1]).sum(axis=-1) < 0, axis=1) % 2 == 1
    rotations[:, 1:][turned] *= -1
    return _filled(matrices[..., :3, 3], (0, 0, 0)), rotations, _filled(scales * signs, (1, 1, 1))


def _quaternions(axes: Floats) -> Floats:
    """Each row of the table is the quaternion times one of its components. The largest is the most exact."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(axes, (-2, -1), (0, 1))
    table = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, yz - zy],
            [xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz],
            [xz + zx, yz + zy, 1 - xx - yy + zz, xy - yx],
            [yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz],
        ]
    )
    best = np.take_along_axis(table, table[range(4), range(4)].argmax(axis=0)[None, None], axis=0)[0]
    return np.moveaxis(best / np.linalg.norm(best, axis=0), 0, -1)


def _filled(values: Floats, otherwise: tuple[int, ...]) -> Floats:
    """A moment that is not finite takes the last that is, or else the first."""
    if (known := np.asarray(np.isfinite(values).all(axis=-1), dtype=bool)).all():
        return values
    sources = np.maximum.accumulate(np.where(known, np.arange(known.shape[1]), known.argmax(axis=1)[:, None]), axis=1)
    return np.where(
        np.any(known, axis=1, keepdims=True)[..., None],
        np.take_along_axis(values, sources[..., None], axis=1),
        otherwise,
    )
