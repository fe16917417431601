"""Of what a finder gave, the part that was hardly meant. Game models have open sheets and shared texels on purpose."""

from typing import Any

import numpy as np

from ...measure import geometry, topology
from ...measure.clusters import lowest_linked
from ...measure.mesh_arrays import Floats
from ...measure.skinning import armatures_of
from ..loading import nodes_of
from .asset import Asset
from .outlines import outlines_of
from .subject import FACE, NOTHING, Hit, Subject, is_lightmap, moved

_SHEET = 0.4  # A shell whose openings have this share of its area encloses nothing. A dome's is a half.
_NEAR = 1e-3  # Of the asset's diagonal.
_SPREAD = np.array([(0, 0, 0), *np.eye(3), *-np.eye(3)]) * 0.6


def read_by_a_texture(asset: Asset, subject: Subject, hit: Hit) -> Hit:
    return NOTHING if hit.mild else hit


def under_a_normal_map(asset: Asset, subject: Subject, hit: Hit) -> Hit:
    """Any other texture may be a palette, but a face of no UV area has no tangent."""
    bumpy = [index for index, material in enumerate(subject.materials) if _nodes(material, "NORMAL_MAP")]
    return Hit.of(FACE, hit.elements[np.isin(subject.face_slots[hit.elements], bumpy)])


def in_a_lightmap(asset: Asset, subject: Subject, hit: Hit) -> Hit:
    """A second UV map with another name is none if a material reads it, or if the mesh is skinned."""
    names = subject.mesh.uv_layers.keys()
    read = {node.uv_map for material in subject.used_materials for node in _nodes(material, "UVMAP")}
    return hit if any(map(is_lightmap, names)) or not (names[1] in read or armatures_of(subject.obj)) else NOTHING


def not_an_outline(asset: Asset, subject: Subject, hit: Hit) -> Hit:
    wrong = np.zeros_like(subject.inward_shells)
    wrong[subject.shells[np.isin(subject.raw_faces, hit.elements)]] = True
    wrong &= ~outlines_of(asset, subject, wrong)
    return subject.shell_hit(wrong, mild=not (wrong & subject.closed_shells).any())


def holes_in_sight(asset: Asset, subject: Subject, hit: Hit) -> Hit:
    """The rims of holes in a solid, unless they stand on the ground or something else covers them."""
    mesh = subject.welded
    if subject not in asset.drawn or not np.isfinite(mesh.positions).all():
        return hit
    corners = np.flatnonzero(np.isin(mesh.corner_edges, topology.open_edges(mesh)))
    starts, ends = mesh.corner_verts[corners], mesh.corner_verts[mesh.next_corners[corners]]
    linked = lowest_linked(len(mesh.positions), starts, ends)[starts]
    _, first, rims = np.unique(linked, return_index=True, return_inverse=True)
    placed = mesh.transformed(subject.matrices[0])
    points = moved(mesh.positions, subject.matrices[0])
    centres = _sums(rims, points[starts]) / np.bincount(rims)[:, None]
    # A rim runs the other way round from the face that would close it.
    openings = _sums(rims, np.cross(points[ends] - centres[rims], points[starts] - centres[rims])) / 2
    openings *= np.sign(np.linalg.det(subject.matrices[0]))
    sizes, shells = np.linalg.norm(openings, axis=1), subject.shells[mesh.corner_faces[corners[first]]]
    areas = np.bincount(subject.shells, geometry.face_areas(placed))
    in_solid = (np.bincount(shells, sizes, len(areas)) < _SHEET * areas)[shells] & (sizes > 1e-9 * areas[shells])
    seen = [
        each for each in np.flatnonzero(in_solid) if _is_in_sight(asset, centres[each], openings[each] / sizes[each])
    ]
    return subject.edge_hit(np.unique(mesh.corner_edges[corners[np.isin(rims, seen)]]))


def _is_in_sight(asset: Asset, centre: Floats, outward: Floats) -> bool:
    near = _NEAR * np.linalg.norm(asset.box[1] - asset.box[0])
    if outward[2] < -0.9 and centre[2] <= asset.box[0, 2] + 10 * near:
        return False
    return any(not asset.surface.is_hit(centre - near * outward, outward + each) for each in _SPREAD)


def _sums(groups: Any, vectors: Floats) -> Floats:
    return np.column_stack([np.bincount(groups, column) for column in vectors.T])


def _nodes(material: Any, kind: str) -> list[Any]:
    nodes = nodes_of(material and material.node_tree)
    return [node for node in nodes if node.type == kind and node.outputs[0].is_linked]
