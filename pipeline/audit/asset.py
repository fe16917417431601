"""The objects under audit, taken together: what is drawn, how often, and where."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ...measure.mesh_arrays import Floats
from ...measure.surface_distance import Surface
from ..roles import COLLIDER, RENDER, SOCKET, Role, role_of
from .profile import Profile
from .subject import Subject, bounds, moved


@dataclass(frozen=True)
class Source:
    """What the file that the objects came from adds. The defaults suit objects in a scene.

    `split_seams` is guessed for each mesh when None. With `own_pivot`, the model's origin is the world's, not that
    of each root object. `unit` is a scale that the importer put on the objects.
    """

    split_seams: bool | None = None
    own_pivot: bool = False
    unit: float = 1.0
    holds_uvs: bool = True
    missing_textures: tuple[str, ...] = ()
    missing_libraries: tuple[str, ...] = ()
    non_finite_vertices: int = 0
    unused_vertices: int = 0
    discarded_faces: int = 0
    undefined_materials: tuple[str, ...] = ()
    file_format: str = ""


class Asset:
    """Holds Blender's evaluated meshes, so it must be dropped before the scene changes. For Object Mode."""

    def __init__(self, objects: Iterable[Any], profile: Profile, source: Source) -> None:
        self.objects = list(dict.fromkeys(objects))
        self.profile, self.source = profile, source
        self.roles = {obj: _role(obj) for obj in self.objects}
        self.subject_of: dict[Any, Subject] = {}
        # The object that each of a subject's `matrices` comes from.
        self.owners: dict[Subject, list[Any]] = {}
        self._shared: dict[tuple[Any, ...], Subject] = {}
        depsgraph = bpy.context.evaluated_depsgraph_get()
        for obj in self.objects:
            if obj.type == "MESH" and self.roles[obj].kind != SOCKET:
                mesh = obj.evaluated_get(depsgraph).data if _is_reshaped(obj) else obj.data
                self.subject_of[obj] = self._place(obj, obj, mesh, obj.matrix_world)
        for instance in depsgraph.object_instances:  # Curves and text arrive here too, as meshes.
            if instance.is_instance and instance.object.type == "MESH" and instance.parent.original in self.roles:
                owner, obj = instance.parent.original, instance.object.original
                plain = obj != owner and obj.type == "MESH" and not _is_reshaped(obj)
                if role_of(obj.name).kind != SOCKET:
                    self._place(owner, obj, obj.data if plain else instance.object.data, instance.matrix_world)

    def _place(self, owner: Any, obj: Any, mesh: Any, matrix: Any) -> Subject:
        """A mesh that several objects share is judged once, under the name of the first."""
        role = _role(obj)
        overrides = tuple(slot.material for slot in obj.material_slots if slot.link == "OBJECT")
        key = (mesh.as_pointer(), role.kind, role.lod, role.convex, overrides)
        if key not in self._shared:
            split = _looks_split(mesh) if self.source.split_seams is None else self.source.split_seams
            self._shared[key] = Subject(obj, mesh, role, self.profile.limits, split)
        subject = self._shared[key]
        subject.matrices.append(np.nan_to_num(np.array(matrix, dtype=np.float64), posinf=0, neginf=0))
        self.owners.setdefault(subject, []).append(owner)
        return subject

    @property
    def subjects(self) -> list[Subject]:
        return list(self.owners)

    @cached_property
    def parents(self) -> set[Any]:
        """The objects that have children. Asking each would go through all objects each time."""
        return {obj.parent for obj in bpy.data.objects}

    @cached_property
    def colliders(self) -> list[Subject]:
        return [subject for subject in self.subjects if subject.role.kind == COLLIDER]

    @cached_property
    def drawn(self) -> Collection[Subject]:
        """What is seen up close: of each chain of LODs, the finest."""
        shown = [each for each in self.subjects if each.role.kind == RENDER and len(each.mesh.polygons)]
        finest: dict[str, int] = {}
        for role in (each.role for each in shown):
            finest[role.base] = min(finest.get(role.base, role.lod or 0), role.lod or 0)
        return dict.fromkeys(each for each in shown if (each.role.lod or 0) == finest[each.role.base])

    @cached_property
    def triangles(self) -> int:
        return sum(subject.raw.triangle_count * len(subject.matrices) for subject in self.drawn)

    @cached_property
    def materials(self) -> list[Any]:
        return list(dict.fromkeys(material for subject in self.drawn for material in subject.used_materials))

    @cached_property
    def collider_count(self) -> int:
        return sum(len(subject.matrices) for subject in self.colliders)

    @cached_property
    def placed(self) -> tuple[list[tuple[Subject, int]], Floats]:
        """Each drawn copy, as its subject and its number there, and their boxes in the world."""
        subjects = self.drawn or [subject for subject in self.colliders if len(subject.mesh.polygons)]
        copies = [(subject, index) for subject in subjects for index in range(len(subject.matrices))]
        return copies, np.array([subject.world_boxes[index] for subject, index in copies]).reshape(-1, 2, 3)

    @cached_property
    def box(self) -> Floats:
        return bounds(self.placed[1].reshape(-1, 3))

    @cached_property
    def surface(self) -> Surface:
        """Of the first copy of each drawn mesh, so that it is no larger than the file."""
        parts = [moved(each.raw.positions, each.matrices[0])[each.raw.fan_triangles] for each in self.drawn]
        triangles = np.concatenate(parts)
        return Surface(triangles[np.isfinite(triangles).all(axis=(1, 2))])

    @cached_property
    def root_boxes(self) -> dict[Any, Floats]:
        """For each topmost object, the box of all that is drawn under it."""
        boxes: dict[Any, list[Floats]] = {}
        for (subject, index), box in zip(*self.placed, strict=True):
            root = self.owners[subject][index]
            while root.parent in self.roles:
                root = root.parent
            boxes.setdefault(root, []).append(box)
        return {root: bounds(np.concatenate(found)) for root, found in boxes.items()}

    @property
    def size(self) -> Floats:
        """In metres."""
        units = bpy.context.scene.unit_settings
        size: Floats = (self.box[1] - self.box[0]) * (1.0 if units.system == "NONE" else units.scale_length)
        return size


def _role(obj: Any) -> Role:
    role = role_of(obj.name)
    if role.kind == RENDER and role.lod is None and obj.parent and obj.parent.get("fbx_type") == "LodGroup":
        return replace(role, base=obj.parent.name, lod=obj.parent.children.index(obj))
    return role


def _is_reshaped(obj: Any) -> bool:
    """A skin alone is judged at rest, as it is exported."""
    return any(modifier.show_viewport and modifier.type != "ARMATURE" for modifier in obj.modifiers)


def _looks_split(mesh: Any) -> bool:
    """As the glTF importer leaves a mesh: nearly all triangles, with the file's normals or no vertex shared."""
    triangles = len(mesh.loops) <= 3.1 * len(mesh.polygons)
    return bool(triangles and (mesh.has_custom_normals or len(mesh.vertices) == len(mesh.loops)))
