"""One mesh under audit, with what several checks share worked out once."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...measure import geometry, topology
from ...measure.clusters import lowest_nearby
from ...measure.mesh_arrays import Floats, Indices, MeshArrays
from ...measure.skinning import SkinWeights
from ...measure.uv import UVTriangles
from ..loading import nodes_of
from ..roles import Role
from .profile import Limits

VERT, EDGE, FACE = "VERT", "EDGE", "FACE"


@dataclass(frozen=True, eq=False)
class Hit:
    """What a finder found. `elements` index the mesh as it is. A `mild` case is only a warning unless a person says."""

    count: int
    domain: str = ""
    elements: Indices = field(default_factory=lambda: np.empty(0, dtype=np.int32))
    detail: str = ""
    mild: bool = False

    @classmethod
    def of(cls, domain: str, elements: Indices) -> "Hit":
        return cls(len(elements), domain, elements)


NOTHING = Hit(0)
Hits = Iterator[tuple[Any, Hit]]  # Each with its subject, its object, or None for the whole asset.


@dataclass(eq=False)
class Subject:
    """`mesh` is the object's own, or what its modifiers make of it. `matrices` place each copy in the world.

    With `split_seams`, vertices at exactly one place are one vertex, as in a glTF file.
    """

    obj: Any
    mesh: Any
    role: Role
    limits: Limits
    split_seams: bool
    matrices: list[Floats] = field(default_factory=list)

    @property
    def generated(self) -> bool:
        """Whether the elements are not those that Edit Mode shows."""
        return bool(self.obj.type != "MESH" or self.mesh != self.obj.data)

    @cached_property
    def raw(self) -> MeshArrays:
        return MeshArrays.of(self.mesh)

    @cached_property
    def rim_vertices(self) -> Indices:
        """Those on an open edge, before any weld."""
        on_rim = np.zeros(len(self.raw.positions), dtype=bool)
        on_rim[self.raw.edges[topology.open_edges(self.raw)]] = True
        return np.flatnonzero(on_rim)

    @cached_property
    def twins(self) -> Indices:
        """For each vertex, the first that counts as the same one. Closed parts that merely touch stay apart."""
        if self.split_seams:
            return lowest_nearby(self.raw.positions)
        twins, rim = np.arange(len(self.raw.positions), dtype=np.int32), self.rim_vertices
        twins[rim] = rim[lowest_nearby(self.raw.positions[rim])]
        return twins

    @cached_property
    def _weld(self) -> tuple[MeshArrays, Indices, Indices]:
        own = np.arange(len(self.twins))
        if np.array_equal(self.twins, own):
            return self.raw, own, np.arange(len(self.raw.face_starts))
        return topology.merge(self.raw, self.twins)

    @property
    def welded(self) -> MeshArrays:
        """The surface as it is seen, on which a seam is no hole."""
        return self._weld[0]

    @property
    def raw_faces(self) -> Indices:
        """The mesh's own index of each welded face."""
        return self._weld[2]

    def edge_hit(self, welded_edges: Indices) -> Hit:
        """Counts welded edges, and lists the mesh's own: both sides of a seam."""
        if self.welded is self.raw or not len(welded_edges):
            return Hit.of(EDGE, welded_edges)
        weights = np.array([len(self.welded.positions), 1], dtype=np.int64)
        wanted = np.sort(self.welded.edges[welded_edges], axis=1) @ weights
        own = np.sort(self._weld[1][self.raw.edges], axis=1) @ weights
        return Hit(len(welded_edges), EDGE, np.flatnonzero(np.isin(own, wanted)))

    def shell_hit(self, shells: NDArray[np.bool_], mild: bool = False) -> Hit:
        return Hit(int(shells.sum()), FACE, self.raw_faces[shells[self.shells]], mild=mild)

    @cached_property
    def shells(self) -> Indices:
        return topology.face_shells(self.welded)

    @cached_property
    def closed_shells(self) -> NDArray[np.bool_]:
        return topology.closed_shells(self.welded, self.shells)

    @cached_property
    def inward_shells(self) -> NDArray[np.bool_]:
        """Those that face what they curve around, open or closed."""
        with np.errstate(invalid="ignore"):
            areas = np.bincount(self.shells, geometry.face_areas(self.welded))
            return np.asarray(geometry.shell_volumes(self.welded, self.shells) < -1e-6 * areas**1.5)

    @cached_property
    def hiding_shells(self) -> NDArray[np.bool_]:
        """The closed shells that cannot be seen through. An engine culls the near side of one that faces inward."""
        hiding = self.closed_shells & ~self.inward_shells
        if clear := [index for index, material in enumerate(self.materials) if _is_see_through(material)]:
            hiding[self.shells[np.isin(self.face_slots[self.raw_faces], clear)]] = False
        return hiding

    @cached_property
    def buried_shells(self) -> NDArray[np.bool_]:
        """For each shell, whether another of this mesh is around it, as far as its corners and centres tell."""
        buried = np.zeros(len(self.closed_shells), dtype=bool)
        buried[geometry.buried_shells(self.welded, self.shells, self.hiding_shells)] = True
        return buried

    @cached_property
    def finite_positions(self) -> Floats:
        points = self.raw.positions
        return points if np.isfinite(points).all() else points[np.isfinite(points).all(axis=1)]

    @cached_property
    def box(self) -> Floats:
        """The lowest and the highest corner, in the mesh's own space."""
        return bounds(self.finite_positions)

    @cached_property
    def world_boxes(self) -> Floats:
        """Of each copy's faces, of shape (copies, 2, 3)."""
        used = np.zeros(len(self.raw.positions), dtype=bool)
        used[self.raw.corner_verts] = True
        points = self.raw.positions[used & np.isfinite(self.raw.positions).all(axis=1)]
        return np.array([bounds(moved(points, matrix)) for matrix in self.matrices])

    @cached_property
    def materials(self) -> list[Any]:
        """One for each slot, None where it is empty."""
        if self.generated:
            return [material and material.original for material in self.mesh.materials]
        return [slot.material for slot in self.obj.material_slots]

    @cached_property
    def face_slots(self) -> Indices:
        slots = np.zeros(len(self.mesh.polygons), dtype=np.int32)
        if stored := self.mesh.attributes.get("material_index"):
            stored.data.foreach_get("value", slots)
        return slots.clip(0, max(len(self.materials) - 1, 0))

    @cached_property
    def used_materials(self) -> list[Any]:
        used = np.flatnonzero(np.bincount(self.face_slots)) if self.materials else ()
        return list(dict.fromkeys(self.materials[slot] for slot in used if self.materials[slot]))

    @cached_property
    def weights(self) -> SkinWeights:
        return SkinWeights.deforming(self.obj, self.mesh) if self.obj.type == "MESH" else _no_weights()

    @cached_property
    def texture_layout(self) -> UVTriangles | None:
        layers = [layer.name for layer in self.mesh.uv_layers if not is_lightmap(layer.name)]
        return UVTriangles.of(self.mesh, layers[0]) if layers and self.mesh.polygons else None

    @cached_property
    def lightmap_layout(self) -> UVTriangles | None:
        """The layer that is named as a lightmap, or else the second, which is the one that engines take."""
        names = [layer.name for layer in self.mesh.uv_layers]
        layers = list(filter(is_lightmap, names)) or names[1:]
        return UVTriangles.of(self.mesh, layers[0]) if layers and self.mesh.polygons else None


def bounds(points: Floats) -> Floats:
    if not len(points):
        return np.zeros((2, 3))
    # A column at a time is several times faster than along axis 0.
    return np.array([(column.min(), column.max()) for column in points.T], dtype=np.float64).T


def moved(points: Floats, matrix: Floats) -> Floats:
    placed: Floats = points @ matrix[:3, :3].T + matrix[:3, 3]
    return placed


def _no_weights() -> SkinWeights:
    nothing = np.empty(0, dtype=np.int32)
    return SkinWeights((), 0, nothing, nothing, np.empty(0))


def is_lightmap(name: str) -> bool:
    return "lightmap" in "".join(filter(str.isalpha, name.lower()))


def _is_see_through(material: Any) -> bool:
    for node in nodes_of(material and material.node_tree):
        if node.type in ("BSDF_GLASS", "BSDF_TRANSPARENT", "BSDF_REFRACTION"):
            return True
        if node.type == "BSDF_PRINCIPLED":
            alpha, passing = node.inputs["Alpha"], node.inputs["Transmission Weight"]
            if alpha.is_linked or passing.is_linked or alpha.default_value < 1 or passing.default_value > 0:
                return True
    return False
