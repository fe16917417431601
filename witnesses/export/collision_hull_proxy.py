import math
from collections.abc import Mapping
from typing import Any

import bmesh
import bpy
from mathutils import Matrix

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.convex_collider import convex_collider
from ...measure import geometry, topology
from ...measure.mesh_arrays import MeshArrays
from ...modeling import shapes
from ...modeling.captions import Caption
from ...modeling.markers import wire_over
from ...modeling.round_parts import add_revolved
from ...modeling.studio import Shot
from ...modeling.subjects import hydrant

ROUNDING = 1e-5


class CollisionHullProxy(Witness):
    """Convex hulls of a coarse cage, widened by sec(pi / n), contain a round model in at most 255 triangles each.

    255 is Unity's limit for a convex collider, and the hull of the render mesh itself is far over it. So each
    part gets a cage of n sides. With its corners on the part's circle, the cage's sides cut inside it, to
    cos(pi / n) of the radius: divide by that. `bmesh.ops.convex_hull` only adds faces. The faces that were
    there stay, and so do the vertices that it had no use for.

    A model with no such cage gets a hull that is grown from its own vertices, and then swollen to hold the rest.
    """

    tags = ("export", "meshes", "colliders")
    still = "A red fire hydrant inside the green wire shell of its six convex hulls, and those hulls alone beside it."
    sides = Param(8, min=3, max=24, help="Sides of each part's cage")

    watertight = Gate("Every edge of a hull has two faces", equals=2)
    euler = Gate("V - E + F is 2", equals=2)
    outward = Gate("The signed volume is positive", above=0)
    convex = Gate("No corner is in front of one of its faces", at_most=ROUNDING)
    triangles = Gate("Triangles in a hull", at_most=255)
    contains = Gate("No vertex of a part is outside its hull", at_most=ROUNDING)
    grown = Gate("A hull grown from the vertices is convex, holds them all and keeps to the limit", at_most=ROUNDING)

    keep_faces = Falsifier("Hull the cage without deleting its faces", trips=watertight)
    keep_unused = Falsifier("Leave the vertices that the hull did not use", trips=euler)
    mirror_hull = Falsifier("Mirror a hull without flipping its faces", trips=outward)
    cage_as_hull = Falsifier("Use the cage as it is", trips=convex)
    hull_dense = Falsifier("Hull the render mesh", trips=triangles)
    no_inflation = Falsifier("Put the cage's corners on the part's own radius", trips=contains)
    sampled = Falsifier("Grow a hull from every tenth vertex, to save time", trips=grown)

    def stage(self) -> list[tuple[bpy.types.Object, bpy.types.Object]]:
        parts = [hydrant.hydrant_part(name) for name in hydrant.PARTS]
        return [(part, self.hull_of(part)) for part in parts]

    def hull_of(self, part: bpy.types.Object) -> bpy.types.Object:
        profile, matrix = hydrant.PARTS[part.name]
        inflation = 1.0 if self.no_inflation else 1 / math.cos(math.pi / self.sides)

        def build(bm: bmesh.types.BMesh) -> None:
            if self.hull_dense:
                bm.from_mesh(part.data)
            else:
                add_revolved(bm, [(radius * inflation, along) for radius, along in profile], self.sides, matrix)
            if self.cage_as_hull:
                return
            if not self.keep_faces:
                bmesh.ops.delete(bm, geom=bm.edges, context="EDGES_FACES")
            bmesh.ops.convex_hull(bm, input=bm.verts)
            if not self.keep_unused:
                bmesh.ops.delete(bm, geom=[vert for vert in bm.verts if not vert.link_faces], context="VERTS")
            if self.mirror_hull:
                bm.transform(Matrix.Scale(-1, 4, (1, 0, 0)))

        hull = shapes.mesh_object(f"{part.name} Hull", build)
        hull.display_type = "WIRE"
        return hull

    def measure(self, pairs: list[tuple[bpy.types.Object, bpy.types.Object]]) -> Readings:
        for part, proxy in pairs:
            hull, points = MeshArrays.of(proxy.data), MeshArrays.of(part.data).positions
            yield self.watertight.of(topology.faces_per_edge(hull), label=part.name)
            yield self.euler.of(topology.euler_number(hull), label=part.name)
            yield self.outward.of(geometry.signed_volume(hull), label=part.name)
            yield self.convex.of(geometry.heights_above(hull, hull.positions), label=part.name)
            yield self.triangles.of(hull.triangle_count, label=part.name)
            # A convex shape that holds the vertices holds the faces between them too.
            yield self.contains.of(geometry.heights_above(hull, points), label=part.name)

        points = MeshArrays.of(pairs[0][0].data).positions
        hull = MeshArrays.from_triangles(*convex_collider(points[:: 10 if self.sampled else 1].astype(float)))
        yield self.grown.of(geometry.heights_above(hull, hull.positions), label="convex")
        yield self.grown.of(geometry.heights_above(hull, points), label="holds them")
        yield self.grown.of(hull.triangle_count, expected=255, label="triangles")

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        hulls = [bpy.data.objects[f"{name} Hull"] for name in hydrant.PARTS]
        model = [obj for obj in bpy.data.objects if obj not in hulls]
        for hull in hulls:
            wire_over(hull, 0.003, (0.1, 0.9, 0.3)).parent = None
            wire_over(hull, 0.004, (0.02, 0.3, 0.08))
            hull.location = (0.75, 0.2, 0)
        captions = [
            Caption(model, "Inside its shell"),
            Caption(hulls, f"{len(hulls)} convex hulls", f"up to {readings['triangles']} triangles each"),
        ]
        return Shot(azimuth=16, elevation=14, captions=captions)
