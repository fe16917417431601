"""What an asset has, noted down in the same way before it is prepared and after it is read back."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Matrix

from ...idioms.evaluated_mesh import evaluated_mesh
from ...measure import geometry, topology
from ...measure.corners import diagonal_of
from ...measure.mesh_arrays import Floats, MeshArrays
from ...measure.skinning import armatures_of
from .. import attributes, clips, stance
from ..feeds import MAIN, feeds_of
from ..loading import materials_of
from .cleaning import WELD_WITHIN
from .parts import triangles_of
from .realising import ancestors

_FOLDED = np.radians(165)
_COLOURS = 3000


@dataclass
class Inventory:
    """`colours` has each mesh's `mean_colours`."""

    ancestors: dict[str, list[str]]
    materials: set[str]
    textures: set[tuple[str, str]]
    colours: dict[str, dict[str, Floats]]
    bones: set[tuple[str, str]]
    skinned: set[str]
    morphs: set[tuple[str, str]]
    clips: set[str]

    @classmethod
    def of(cls, objects: Sequence[bpy.types.Object], meshes: Sequence[bpy.types.Object]) -> "Inventory":
        """`meshes` are those of the objects that are drawn up close."""
        materials = materials_of(meshes)
        keys = {obj: obj.data.shape_keys.key_blocks[1:] for obj in meshes if obj.data.shape_keys}
        return cls(
            {obj.name: [each.name for each in ancestors(obj)] for obj in objects},
            {material.name for material in materials},
            {
                (material.name, name)
                for material in materials
                for name, feed in feeds_of(material).items()
                if feed.texture or (feed.entry and name in MAIN)
            },
            {obj.name: mean_colours(obj.data) for obj in meshes},
            {(bone.name, bone.parent.name if bone.parent else "") for o in objects if o.pose for bone in o.data.bones},
            {obj.name for obj in meshes if armatures_of(obj)},
            {(obj.name, key.name) for obj, own in keys.items() for key in own},
            set(clips.clips_of(objects)),
        )


@contextmanager
def unmorphed(meshes: Sequence[bpy.types.Object]) -> Iterator[None]:
    """Importers disagree about the values that shape keys start with."""
    values = [(key, key.value) for obj in meshes if obj.data.shape_keys for key in obj.data.shape_keys.key_blocks]
    for key, _ in values:
        key.value = 0
    try:
        yield
    finally:
        for key, value in values:
            key.value = value


def world_triangles(obj: bpy.types.Object, matrix: Matrix) -> Floats:
    """In the pose of its rig, with no morph target."""
    if not stance.is_posed(armatures_of(obj)):
        return triangles_of(obj.data, matrix @ obj.matrix_world)
    with unmorphed([obj]), evaluated_mesh(obj) as mesh:
        return triangles_of(mesh, matrix @ obj.matrix_world)


def boundary_length(triangles: Floats, within: float = WELD_WITHIN) -> float:
    """Of one mesh, welded, since a file's seams are no cracks. A triangle that is there twice hides no rim."""
    if not len(triangles):
        return 0.0
    welded = topology.welded(MeshArrays.from_triangles(triangles), within * diagonal_of(triangles))
    single = np.delete(welded.fan_triangles, topology.duplicate_faces(welded), axis=0)
    return topology.boundary_length(MeshArrays.from_triangles(welded.positions, single))


def folded_length(triangles: Floats, within: float) -> float:
    """The rims of two-sided sheets, which look closed only for as long as their sides meet."""
    welded = topology.welded(MeshArrays.from_triangles(triangles), within * diagonal_of(triangles))
    return float(geometry.edge_lengths(welded)[np.abs(geometry.dihedral_angles(welded)) > _FOLDED].sum())


def without_number(name: str) -> str:
    """Blender numbers a material that comes in with a second file."""
    return re.sub(r"\.\d{3,}$", "", name)


def mean_colours(mesh: bpy.types.Mesh) -> dict[str, Floats]:
    """Of each colour attribute, by area: the mean, and the lowest and highest that two thirds of the area can have."""
    if not attributes.colour_names(mesh):
        return {}
    arrays, means = MeshArrays.of(mesh), {}
    weights = np.nan_to_num(geometry.face_areas(arrays) / arrays.face_sizes, posinf=0)[arrays.corner_faces] + 1e-30
    for name in attributes.colour_names(mesh):
        colours = attributes.read(mesh, name)[:, :3].clip(0, 1)
        at_corners = colours[arrays.corner_verts] if mesh.attributes[name].domain == "POINT" else colours
        spread = np.searchsorted(np.cumsum(weights), (np.arange(_COLOURS) + 0.5) / _COLOURS * weights.sum())
        ranked, third = np.sort(at_corners.take(spread, axis=0, mode="clip"), axis=0), _COLOURS // 3
        mean = np.average(at_corners, axis=0, weights=weights)
        means[name] = np.array([mean, ranked[:-third].mean(axis=0), ranked[third:].mean(axis=0)])
    return means
