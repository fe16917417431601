"""The finders that look at a mesh's shape alone."""

import bmesh
import numpy as np

from ...measure import geometry, topology
from ...measure.clusters import lowest_nearby
from ...measure.mesh_arrays import Indices, MeshArrays
from .subject import EDGE, FACE, NOTHING, VERT, Hit, Subject

_FLOAT32_STEP = 2.0**-23


def non_finite_vertices(subject: Subject) -> Hit:
    return Hit.of(VERT, topology.non_finite_vertices(subject.raw))


def ngons(subject: Subject) -> Hit:
    return Hit.of(FACE, topology.ngons(subject.raw))


def loose_vertices(subject: Subject) -> Hit:
    return Hit.of(VERT, topology.loose_vertices(subject.raw))


def loose_edges(subject: Subject) -> Hit:
    return Hit.of(EDGE, topology.loose_edges(subject.raw))


def nearby_vertices(subject: Subject) -> Indices:
    """For each vertex, the first within the merge distance."""
    diagonal = float(np.linalg.norm(subject.box[1] - subject.box[0]))
    return lowest_nearby(subject.raw.positions, subject.limits.merge_distance * diagonal)


def doubled_vertices(subject: Subject) -> Hit:
    first = nearby_vertices(subject)
    own = np.arange(len(first))
    extra = (first != own) & (subject.twins == own) if subject.split_seams else first != own
    return Hit(int(extra.sum()), VERT, np.flatnonzero(np.isin(first, first[extra])))


def open_edges(subject: Subject) -> Hit:
    return subject.edge_hit(topology.open_edges(subject.welded))


def overshared_edges(subject: Subject) -> Hit:
    return subject.edge_hit(topology.overshared_edges(subject.welded))


def mixed_winding(subject: Subject) -> Hit:
    return subject.edge_hit(topology.mixed_winding_edges(subject.welded))


def rounding(subject: Subject) -> float:
    """How far storing a vertex may have moved it."""
    return float(np.abs(subject.box).max()) * _FLOAT32_STEP


def zero_area_faces(subject: Subject) -> Hit:
    """Faces no wider than the rounding of their own coordinates, so that the model's units do not matter."""
    mesh = subject.raw
    areas = geometry.face_areas(mesh)
    faces = np.flatnonzero(areas <= rounding(subject) * np.linalg.norm(subject.box[1] - subject.box[0]))
    if len(faces):
        sizes = mesh.face_sizes[faces]
        starts = np.cumsum(sizes) - sizes
        points = mesh.positions[
            mesh.corner_verts[np.repeat(mesh.face_starts[faces] - starts, sizes) + np.arange(sizes.sum())]
        ]
        low, high = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
        steps = np.maximum(np.abs(low), np.abs(high)).max(axis=1).astype(np.float64) * _FLOAT32_STEP
        faces = faces[2 * areas[faces] <= steps * np.linalg.norm(high - low, axis=1)]
    return Hit.of(FACE, faces)


def duplicate_faces(subject: Subject) -> Hit:
    return Hit.of(FACE, subject.raw_faces[topology.duplicate_faces(subject.welded)])


def inward_winding(subject: Subject) -> Hit:
    """A shell with small holes is a mild case, since it may be a room. One that is buried is a cavity."""
    mesh, shells = subject.welded, subject.shells
    if not len(shells) or not subject.inward_shells.any():
        return NOTHING
    inward, areas = subject.inward_shells.copy(), np.bincount(shells, geometry.face_areas(mesh))
    edge_shells = np.zeros(len(mesh.edges), dtype=np.int64)
    edge_shells[mesh.corner_edges] = shells[mesh.corner_faces]
    rims = topology.open_edges(mesh)
    inward &= np.bincount(edge_shells[rims], geometry.edge_lengths(mesh)[rims], len(areas)) ** 2 < areas
    inward[edge_shells[topology.mixed_winding_edges(mesh)]] = False
    inward &= ~subject.buried_shells
    return subject.shell_hit(inward, mild=not (inward & subject.closed_shells).any())


def collider_triangles(subject: Subject) -> Hit:
    count, most = subject.raw.triangle_count, subject.limits.max_collider_triangles
    return Hit(count, detail=f"the limit is {most:,}") if subject.role.convex and count > most else NOTHING


def collider_shape(subject: Subject) -> Hit:
    mesh = subject.welded
    if not subject.role.convex or not np.isfinite(mesh.positions).all():
        return NOTHING
    if not len(mesh.face_starts) or len(topology.open_edges(mesh)):
        return Hit(1, EDGE, open_edges(subject).elements, "it is not closed")
    # By volume, since rounding gives the slivers of a true hull any angle.
    if geometry.is_convex(mesh) or abs(geometry.signed_volume(mesh)) >= 0.99 * _hull_volume(mesh):
        return NOTHING
    return Hit(1, EDGE, subject.edge_hit(geometry.concave_edges(mesh)).elements, "it is not convex")


def _hull_volume(mesh: MeshArrays) -> float:
    hull = bmesh.new()
    try:
        bmesh.ops.convex_hull(hull, input=[hull.verts.new(point) for point in mesh.positions.tolist()])
        return float(hull.calc_volume())
    finally:
        hull.free()
