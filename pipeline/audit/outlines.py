"""The toon outlines of an asset: shells that face inward on purpose, close around another surface."""

import numpy as np
from numpy.typing import NDArray

from ...measure.mesh_arrays import Floats
from ...measure.outlines import outline_shells
from .asset import Asset
from .subject import Subject, moved


def outlines_of(asset: Asset, subject: Subject, among: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which of these inward shells are. What they surround may be in any mesh of the same level of detail."""
    found = np.zeros_like(among)
    if among.any() and subject.role.kind == "render":
        shown = (each for each in asset.subjects if each.role.kind == "render" and len(each.shells))
        level = (each for each in shown if each.role.lod in (subject.role.lod or 0, None))
        others = np.concatenate([_triangles(each, ~each.inward_shells) for each in level])
        shells = subject.shells[subject.welded.fan_faces]
        found[outline_shells(_triangles(subject, among), shells[among[shells]], others)] = True
    return found


def _triangles(subject: Subject, chosen: NDArray[np.bool_]) -> Floats:
    """Of the first copy, wound as they are drawn."""
    mesh, matrix = subject.welded, subject.matrices[0]
    faces = mesh.fan_triangles[chosen[subject.shells[mesh.fan_faces]]]
    return moved(mesh.positions, matrix)[faces[:, :: -1 if np.linalg.det(matrix) < 0 else 1]]
