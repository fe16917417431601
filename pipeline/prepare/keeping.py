"""The LODs and colliders that a model brings along: left out, or with `--keep` used instead of new ones."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import bpy
from mathutils import Matrix

from ...core.text import listed
from ...idioms.evaluated_mesh import evaluated_mesh
from ...measure import topology
from ...measure.mesh_arrays import MeshArrays
from .. import attributes
from ..roles import COLLIDER, RENDER, Role, role_of
from .parts import Part
from .realising import ancestors
from .report import PrepareReport

_LOD_MARK = re.compile(r"_LOD\d+(?=(\.\d+)?$)", re.I)


@dataclass(frozen=True)
class OwnCollider:
    """`holders` names the nodes that it may belong to, the likeliest first."""

    name: str
    role: Role
    shape: MeshArrays
    holders: list[str]

    def marked(self, name: str) -> str:
        """A new collider's name, with the mark of this one's kind where that engine has several kinds."""
        if self.role.engine == "unreal" and role_of(name).engine == "unreal":
            return self.name[:3] + name[3:]
        return name if self.role.convex else name.replace("-convcolonly", "-colonly")


@dataclass
class Own:
    """`lods` has, for a mesh, its coarser ones in order."""

    lods: dict[bpy.types.Object, list[bpy.types.Object]] = field(default_factory=dict)
    colliders: list[OwnCollider] = field(default_factory=list)

    @property
    def coarse(self) -> set[bpy.types.Object]:
        return {obj for chain in self.lods.values() for obj in chain}

    def levels(self, finest: Sequence[bpy.types.Object]) -> list[list[bpy.types.Object]]:
        """What each level draws. A mesh with a shorter chain goes on with its coarsest."""
        chains = [[obj, *self.lods.get(obj, ())] for obj in finest]
        return [[chain[: level + 1][-1] for chain in chains] for level in range(max(map(len, chains)))]

    def colliders_moved(self, matrix: Matrix) -> list[OwnCollider]:
        return [replace(each, shape=each.shape.transformed(matrix)) for each in self.colliders]


def finest_of(names: Iterable[str]) -> set[str]:
    """Those of the meshes that are neither colliders nor coarser LODs. All, if that would leave none."""
    roles = {name: role_of(name) for name in names}
    finest: dict[str, int] = {}
    for role in roles.values():
        if role.kind == RENDER:
            finest[role.base] = min(finest.get(role.base, role.lod or 0), role.lod or 0)
    old = {name for name, role in roles.items() if role.kind == COLLIDER or (role.lod or 0) > finest.get(role.base, 0)}
    return roles.keys() - old if finest else set(roles)


def set_apart(
    objects: Sequence[bpy.types.Object], keep: Sequence[str], report: PrepareReport
) -> tuple[list[bpy.types.Object], Own]:
    """Returns the objects that go on, kept LODs among them. The finest of a chain loses its mark."""
    roles = {obj: role_of(obj.name) for obj in objects if obj.type == "MESH"}
    if not any(role.kind == RENDER for role in roles.values()):
        return list(objects), Own()
    seen, names, own = finest_of(obj.name for obj in roles), {obj: obj.name for obj in roles}, Own()
    finest = {_LOD_MARK.sub("", name): obj for obj, name in names.items() if name in seen}
    old = sorted((obj for obj in roles if obj.name not in seen), key=lambda obj: (roles[obj].lod or 0, obj.name))
    for obj in old:
        obj.name = "~"
    for obj, role in roles.items():
        if role.lod is not None and names[obj] in seen:
            obj.name = f"{role.base}_mesh" if role.base in bpy.data.objects else role.base
            report.note(f"{names[obj]} is now {obj.name}.")
    left_out = []
    for obj in old:
        name, role = names[obj], roles[obj]
        if role.kind == COLLIDER and "colliders" in keep and obj.data.polygons:
            base = re.sub(r"_\d+$", "", role.base)
            owner = finest.get(_LOD_MARK.sub("", role.base)) or finest.get(_LOD_MARK.sub("", base)) or obj
            own.colliders.append(OwnCollider(name, role, _shape(obj), [e.name for e in (owner, *ancestors(owner))]))
        elif role.kind == RENDER and "lods" in keep and obj.data.polygons and _LOD_MARK.sub("", name) in finest:
            own.lods.setdefault(finest[_LOD_MARK.sub("", name)], []).append(obj)
            obj.name = f"{name} as given"  # Its own name is that of a level to come.
        else:
            left_out.append(name)
    if left_out:
        report.note(f"The model's own LODs and colliders were left out (see --keep): {listed(left_out)}.")
    for kind, found, options in (("lods", own.lods, "--lods and --budget"), ("colliders", own.colliders, "--collider")):
        if kind in keep:
            report.note(
                f"The model's own {kind} are kept, whatever {options} say." if found else f"It has no {kind} to keep."
            )
    gone = set(old) - own.coarse
    return [obj for obj in objects if obj not in gone], own


def _shape(obj: bpy.types.Object) -> MeshArrays:
    obj.hide_viewport = False
    with evaluated_mesh(obj) as mesh:
        return topology.welded(MeshArrays.of(mesh, obj.matrix_world))


def move_to_finest(parts: Sequence[Part], own: Own) -> None:
    """Put each coarse mesh into the space of the finest, whose node will show it."""
    by_node = {part.node: part for part in parts}
    for finest, chain in own.lods.items():
        for obj in chain:
            attributes.transform(by_node[obj].levels[0], finest.matrix_world.inverted_safe() @ obj.matrix_world)


def as_levels(parts: Sequence[Part], own: Own) -> list[Part]:
    """Returns the finest parts, with the meshes of the others as their levels. Those others' nodes are removed."""
    coarse, meshes = own.coarse, {part.node: part.levels[0] for part in parts}
    finest = [part for part in parts if part.node not in coarse]
    for level in own.levels([part.node for part in finest])[1:]:
        for part, obj in zip(finest, level, strict=True):
            part.levels.append(meshes[obj].copy())
    for owner, chain in own.lods.items():
        for child in [child for obj in chain for child in obj.children if child not in coarse]:
            world, child.parent = child.matrix_world.copy(), owner if child != owner else None
            child.matrix_world = world
    bpy.data.batch_remove([*coarse, *(meshes[obj] for obj in coarse)])
    return finest
