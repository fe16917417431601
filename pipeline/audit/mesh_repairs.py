"""The edits behind the repairs. Each takes a BMesh whose indices are still those of the subject."""

from typing import Any

import bmesh
import numpy as np

from ...measure import geometry, topology
from ...measure.clusters import lowest_linked
from .find_topology import nearby_vertices, rounding
from .subject import Hit, Subject


def triangulate(mesh: Any, subject: Subject, hit: Hit) -> None:
    bmesh.ops.triangulate(mesh, faces=_picked(mesh.faces, hit.elements))


def delete_vertices(mesh: Any, subject: Subject, hit: Hit) -> None:
    bmesh.ops.delete(mesh, geom=_picked(mesh.verts, hit.elements), context="VERTS")


def delete_edges(mesh: Any, subject: Subject, hit: Hit) -> None:
    bmesh.ops.delete(mesh, geom=_picked(mesh.edges, hit.elements), context="EDGES")


def flip(mesh: Any, subject: Subject, hit: Hit) -> None:
    bmesh.ops.reverse_faces(mesh, faces=_picked(mesh.faces, hit.elements))


def mergeable(subject: Subject, hit: Hit) -> dict[int, int]:
    """Each vertex that may go, with the one that it becomes: those on a rim, on no face, or joined by an edge."""
    raw, first = subject.raw, nearby_vertices(subject)
    free = np.ones(len(first), dtype=bool)
    free[raw.corner_verts] = False
    loose = free.copy()
    free[subject.rim_vertices] = True
    free[raw.edges[first[raw.edges[:, 0]] == first[raw.edges[:, 1]]]] = True
    groups: dict[int, list[int]] = {}
    for vertex in hit.elements.tolist():
        groups.setdefault(int(first[vertex]), []).append(vertex)
    targets: dict[int, int] = {}
    for group in groups.values():
        kept = min(group, key=lambda vertex: (loose[vertex], not free[vertex]))
        targets |= {vertex: kept for vertex in group if free[vertex] and vertex != kept}
    # Where a merge would leave three faces on an edge, the vertices stay apart.
    while targets:
        lowest = np.arange(len(subject.twins))
        lowest[list(targets)] = list(targets.values())
        stays = np.flatnonzero(lowest == np.arange(len(lowest)))
        merged = topology.merge(subject.raw, lowest)[0]
        crowded = set(stays[merged.edges[topology.overshared_edges(merged)]].ravel().tolist())
        if crowded.isdisjoint(targets.values()):
            break
        targets = {gone: kept for gone, kept in targets.items() if kept not in crowded}
    return targets


def can_merge(subject: Subject, hit: Hit) -> bool:
    return bool(mergeable(subject, hit))


def merge_doubles(mesh: Any, subject: Subject, hit: Hit) -> None:
    targets = {mesh.verts[gone]: mesh.verts[kept] for gone, kept in mergeable(subject, hit).items()}
    on_faces = [vertex for vertex in targets.values() if not any(edge.is_wire for edge in vertex.link_edges)]
    bmesh.ops.weld_verts(mesh, targetmap=targets)
    _delete_remains(mesh, on_faces)


def _delete_remains(mesh: Any, vertices: list[Any]) -> None:
    """A face that collapsed leaves an edge behind."""
    left = {edge: None for vertex in vertices if vertex.is_valid for edge in vertex.link_edges if edge.is_wire}
    bmesh.ops.delete(mesh, geom=list(left), context="EDGES")


def dissolve_degenerate(mesh: Any, subject: Subject, hit: Hit) -> None:
    faces = _picked(mesh.faces, hit.elements)
    # Across a seam the neighbours are not attached, and must be, or they would not follow.
    touched = np.unique(subject.twins[[vertex.index for face in faces for vertex in face.verts]])
    split = np.flatnonzero(np.isin(subject.twins, touched) & (subject.twins != np.arange(len(subject.twins))))
    corners = _picked(mesh.verts, touched)
    bmesh.ops.weld_verts(mesh, targetmap={mesh.verts[each]: mesh.verts[subject.twins[each]] for each in split})
    edges = {edge: None for vertex in corners if vertex.is_valid for edge in vertex.link_edges}
    bmesh.ops.dissolve_degenerate(mesh, dist=4 * rounding(subject), edges=list(edges))
    _delete_remains(mesh, corners)
    # A flat triangle hands its middle corner to its neighbour.
    if subject.raw.triangle_count == len(subject.raw.face_starts):
        bmesh.ops.triangulate(mesh, faces=[face for face in mesh.faces if len(face.verts) > 3])


def unify_winding(mesh: Any, subject: Subject, hit: Hit) -> None:
    """Blender's own Recalculate stops at seams. A closed patch turns outward; an open one follows most of its area."""
    welded, count = subject.welded, len(subject.raw_faces)
    edges, corners = topology.edge_corners(welded)
    one, other = welded.corner_faces[corners].T.astype(np.int64)
    differ = np.isin(edges, topology.mixed_winding_edges(welded))
    # Item 2f is face f as it is, and 2f + 1 is that face flipped. Linked items agree.
    linked = lowest_linked(
        2 * count, np.append(2 * one, 2 * one + 1), np.append(2 * other + differ, 2 * other + ~differ)
    )
    patches, flipped = linked[::2] // 2, linked[::2] > linked[1::2]
    vectors, signs = np.nan_to_num(geometry.area_vectors(welded)), np.where(flipped, -1, 1)
    heights = (np.nan_to_num(geometry.face_centres(welded) - subject.box.mean(axis=0)) * vectors).sum(axis=1)
    is_open = np.zeros(count, dtype=bool)
    is_open[patches[welded.corner_faces[welded.faces_per_edge[welded.corner_edges] != 2]]] = True
    votes = np.where(is_open[patches], np.linalg.norm(vectors, axis=1), heights) * signs
    mixed = np.bincount(patches, flipped, count) > 0
    flipped ^= (mixed & (np.bincount(patches, votes, count) < 0))[patches]
    bmesh.ops.reverse_faces(mesh, faces=_picked(mesh.faces, subject.raw_faces[flipped]))


def has_weights(subject: Subject, hit: Hit) -> bool:
    return bool((subject.weights.sums()[hit.elements] > 0).any())


def settle_weights(mesh: Any, subject: Subject, hit: Hit) -> None:
    """Groups that no bone moves, such as masks, are let be."""
    bones = {subject.obj.vertex_groups[name].index for name in subject.weights.names}
    layer = mesh.verts.layers.deform.verify()
    for vertex in _picked(mesh.verts, hit.elements):
        weights = vertex[layer]
        ranked = sorted((pair for pair in weights.items() if pair[0] in bones), key=lambda pair: -pair[1])
        kept = ranked[: subject.limits.max_weights]
        if total := sum(weight for _, weight in kept):
            for group, _ in ranked[len(kept) :]:
                del weights[group]
            for group, weight in kept:
                weights[group] = weight / total


def _picked(elements: Any, indices: Any) -> list[Any]:
    return [elements[index] for index in indices.tolist()]
