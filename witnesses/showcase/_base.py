"""What every prop must prove, and the mistakes that show it can fail."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

import bpy
import numpy as np
from numpy.typing import NDArray

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...core.check import Check
from ...core.description import Value
from ...core.witness import describe
from ...idioms.evaluated_mesh import evaluated_mesh
from ...measure import geometry
from ...measure.contact import floating_faces
from ...measure.fbx import Fbx
from ...measure.mesh_arrays import MeshArrays
from ...modeling import scenery
from ...modeling.kit import Kit
from ...modeling.studio import Shot
from ...pipeline.audit.auditing import audit_objects
from ...pipeline.audit.profiles import profile_from
from ...pipeline.feeds import disconnect, feeds_of
from ...pipeline.loading import materials_of
from ...pipeline.prepare.gates import MAX_COLLIDER_TRIANGLES
from ...pipeline.prepare.options import Options
from ...pipeline.prepare.run import prepare
from ...pipeline.roles import COLLIDER, is_default_name, role_of

TOUCHING = 0.004
FINEST = 0.8  # Of the modelled triangles. The normal map keeps what the rest showed.
LODS = (1.0, 0.5, 0.25)
# A prop may not have what other models have on purpose. Its wear is vertex colour, which `prepare` then bakes.
_NAMED = dict.fromkeys(("open-edges", "missing-uvs", "degenerate-uvs", "overlapping-uvs"), "warning")
STRICT = profile_from({"extends": "unity", "severities": _NAMED | {"unshown-shading": "off"}}, "props")


class Prop(Witness, abstract=True):
    """A prop gives its parts in `build`, and declares `still`, `real_size` and perhaps `budget` and `shot`."""

    tags = ("showcase",)
    # The least and the most that the longest side of such a thing measures, in metres.
    real_size: ClassVar[tuple[float, float]]
    # The most triangles that it may have, whatever its parameters.
    budget: ClassVar[int] = 6000
    # Much less, and thin pieces and bevels get no texel of their own.
    bake_size: ClassVar[int] = 1024
    shot: ClassVar[Shot] = Shot(azimuth=32, elevation=20)
    # For the still, a part that shines on its surroundings, and how many watts.
    glow: ClassVar[tuple[str, float] | None] = None

    seed = Param(0, min=0, max=9999, help="Another seed makes another one of the same kind")

    named = Gate("No object, mesh or material has a default name", equals=0)
    triangles = Gate("It keeps to its triangle budget", at_most=...)
    raw_edges = Gate("Few of the edges, by length, are raw right angles", at_most=0.02)
    floating = Gate("No piece floats free of the ground and the rest", equals=0)
    sized = Gate("Its longest side is that of the real thing, in metres", between=...)
    audit = Gate("The audit for Unity finds nothing, not even a warning", equals=0)
    exported = Gate("Read back, Unity's files keep the shape, names and textures, inside their collider", equals=0)
    lod_ratios = Gate("In the file, the LODs have a half and a quarter of the triangles", equals=LODS, within=0.03)
    collider = Gate("The collider has no more triangles than Unity takes", between=(4, MAX_COLLIDER_TRIANGLES))
    baked = Gate("The normal maps give back this share of the shading that decimation removed", at_least=0.5)

    default_name = Falsifier("Leave a part called Cube", trips=named)
    subdivide = Falsifier("Leave a Subdivision modifier on every part", trips=triangles)
    block_out = Falsifier("Leave every piece the box that it was drafted as", trips=raw_edges)
    lift_part = Falsifier("Leave a part in the air above the rest", trips=floating)
    centimetres = Falsifier("Take centimetres for metres", trips=sized)
    skip_uvs = Falsifier("Leave a part without UVs", trips=audit)
    starve = Falsifier("Ask for the whole prop in 24 triangles", trips=exported)
    skip_decimate = Falsifier("Leave every LOD all but whole", trips=lod_ratios)
    skip_collider = Falsifier("Export it with no collider", trips=collider)
    skip_bake = Falsifier("Decimate it and bake no normals", trips=baked)

    @classmethod
    def title(cls) -> str:
        return cls.name.replace("-", " ").title()

    @classmethod
    def add_to(cls, collection: bpy.types.Collection, params: Mapping[str, Value]) -> bpy.types.Object:
        """Make one outside any check. Parameters that are left out have their defaults."""
        check = Check(cls, describe(cls, Path()), version=bpy.app.version, folder=Path(), params=params)
        return cls(check).make(collection)

    def build(self, kit: Kit) -> None:
        raise NotImplementedError

    def make(self, collection: bpy.types.Collection) -> bpy.types.Object:
        """The prop's root, with its parts under it. This alone also runs in a person's Blender."""
        kit = Kit(self.title(), self.seed)
        self.build(kit)
        if self.block_out:
            kit.block_out()
        return kit.objects(collection)

    def stage(self) -> bpy.types.Object:
        root = self.make(bpy.context.scene.collection)
        part = root.children[-1]
        if self.default_name:
            part.name = "Cube"
        if self.subdivide:
            levels = math.ceil(math.log(self.budget / whole_mesh(root)[0].triangle_count, 4))
            for each in root.children:
                each.modifiers.new("Subdivision", "SUBSURF").levels = levels
        if self.lift_part:
            part.location.z += whole_mesh(root)[0].positions[:, 2].max() + 0.1
        if self.centimetres:
            root.scale *= 100
        if self.skip_uvs:
            part.data.uv_layers.remove(part.data.uv_layers[0])
        if self.skip_bake:  # Or its bumps would be baked with its colours, and the lost shape along with them.
            for material in materials_of(root.children):
                if bumps := feeds_of(material).get("Normal"):
                    disconnect(bumps.socket)
        return root

    def measure(self, root: bpy.types.Object) -> Readings:
        data = [root, *(each for part in root.children for each in (part, part.data, *part.data.materials))]
        unnamed = {each.name for each in data if is_default_name(each.name)}
        yield self.named.of(len(unnamed), label=", ".join(sorted(unnamed)))

        mesh, owners = whole_mesh(root)
        yield self.triangles.of(mesh.triangle_count, expected=self.budget)
        lengths, angles = geometry.edge_lengths(mesh), np.degrees(geometry.dihedral_angles(mesh))
        yield self.raw_edges.of(lengths[np.abs(angles - 90) < 10].sum() / lengths.sum())
        loose = floating_faces(mesh, TOUCHING)
        yield self.floating.of(len(loose), label=", ".join(dict.fromkeys(owners[loose])))
        yield self.sized.of((np.ptp(mesh.positions, axis=0) * root.scale).max(), expected=self.real_size)
        findings = audit_objects([root, *root.children], STRICT).findings
        yield self.audit.of(len(findings), label="; ".join(map(str, findings[:3])))
        yield from self._shipped(root, mesh.triangle_count)

    def _shipped(self, root: bpy.types.Object, triangles: int) -> Readings:
        options = Options(
            "unity",
            budget=24 if self.starve else round(triangles * FINEST),
            lods=(1.0, 0.999, 0.998) if self.skip_decimate else LODS,
            collider="none" if self.skip_collider else "convex",
            bake_normals=not self.skip_bake,
            bake_size=self.bake_size,
        )
        report = prepare([root, *root.children], self.name, self.folder, options)
        faults = report.failures
        yield self.exported.of(len(faults), label="; ".join(map(str, faults[:3])))
        yield self.lod_ratios.of([lod.triangles / report.lods[0].triangles for lod in report.lods])
        yield self.collider.of(sum(map(collider_triangles, (self.folder / report.name).glob("*.fbx"))))
        yield self.baked.of(math.nan if report.detail_kept is None else report.detail_kept)

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        if self.glow:
            part = bpy.data.objects[f"{self.title()} {self.glow[0]}"]
            part.visible_shadow = False
            lamp = scenery.light("Glow", "POINT", self.glow[1], MeshArrays.of(part.data).positions.mean(axis=0))
            lamp.data.color, lamp.data.shadow_soft_size = (1.0, 0.42, 0.1), 0.03
        return self.shot


def collider_triangles(path: Path) -> int:
    """Of the meshes in an FBX file that are named as colliders. A face's last index is stored negated."""
    meshes = [node for node in Fbx.read(path).objects("Geometry") if role_of(node.label).kind == COLLIDER]
    indices = (values for node in meshes for values in node.child("PolygonVertexIndex").values)
    return sum(len(each) - 2 * int((each < 0).sum()) for each in indices)


def whole_mesh(root: bpy.types.Object) -> tuple[MeshArrays, NDArray[np.str_]]:
    """All that the parts show as one mesh in the root's space, and the name of each face's part."""
    parts = []
    for part in root.children:
        with evaluated_mesh(part) as mesh:
            parts.append(MeshArrays.of(mesh, part.matrix_basis))
    starts = np.cumsum([0] + [len(part.positions) for part in parts[:-1]])
    whole = MeshArrays.from_faces(
        np.concatenate([part.positions for part in parts]),
        np.concatenate([part.corner_verts + start for part, start in zip(parts, starts, strict=True)]),
        np.concatenate([part.face_sizes for part in parts]),
    )
    return whole, np.repeat([part.name for part in root.children], [len(part.face_starts) for part in parts])
