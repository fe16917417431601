"""How each engine wants an asset split into files, and its LODs, colliders and sockets named."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...core.text import listed
from ...idioms.objects import create_object
from .. import clips
from ..roles import SOCKET, role_of
from .colliders import pieces_around
from .delivery import unique_name
from .inventory import world_triangles
from .keeping import OwnCollider
from .options import Options
from .parts import Part
from .realising import ancestors, with_data
from .report import PrepareReport


@dataclass
class Layout:
    """One file. `levels` gives the LOD of each drawn mesh by name, and `offset` where the file's origin belongs."""

    stem: str
    objects: list[bpy.types.Object]
    levels: dict[str, int] = field(default_factory=dict)
    colliders: list[str] = field(default_factory=list)
    offset: Vector = field(default_factory=Vector)


class Arranger:
    """Rearranges the scene for one file after another, so each must be written before the next is asked for.

    `renamed` gives the new name of an object, or None for one that this engine's files cannot hold.
    """

    def __init__(
        self, objects: list[bpy.types.Object], parts: Sequence[Part], options: Options, report: PrepareReport
    ) -> None:
        self.objects, self.parts, self.options, self.report = objects, parts, options, report
        self.renamed: dict[str, str | None] = {}
        self.rigged = any(obj.pose for obj in objects)
        self.splits_parts = options.engine == "unreal" and not self.rigged
        self.pieces: dict[bpy.types.Object | None, list[bpy.types.Mesh]] = {}
        self._own: dict[bpy.types.Mesh, OwnCollider] = {}
        self._stems: set[str] = set()

    def make_colliders(self, moving: Sequence[bpy.types.Object], own: Sequence[OwnCollider] = ()) -> None:
        """One set for all that stands still, and one in its own space for each node that moves or has its own file."""
        if self.options.collider == "none" and not own:
            return
        if self.options.engine == "unreal" and self.rigged:
            self.report.note("No collider was made: Unreal gives a skeletal mesh a Physics Asset instead.")
            return
        anchors = {*(part.node for part in self.parts if self.splits_parts), *moving}
        if own:
            self._keep_colliders(own, {obj.name: obj for obj in anchors})
            return
        groups: dict[bpy.types.Object | None, list[Part]] = {}
        for part in self.parts:
            groups.setdefault(next((o for o in (part.node, *ancestors(part.node)) if o in anchors), None), []).append(
                part
            )
        for anchor, parts in groups.items():
            inward = anchor.matrix_world.inverted_safe() if anchor else Matrix()
            surface = np.concatenate([world_triangles(part.node, inward) for part in parts])
            self.pieces[anchor] = []
            for vertices, faces in pieces_around(np.asarray(surface, dtype=np.float64), self.options.collider):
                self.pieces[anchor].append(mesh := bpy.data.meshes.new("Collider"))
                mesh.from_pydata(vertices.tolist(), [], faces.tolist())

    def _keep_colliders(self, own: Sequence[OwnCollider], anchors: dict[str, bpy.types.Object]) -> None:
        for collider in own:
            anchor = next((anchors[name] for name in collider.holders if name in anchors), None)
            if anchor is None and self.splits_parts:
                anchor = self._nearest_node(Vector(collider.shape.positions.mean(axis=0)))
            shape = collider.shape.transformed(anchor.matrix_world.inverted_safe() if anchor else Matrix())
            self.pieces.setdefault(anchor, []).append(mesh := bpy.data.meshes.new("Collider"))
            faces = [face.tolist() for face in np.split(shape.corner_verts, shape.face_starts[1:])]
            mesh.from_pydata(shape.positions.tolist(), [], faces)
            self._own[mesh] = collider

    def _nearest_node(self, point: Vector) -> bpy.types.Object:
        def distance(node: bpy.types.Object) -> float:
            return float((node.matrix_world @ (sum(map(Vector, node.bound_box), Vector()) / 8) - point).length)

        return min((part.node for part in self.parts), key=distance)

    def layouts(self) -> Iterator[Layout]:
        if self.splits_parts:
            return self._unreal_parts()
        if self.options.engine == "unity":
            return self._unity()
        colliders = [obj for anchor in self.pieces for obj in self._colliders(anchor, "{}_{:02}-convcolonly")]
        return self._file_for_each_level(self.report.name, self.objects, self.parts, colliders)

    def _unity(self) -> Iterator[Layout]:
        colliders = [obj for anchor in self.pieces for obj in self._colliders(anchor, "{}_collider_{:02}")]
        bpy.context.view_layer.update()
        for obj in colliders:
            _unparent(obj, obj.matrix_world)
        if len(self.options.lods) > 1 and self.options.file_format == "fbx":
            yield self._unity_lod_groups()
        else:  # Its glTF importers know no LODs, and would draw them all at once.
            yield from self._file_for_each_level(self.report.name, self.objects, self.parts, [])
        if colliders:
            yield Layout(self._stem(f"{self.report.name}_collider"), colliders, {}, [obj.name for obj in colliders])

    def _unity_lod_groups(self) -> Layout:
        objects = list(self.objects)
        levels: dict[str, int] = {}
        for part in self.parts:
            made = self._level_objects(part)
            levels |= {obj.name: index for index, obj in enumerate(made)}
            objects = [obj for obj in objects if obj != part.node] + made
            # Unity groups the LODs that share a parent. A part that moves or has children needs one for itself.
            if part.node.children or part.node.constraints or clips.tracks_of([part.node]):
                objects.append(with_data(part.node, None))
                for obj in made:
                    _adopt(objects[-1], obj)
            else:
                self.renamed[part.name] = made[0].name
        return Layout(self._stem(self.report.name), objects, levels)

    def _unreal_parts(self) -> Iterator[Layout]:
        """Unreal reads the collision of one mesh from a file, and takes the file's origin for its pivot."""
        nodes = {part.node: part for part in self.parts}
        largest = max(self.parts, key=lambda part: len(part.levels[0].polygons))
        sockets: dict[Part, list[bpy.types.Object]] = {part: [] for part in self.parts}
        for obj in self.objects:
            if obj.type == "EMPTY" and role_of(obj.name).kind == SOCKET:
                sockets[next((nodes[each] for each in ancestors(obj) if each in nodes), largest)].append(obj)
            elif obj not in nodes:
                self.renamed[obj.name] = None
        if self.renamed:
            self.report.note(f"A static mesh for Unreal holds no other nodes. Left out: {listed(self.renamed)}.")
        if len(self.parts) > 1:
            self.report.note("Each part is a file with its pivot at the origin: `placements` says where it belongs.")
        worlds = {obj: obj.matrix_world.copy() for obj in self.objects}
        parents = {nodes[node]: next((each.name for each in ancestors(node) if each in nodes), None) for node in nodes}
        for node, part in list(nodes.items()):
            offset = worlds[node].translation
            stem = self.report.name if len(nodes) == 1 else f"{self.report.name}_{part.name}"
            for obj in (node, *sockets[part]):
                _unparent(obj, Matrix.Translation(-offset) @ worlds[obj])
            for index, layout in enumerate(self._unreal_part(part, stem, sockets[part])):
                layout.offset = offset
                if not index:
                    file = f"{layout.stem}.{self.options.file_format}"
                    place = {"part": part.name, "file": file, "parent": parents[part], "location": list(offset)}
                    self.report.placements.append(place)
                yield layout

    def _unreal_part(self, part: Part, stem: str, sockets: list[bpy.types.Object]) -> Iterator[Layout]:
        grouped = len(part.levels) > 1 and self.options.file_format == "fbx"
        drawn = self._level_objects(part) if grouped else [part.node]
        name = drawn[0].name
        colliders = self._colliders(
            part.node, "UBX_{}_{:02}" if self.options.collider == "box" and not self._own else "UCX_{}_{:02}", name
        )
        for obj in colliders:
            _unparent(obj, part.node.matrix_basis)
        for number, socket in enumerate(sorted(sockets, key=lambda obj: obj.name), 1):
            if (old := socket.name).startswith("SKT_"):
                keeps = self.options.socket_names == "keep"
                socket.name = f"SOCKET_{old.removeprefix('SKT_')}" if keeps else f"SOCKET_{name}_{number:02}"
                self.renamed[old] = socket.name
                self.report.note(f"{old} is now {socket.name}.")
            if not grouped:  # Every child of a LOD group is taken for a level.
                socket.parent = part.node
        if not grouped:
            yield from self._file_for_each_level(stem, [part.node], [part], colliders, sockets)
            return
        group = with_data(part.node, None)
        group["fbx_type"] = "LodGroup"
        for obj in drawn:
            _adopt(group, obj)
        levels = {obj.name: index for index, obj in enumerate(drawn)}
        yield Layout(self._stem(stem), [group, *drawn, *colliders, *sockets], levels, [obj.name for obj in colliders])

    def _file_for_each_level(
        self,
        stem: str,
        objects: list[bpy.types.Object],
        parts: Sequence[Part],
        colliders: list[bpy.types.Object],
        sockets: Sequence[bpy.types.Object] = (),
    ) -> Iterator[Layout]:
        for level in range(len(self.options.lods)):
            for part in parts:
                part.node.data.name = "~"
                part.node.data = part.levels[level]
                part.node.data.name = part.name
            levels = {part.node.name: level for part in parts}
            if level:
                yield Layout(self._stem(stem, f"_LOD{level}"), objects, levels)
            else:
                yield Layout(self._stem(stem), [*objects, *colliders, *sockets], levels, [o.name for o in colliders])

    def _level_objects(self, part: Part) -> list[bpy.types.Object]:
        made = []
        for index, mesh in enumerate(part.levels):
            made.append(obj := part.node.copy())
            bpy.context.scene.collection.objects.link(obj)
            obj.animation_data_clear()
            obj.constraints.clear()
            obj.data = mesh
            obj.name = mesh.name = f"{part.name}_LOD{index}"
        return made

    def _colliders(self, anchor: bpy.types.Object | None, pattern: str, name: str = "") -> list[bpy.types.Object]:
        made = []
        for number, mesh in enumerate(self.pieces.get(anchor, ()), 1):
            owner = name or (anchor.name if anchor else self.report.name).encode()[:40].decode(errors="ignore")
            plain = pattern.format(owner, number)
            mesh.name = self._own[mesh].marked(plain) if mesh in self._own else plain
            made.append(create_object(mesh.name, mesh))
            made[-1].parent = anchor
        return made

    def _stem(self, stem: str, ending: str = "") -> str:
        return unique_name(stem + ending, self._stems)


def _unparent(obj: bpy.types.Object, world: Matrix) -> None:
    world, obj.parent = world.copy(), None
    obj.delta_location, obj.matrix_parent_inverse, obj.matrix_basis = (0, 0, 0), Matrix(), world


def _adopt(parent: bpy.types.Object, child: bpy.types.Object) -> None:
    _unparent(child, Matrix())
    child.parent, child.parent_type = parent, "OBJECT"
