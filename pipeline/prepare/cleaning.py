"""Welding and mending a part, and keeping its skin within what an engine can play."""

from itertools import compress

import bmesh
import bpy
import numpy as np
from numpy.typing import NDArray

from ...idioms.bmesh_edit import edited
from ...idioms.clean_mesh import clean_mesh
from ...idioms.limit_weights import limit_influences, normalise_weights
from ...measure import geometry, topology
from ...measure.clusters import lowest_nearby
from ...measure.corners import diagonal_of
from ...measure.mesh_arrays import Floats, Indices, MeshArrays
from ...measure.skinning import SkinWeights
from .. import attributes
from .report import PrepareReport

WELD_WITHIN = 1e-6  # Of the part's diagonal.
MAX_INFLUENCES = 4
_SAME_WAY = 0.99  # The cosine between two normals.
_INWARD = f"{attributes.PREFIX}inward"


def clean(obj: bpy.types.Object, report: PrepareReport) -> None:
    mesh = obj.data
    arrays = MeshArrays.of(mesh)
    finite = np.asarray(np.isfinite(arrays.positions).all(axis=1))
    if not finite.all():
        lost = len(np.unique(arrays.corner_faces[~finite[arrays.corner_verts]]))
        faces = f", with their {lost} faces. Holes are not filled" if lost else ""
        report.note(f"{obj.name}: {(~finite).sum()} vertices that are not finite were removed{faces}.")
    if len(topology.loose_vertices(arrays)) or len(topology.loose_edges(arrays)):
        report.note(f"{obj.name}: loose points and lines were removed.")
    distance = WELD_WITHIN * diagonal_of(arrays.positions[finite])
    places = lowest_nearby(arrays.positions, distance)
    layers = _motion_layers(obj, places, distance)
    # A second copy of a surface would weld into edges of three faces, which no LOD can collapse.
    again = _along_first_twin(arrays, places + layers * len(places), attributes.material_indices(mesh)) > 0
    if again.any():
        with edited(mesh) as bm:
            bmesh.ops.delete(bm, geom=list(compress(bm.faces, again)), context="FACES_ONLY")
        report.note(f"{obj.name}: {again.sum()} faces that only repeat another were removed.")
        arrays = MeshArrays.of(mesh)
    backs = _on_back_faces(arrays, places)
    with attributes.slightly_morphed(mesh):
        clean_mesh(mesh, distance, (2 * layers + backs).tolist())
    turned, left = _turn_outward(mesh, _culled_faces(obj)) if mesh.polygons else (0, 0)
    if turned:
        report.note(f"{obj.name}: {turned} faces were turned to face outward.")
    if left:
        report.note(
            f"{obj.name}: {left} faces point inward or against their neighbours, and stay so. "
            "Their material is single-sided, so turning them would change the picture."
        )


def remove_slivers(mesh: bpy.types.Mesh) -> None:
    """Decimation can leave triangles of no area, and of a small shell only loose edges or two faces back to back."""
    arrays = MeshArrays.of(mesh)
    if len(twins := topology.duplicate_faces(arrays)):
        shells = topology.face_shells(arrays)
        flattened = np.isin(shells, shells[twins]) & (np.bincount(shells)[shells] == 2)
        with edited(mesh) as bm:
            bmesh.ops.delete(bm, geom=list(compress(bm.faces, flattened)), context="FACES")
        if not mesh.polygons:
            return
        arrays = MeshArrays.of(mesh)
    distance = WELD_WITHIN * diagonal_of(arrays.positions)
    longest = geometry.edge_lengths(arrays)[arrays.corner_edges].reshape(-1, 3).max(axis=1)
    loose = len(topology.loose_edges(arrays)) + len(topology.loose_vertices(arrays))
    if loose or (2 * geometry.face_areas(arrays) <= distance * longest).any():
        with attributes.slightly_morphed(mesh):
            clean_mesh(mesh, distance)


def mark_inside_out(mesh: bpy.types.Mesh) -> None:
    """Before decimation: the shells that `reverse_inside_out` is to leave facing inward, such as a toon outline."""
    arrays = MeshArrays.of(mesh)
    shells = topology.face_shells(arrays)
    if (inward := _inside_out(arrays, shells, topology.closed_shells(arrays, shells))).any():
        mesh.attributes.new(_INWARD, "BOOLEAN", "FACE").data.foreach_set("value", inward[shells])


def reverse_inside_out(mesh: bpy.types.Mesh) -> None:
    """Decimation can take the two sides of a thin shell through each other, or a cavity through its wall."""
    arrays = MeshArrays.of(mesh)
    shells = topology.face_shells(arrays)
    wrong = _inside_out(arrays, shells, topology.closed_shells(arrays, shells))
    if marks := mesh.attributes.get(_INWARD):
        meant = np.empty(len(shells), dtype=bool)
        marks.data.foreach_get("value", meant)
        mesh.attributes.remove(marks)
        wrong[shells[meant]] = False
    if wrong.any():
        with edited(mesh) as bm:
            bmesh.ops.reverse_faces(bm, faces=list(compress(bm.faces, wrong[shells])))


def limit_weights(obj: bpy.types.Object) -> bool:
    """Keep each vertex's four strongest bones, adding up to 1. Returns whether one had more."""
    weights = SkinWeights.deforming(obj)
    sums = weights.sums()
    crowded = weights.influence_counts() > MAX_INFLUENCES
    if crowded.any():
        limit_influences(obj, weights.names, MAX_INFLUENCES)
    if crowded.any() or ((sums > 0) & (np.abs(sums - 1) > 1e-4)).any():
        normalise_weights(obj, weights.names)
    return bool(crowded.any())


def _motion_layers(obj: bpy.types.Object, places: Indices, distance: float) -> Indices:
    """Numbers that keep apart the vertices that only happen to meet, such as those of closed lips."""
    # One number stands for all that a vertex does when it moves.
    random, motion = np.random.default_rng(0), np.zeros(len(places))
    for offsets in attributes.morph_offsets(obj.data):
        motion += offsets @ random.normal(size=3) / (1e3 * distance or 1.0) / 100
    weights = SkinWeights.deforming(obj)
    shares = weights.values * random.uniform(size=len(weights.names))[weights.groups]
    motion = motion + np.bincount(weights.vertices, shares, len(places))
    order = np.lexsort((motion, places))
    steps = np.cumsum(np.diff(motion[order], prepend=0) > 1e-3)
    layers = np.empty(len(places), dtype=np.int64)
    layers[order] = steps - steps[np.searchsorted(places[order], places[order])]
    return layers


def _on_back_faces(arrays: MeshArrays, places: Indices) -> Indices:
    """1 for a vertex whose faces all repeat an earlier face the other way round. Welding would delete those."""
    back = _along_first_twin(arrays, places, np.zeros(len(arrays.face_starts), dtype=np.int64)) < 0
    layers = np.ones(len(places), dtype=np.int64)
    layers[arrays.corner_verts[~(back | _of_back_sheets(arrays, places))[arrays.corner_faces]]] = 0
    return layers


def _of_back_sheets(arrays: MeshArrays, places: Indices) -> NDArray[np.bool_]:
    """The faces of a shell that lies on earlier vertices and faces the other way, however it is triangulated."""
    normals = np.zeros((len(places), 3))
    np.add.at(normals, arrays.corner_verts, np.nan_to_num(geometry.area_vectors(arrays))[arrays.corner_faces])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    is_opposed = (normals * normals[places]).sum(axis=1) < -0.9
    shells = topology.face_shells(arrays)
    of_corners = shells[arrays.corner_faces]
    return np.asarray(
        (np.bincount(of_corners, is_opposed[arrays.corner_verts]) > 0.9 * np.bincount(of_corners))[shells]
    )


def _along_first_twin(arrays: MeshArrays, places: Indices, kinds: Indices) -> Floats:
    """For a face with the places and the kind of an earlier one, above 0 if it faces the same way. Else 0."""
    corners = np.unique(places, return_inverse=True)[1][arrays.corner_verts]
    tokens = np.random.default_rng(0).integers(2**64, size=len(places), dtype=np.uint64)
    keys = np.add.reduceat(tokens[corners], arrays.face_starts) + kinds.astype(np.uint64)
    _, first, same = np.unique(keys, return_index=True, return_inverse=True)
    normals = geometry.area_vectors(arrays)
    return np.where(first[same] == np.arange(len(keys)), 0, (normals * normals[first[same]]).sum(axis=1))


def _inside_out(arrays: MeshArrays, shells: Indices, closed: NDArray[np.bool_]) -> NDArray[np.bool_]:
    wrong = closed & (geometry.shell_volumes(arrays, shells) < 0)
    if wrong.any():
        wrong[geometry.buried_shells(arrays, shells)] = False  # A cavity does face inward.
    return wrong


def _culled_faces(obj: bpy.types.Object) -> NDArray[np.bool_]:
    """Those that are drawn from the front only."""
    culls = [bool(slot.material and slot.material.use_backface_culling) for slot in obj.material_slots] or [False]
    return np.array(culls).take(attributes.material_indices(obj.data), mode="clip")


def _turn_outward(mesh: bpy.types.Mesh, culled: NDArray[np.bool_]) -> tuple[int, int]:
    """Returns how many faces were turned, and how many were not because their shell would then look different."""
    arrays = MeshArrays.of(mesh)
    shells, before = topology.face_shells(arrays), geometry.area_vectors(arrays)
    closed = topology.closed_shells(arrays, shells)
    wrong = _inside_out(arrays, shells, closed)
    corners = np.flatnonzero(np.isin(arrays.corner_edges, topology.mixed_winding_edges(arrays)))
    left, right = arrays.corner_faces[corners[np.argsort(arrays.corner_edges[corners])]].reshape(-1, 2).T
    wrong[shells[left]] = True
    # Two such faces that look the same way lie on each other, and neither is flipped.
    sizes = np.linalg.norm(before, axis=1)
    wrong[shells[left[(before[left] * before[right]).sum(axis=1) > _SAME_WAY * sizes[left] * sizes[right]]]] = False
    # Where three faces meet at an edge, there is no telling which way each should face.
    wrong[shells[arrays.corner_faces[arrays.faces_per_edge[arrays.corner_edges] > 2]]] = False
    if not wrong.any():
        return 0, 0
    with edited(mesh) as bm:
        faces = list(bm.faces)
        bmesh.ops.recalc_face_normals(bm, faces=[faces[index] for index in np.flatnonzero(wrong[shells])])
        # A sheet has no outside, so most of its area decides.
        turned = wrong[shells] & ((np.array([face.normal[:] for face in faces]) * before).sum(axis=1) < 0)
        outvoted = ~closed & (np.bincount(shells, sizes * np.where(turned, 1, -1)) > 0)
        wanted = turned ^ outvoted[shells]
        stays = wanted & np.isin(shells, shells[wanted & culled])
        bmesh.ops.reverse_faces(bm, faces=list(compress(faces, outvoted[shells] ^ stays)))
    return int((wanted & ~stays).sum()), int(stays.sum())
