"""A glTF file as a `Scene`, by the specification: nodes, instances, skins, morph targets and animations."""

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...measure import glb_pose
from ...measure.corners import triangle_crosses
from ...measure.glb import Glb
from ...measure.mesh_arrays import Floats, Indices
from ..engines import Target
from .fine_shading import bitangent_side
from .gltf_materials import read_material
from .images import Images
from .scene import PLAIN, Material, Moment, Primitive, Scene, joint_points, moments_of, numbered, unit, with_area

_PLAIN = replace(PLAIN, double_sided=False)
_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_Nodes = list[dict[str, Any]]


def named_clips(glb: Glb) -> dict[str, dict[str, Any]]:
    """The animations that move something, under the names that they have in Blender and so in the output."""
    found: dict[str, dict[str, Any]] = {}
    for index, animation in enumerate(glb.document.get("animations", ())):
        name = wanted = animation.get("name") or f"Anim_{index}"
        for number in range(1, len(found) + 1):
            if name in found:
                name = f"{wanted}.{number:03}"
        found[name] = animation
    return {name: each for name, each in found.items() if any(glb_pose.node_channels(each))}


@dataclass(frozen=True)
class _Drawn:
    """One primitive of one node, or of one of its instances."""

    name: str
    node: int
    primitive: dict[str, Any]
    instance: Floats


class GltfReader:
    """`matrix` leads from Z up to the asset's space. `shown` picks the parts, given the names of all."""

    def __init__(self, glb: Glb, matrix: Floats, rate: float, shown: Callable[[list[str]], set[str]] = set) -> None:
        self._glb, self._matrix, self._rate = glb, matrix @ glb_pose.Z_UP, rate
        self._nodes: _Nodes = glb.document.get("nodes", [])
        self._array = functools.cache(glb.accessor)
        drawn = list(self._walk())
        names = shown([each.name for each in drawn])
        self._drawn = [each for each in drawn if each.name in names]
        self._clips = named_clips(glb)
        self._joints = self._moving_joints()
        self._pivots = {e.node: e.name for e in self._drawn if self._clips and "skin" not in self._nodes[e.node]}
        self._posed = functools.lru_cache(1)(self._pose)
        self._frames = {
            name: [math.floor(seconds * rate + 0.01) for seconds in glb_pose.time_range(glb, animation)]
            for name, animation in self._clips.items()
        }
        self._lengths = {name: end - start for name, (start, end) in self._frames.items()}

    @property
    def moments(self) -> list[Moment]:
        morphs = max((len(each.primitive.get("targets", ())) for each in self._drawn), default=0)
        return moments_of(self._lengths, morphs)

    def scene(self, moments: Sequence[Moment], stance: Moment | None, images: Images, target: Target) -> Scene:
        """Drawn at `stance`, or as the file stores it. A clip that the file lacks gives no pose."""
        material = functools.cache(lambda index: read_material(self._glb, index, images, target))
        primitives, points, start = [], [np.empty((0, 3), dtype=np.float32)], 0
        for drawn, placed, moves, weights in self._placed([stance]):
            placed, moves, weights = placed[0], moves[0], weights[:1]
            named = drawn.primitive["attributes"]
            faces = self._faces(drawn.primitive, len(placed))
            faces = faces[with_area(faces, placed)]
            linear = moves[..., :3]
            if np.mean(np.linalg.det(linear[:100] if linear.ndim == 3 else linear)) < 0:
                faces = faces[:, ::-1]
            if "NORMAL" in named:
                normals = self._morphed(drawn.primitive, "NORMAL", weights)[0]
                turn = linear if linear.ndim == 3 else np.linalg.pinv(linear).T
                normals = unit(np.einsum("...ij,...j->...i", turn, normals))[faces]
            else:
                normals = unit(triangle_crosses(placed[faces]))[:, None].repeat(3, axis=1)
            uvs = {
                key: self._array(named[key])[faces] * (1, -1) + (0, 1) for key in named if key.startswith("TEXCOORD_")
            }
            colours = {}
            if "COLOR_0" in named:
                stored = self._array(named["COLOR_0"])
                colours["COLOR_0"] = np.pad(stored, ((0, 0), (0, 4 - stored.shape[1])), constant_values=1)[faces]
            look = material(drawn.primitive.get("material")) if colours or "material" in drawn.primitive else _PLAIN
            side = self._bitangent_side(drawn.primitive, look)
            primitives.append(Primitive(drawn.name, look, faces + start, normals, uvs, colours, side))
            points.append(placed)
            start += len(placed)
        standing = self._joint_matrices([stance])[0]
        points.append(joint_points(standing, standing))
        poses: dict[Moment, Floats] = {}
        for clip, group in itertools.groupby(moments, lambda moment: moment.clip):
            if (own := list(group)) and (not clip or clip in self._clips):
                parts = [*(each[1] for each in self._placed(own)), joint_points(self._joint_matrices(own), standing)]
                poses |= zip(own, np.concatenate(parts, axis=1), strict=True)
        joints = numbered(
            [self._nodes[index].get("name", "") for index in self._joints], [*self._pivots.values()], start
        )
        return Scene(primitives, np.concatenate(points), poses, joints, self._lengths)

    def _moving_joints(self) -> list[int]:
        found: set[int] = set()
        for drawn in self._drawn:
            node, named = self._nodes[drawn.node], drawn.primitive["attributes"]
            if "skin" in node and "JOINTS_0" in named:
                used = np.bincount(self._array(named["JOINTS_0"])[self._array(named["WEIGHTS_0"]) > 0])
                found.update(itertools.compress(self._glb.document["skins"][node["skin"]]["joints"], used))
        return sorted(found)

    def _joint_matrices(self, moments: Sequence[Moment | None]) -> Floats:
        nodes = [*self._joints, *self._pivots]
        return np.broadcast_to(self._posed(*moments)[1][:, nodes], (len(moments), len(nodes), 4, 4))

    def _bitangent_side(self, primitive: dict[str, Any], look: Material) -> float:
        named, bumps = primitive["attributes"], look.inputs.get("Normal")
        if not (bumps and bumps.texture and {"NORMAL", "TANGENT", bumps.texture.uv_map} <= named.keys()):
            return 1.0
        points, uvs, normals, tangents = (
            self._array(named[key]) for key in ("POSITION", bumps.texture.uv_map, "NORMAL", "TANGENT")
        )
        faces = self._faces(primitive, len(points))
        faces = faces[:: len(faces) // 1000 + 1]
        given = points[faces].astype(np.float64), uvs[faces] * (1.0, -1.0), normals[faces[:, 0]], tangents[faces[:, 0]]
        return bitangent_side(*given) if len(faces) else 1.0

    def _walk(self) -> Iterator[_Drawn]:
        document = self._glb.document
        scenes = document.get("scenes") or [{"nodes": range(len(self._nodes))}]
        pending, seen = list(scenes[document.get("scene", 0)].get("nodes", ()))[::-1], set()
        while pending:
            node = self._nodes[index := pending.pop()]
            extensions = node.get("extensions", {})
            if index in seen or not extensions.get("KHR_node_visibility", {}).get("visible", True):
                continue
            seen.add(index)
            pending += node.get("children", [])[::-1]
            if "mesh" not in node:
                continue
            mesh = document["meshes"][node["mesh"]]
            name = node.get("name") or mesh.get("name") or f"Mesh_{node['mesh']}"
            given = extensions.get("EXT_mesh_gpu_instancing", {}).get("attributes", {})
            columns = {key.lower(): self._array(each) for key, each in given.items()}
            rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)] or [{}]
            for primitive in mesh["primitives"]:
                if primitive.get("mode", _TRIANGLES) >= _TRIANGLES and "POSITION" in primitive["attributes"]:
                    yield from (_Drawn(name, index, primitive, glb_pose.local_matrix(row)) for row in rows)

    def _pose(self, *moments: Moment | None) -> tuple[dict[tuple[int, str], Floats], Floats]:
        """What the moments' clip sets, and the nodes' matrices in the asset's space."""
        first, values = moments[0], {}
        if first and first.clip in self._clips:
            frames = self._frames[first.clip][0] + np.array([each.frame for each in moments if each])
            values = glb_pose.played(self._glb, self._clips[first.clip], frames / self._rate)
        worlds = self._matrix @ glb_pose.world_matrices(self._nodes, values)
        return values, worlds if values else worlds[None]

    def _placed(self, moments: Sequence[Moment | None]) -> Iterator[tuple[_Drawn, Floats, Floats, Floats]]:
        """At each of these moments, which are of one clip or of none: each primitive's vertices, the 3 x 4 matrix of
        all or of each of them, and its morph weights. Matrices that do not change are given once."""
        document, first, (values, worlds) = self._glb.document, moments[0], self._posed(*moments)
        joints = functools.cache(lambda skin: glb_pose.joint_matrices(self._glb, document["skins"][skin], worlds))
        for drawn in self._drawn:
            node, named = self._nodes[drawn.node], drawn.primitive["attributes"]
            stored = node.get("weights", document["meshes"][node["mesh"]].get("weights", ()))
            weights = values.get((drawn.node, "weights"), np.tile(stored, (len(moments), 1)))
            if first and not first.clip:
                targets = np.arange(len(drawn.primitive.get("targets", ())))
                at_rest = np.pad(stored, (0, len(targets)))[: len(targets)]
                rows = [at_rest if each.weighted else targets == each.morph for each in moments if each]
                weights = np.array(rows, dtype=np.float64)
            local = self._morphed(drawn.primitive, "POSITION", weights)
            with np.errstate(invalid="ignore"):
                if "skin" in node and "JOINTS_0" in named:
                    moves = self._blended(named, joints(node["skin"])[:, :, :3].astype(np.float32))
                    placed = sum((moves[..., axis] * local[..., axis, None] for axis in range(3)), moves[..., 3])
                else:
                    moves = (worlds[:, drawn.node] @ drawn.instance)[:, :3]
                    placed = local @ moves[..., :3].swapaxes(1, 2) + moves[:, None, :, 3]
            yield drawn, placed.astype(np.float32), moves, weights

    def _blended(self, named: dict[str, int], joints: Floats) -> Floats:
        sets = range(sum(key.startswith("JOINTS_") for key in named))
        indices, shares = (np.hstack([self._array(named[f"{key}_{n}"]) for n in sets]) for key in ("JOINTS", "WEIGHTS"))
        shares = shares.astype(np.float32)
        shares[~shares.any(axis=1), 0] = 1
        shares /= shares.sum(axis=1, keepdims=True)
        table = joints.swapaxes(0, 1).reshape(joints.shape[1], -1)
        blended = np.zeros((len(shares), table.shape[1]), dtype=np.float32)
        for slot in np.flatnonzero(shares.any(axis=0)):
            blended += shares[:, slot, None] * table.take(indices[:, slot], axis=0, mode="clip")
        return blended.reshape(-1, len(joints), 3, 4).swapaxes(0, 1)

    def _morphed(self, primitive: dict[str, Any], attribute: str, weights: Floats) -> Floats:
        """For each row of `weights`."""
        values = np.tile(self._array(primitive["attributes"][attribute]).astype(np.float32), (len(weights), 1, 1))
        targets = primitive.get("targets", ())
        for row, column in np.argwhere(weights[:, : len(targets)]):
            if attribute in targets[column]:
                values[row] += np.float32(weights[row, column]) * self._array(targets[column][attribute])
        return values

    def _faces(self, primitive: dict[str, Any], vertices: int) -> Indices:
        order = (
            self._array(primitive["indices"])[:, 0].astype(np.int64) if "indices" in primitive else np.arange(vertices)
        )
        steps, mode = np.arange(max(len(order) - 2, 0)), primitive.get("mode", _TRIANGLES)
        if mode == _STRIP:
            return order[np.column_stack([steps, steps + 1 + steps % 2, steps + 2 - steps % 2])]
        if mode == _FAN:
            return order[np.column_stack([steps + 1, steps + 2, 0 * steps])]
        return order[: len(order) // 3 * 3].reshape(-1, 3)
