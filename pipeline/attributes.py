"""Normals and morph targets as plain attributes, which welding and decimation carry along.

Left as they are, custom normals turn with the faces around them, and shape keys rule out the Decimate modifier.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

from ..measure.geometry import face_normals
from ..measure.mesh_arrays import Floats, Indices, MeshArrays
from .clips import Track, tracks_of

PREFIX = "carried "
# A colour, since Decimate interpolates no vectors on corners.
_NORMAL = f"{PREFIX}normal"
_AGAINST, _SMOOTH, _FLAT = 0.0, 0.5, 1.0  # How a normal stood to its face, kept as its alpha.
_BASIS = f"{PREFIX}basis"
FIELDS = {"FLOAT_VECTOR": ("vector", 3), "FLOAT_COLOR": ("color", 4), "BYTE_COLOR": ("color", 4)}


@dataclass(frozen=True)
class Morph:
    name: str
    slider_min: float
    slider_max: float
    value: float

    @classmethod
    def of(cls, key: bpy.types.ShapeKey) -> "Morph":
        return cls(key.name, key.slider_min, key.slider_max, key.value)


@dataclass(frozen=True)
class Morphs:
    """A mesh's shape keys, the basis first, and their animation."""

    keys: list[Morph]
    tracks: list[Track]


def read(mesh: bpy.types.Mesh, name: str) -> NDArray[np.float32]:
    attribute = mesh.attributes[name]
    field, width = FIELDS[attribute.data_type]
    values = np.empty((len(attribute.data), width), dtype=np.float32)
    attribute.data.foreach_get(field, values.ravel())
    return values


def write(mesh: bpy.types.Mesh, name: str, values: Floats, kind: str = "FLOAT_VECTOR", domain: str = "POINT") -> None:
    attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, domain)
    attribute.data.foreach_set(FIELDS[attribute.data_type][0], values.astype(np.float32).ravel())


def material_indices(mesh: bpy.types.Mesh) -> Indices:
    indices = np.zeros(len(mesh.polygons), dtype=np.int32)
    if stored := mesh.attributes.get("material_index"):
        stored.data.foreach_get("value", indices)
    return indices


def colour_names(mesh: bpy.types.Mesh) -> list[str]:
    return [layer.name for layer in mesh.color_attributes if not layer.name.startswith(PREFIX)]


def morph_offsets(mesh: bpy.types.Mesh) -> list[NDArray[np.float32]]:
    return [read(mesh, name) for name in _names(mesh, f"{PREFIX}morph")]


@contextmanager
def slightly_morphed(mesh: bpy.types.Mesh) -> Iterator[None]:
    """Some of every morph target that the mesh carries, so that a face which only a target opens has an area."""
    if not (offsets := morph_offsets(mesh)):
        yield
        return
    positions, shares = read(mesh, "position"), np.random.default_rng(0).uniform(0.01, 0.02, len(offsets))
    write(mesh, _BASIS, positions)
    write(mesh, "position", positions + np.tensordot(shares, offsets, 1))
    yield
    write(mesh, "position", read(mesh, _BASIS))
    mesh.attributes.remove(mesh.attributes[_BASIS])
    mesh.update()


def carry(obj: bpy.types.Object) -> Morphs:
    mesh = obj.data
    arrays = MeshArrays.of(mesh)
    _move_colours_to_corners(mesh, arrays)
    normals = np.empty((len(mesh.loops), 3), dtype=np.float32)
    mesh.corner_normals.foreach_get("vector", normals.ravel())
    normals = np.nan_to_num(normals)
    along = (normals * face_normals(arrays)[arrays.corner_faces]).sum(axis=1)
    flat = np.logical_and.reduceat(along > 0.99999, arrays.face_starts)[arrays.corner_faces]
    kind = np.where(along < 0, _AGAINST, np.where(flat, _FLAT, _SMOOTH))
    write(mesh, _NORMAL, np.column_stack([normals * 0.5 + 0.5, kind]), "FLOAT_COLOR", "CORNER")
    for name in ("custom_normal", "sharp_edge", "sharp_face"):
        if name in mesh.attributes:
            mesh.attributes.remove(mesh.attributes[name])
    if not mesh.shape_keys:
        return Morphs([], [])
    keys = mesh.shape_keys.key_blocks
    morphs = Morphs([Morph.of(key) for key in keys], tracks_of([mesh.shape_keys]))
    basis = _shape(keys[0])
    offsets = [np.nan_to_num(_shape(key) - _shape(key.relative_key)) for key in keys[1:]]
    obj.shape_key_clear()
    write(mesh, "position", basis)
    for index, offset in enumerate(offsets):
        write(mesh, f"{PREFIX}morph {index:04}", offset)
    return morphs


def carried_normals(mesh: bpy.types.Mesh) -> Floats:
    """For each corner of a mesh that carries them."""
    return read(mesh, _NORMAL)[:, :3] * 2 - 1


def carry_normals(mesh: bpy.types.Mesh, normals: Floats) -> None:
    write(mesh, _NORMAL, np.column_stack([_unit(normals) * 0.5 + 0.5, read(mesh, _NORMAL)[:, 3]]))


def transform(mesh: bpy.types.Mesh, matrix: Matrix) -> None:
    """Move a mesh, with what it carries."""
    linear = np.array(matrix.to_3x3())
    if _NORMAL in mesh.attributes:
        carry_normals(mesh, carried_normals(mesh) @ np.linalg.pinv(linear))
    for name in _names(mesh, f"{PREFIX}morph"):
        write(mesh, name, read(mesh, name) @ linear.T)
    mesh.transform(matrix, shape_keys=True)
    if matrix.is_negative:
        mesh.flip_normals()
    mesh.update()


def restore_normals(mesh: bpy.types.Mesh) -> None:
    stored, arrays = read(mesh, _NORMAL), MeshArrays.of(mesh)
    mesh.attributes.remove(mesh.attributes[_NORMAL])

    def in_whole_face(holds: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.asarray(np.logical_and.reduceat(holds, arrays.face_starts)[arrays.corner_faces, None])

    faces, normals = face_normals(arrays)[arrays.corner_faces], _unit(stored[:, :3] * 2.0 - 1)
    # A face that was turned outward takes its normals with it. Those that came against their face, as on foliage, stay.
    turned = in_whole_face((normals * faces).sum(axis=1) < 0) & ~in_whole_face(stored[:, 3] < _SMOOTH / 2)
    normals = np.where(turned, -normals, normals)
    flat = in_whole_face(stored[:, 3] > _FLAT - 0.005) | ~normals.any(axis=1, keepdims=True)
    mesh.shade_smooth()
    mesh.normals_split_custom_set(np.where(flat, faces, normals).tolist())


def restore(mesh: bpy.types.Mesh, morphs: Morphs) -> None:
    """Turn all that the mesh carries back into what it was."""
    restore_normals(mesh)
    offsets = morph_offsets(mesh)
    for name in _names(mesh, PREFIX):
        mesh.attributes.remove(mesh.attributes[name])
    if names := colour_names(mesh):
        colours = mesh.color_attributes
        if colours.default_color_name not in names:
            colours.default_color_name = names[0]
        colours.active_color_name = colours.default_color_name
    if morphs.keys:
        basis = MeshArrays.of(mesh).positions
        add_shape_keys(mesh, morphs.keys, [basis, *(basis + offset for offset in offsets)], morphs.tracks)


def add_shape_keys(mesh: bpy.types.Mesh, keys: Sequence[Morph], shapes: Sequence[Any], tracks: Sequence[Track]) -> None:
    holder = bpy.data.objects.new("", mesh)
    for morph, shape in zip(keys, shapes, strict=True):
        key = holder.shape_key_add(name=morph.name, from_mix=False)
        key.data.foreach_set("co", shape.ravel())
        key.slider_min, key.slider_max, key.value = morph.slider_min, morph.slider_max, morph.value
    bpy.data.objects.remove(holder)
    for track in tracks:
        track.stash(mesh.shape_keys)


def _move_colours_to_corners(mesh: bpy.types.Mesh, arrays: MeshArrays) -> None:
    """Or welding would blend the colours on the two sides of a seam."""
    default = mesh.color_attributes.default_color_name
    for name in colour_names(mesh):
        if mesh.attributes[name].domain == "POINT":
            colours, kind = read(mesh, name), mesh.attributes[name].data_type
            mesh.attributes.remove(mesh.attributes[name])
            write(mesh, name, colours[arrays.corner_verts], kind, "CORNER")
    mesh.color_attributes.default_color_name = default


def _names(mesh: bpy.types.Mesh, prefix: str) -> list[str]:
    return sorted(attribute.name for attribute in mesh.attributes if attribute.name.startswith(prefix))


def _shape(key: bpy.types.ShapeKey) -> NDArray[np.float32]:
    positions = np.empty((len(key.data), 3), dtype=np.float32)
    key.data.foreach_get("co", positions.ravel())
    return positions


def _unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(lengths == 0, 1.0, lengths))
