import math
from collections.abc import Mapping
from itertools import product
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Vector

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.principled_material import principled_material
from ...measure import geometry, topology
from ...measure.mesh_arrays import MeshArrays
from ...modeling import shapes
from ...modeling.captions import right, wrong
from ...modeling.studio import Shot
from ...modeling.subjects.stitched_ball import inflate
from ...modeling.wrong_twin import wrong_twin

PHI = (1 + math.sqrt(5)) / 2
WHITE, BLACK = 0, 1


class SoccerBallGoldberg(Witness):
    """An icosahedron cut at the thirds of its edges is a soccer ball: 12 pentagons and 20 hexagons.

    Counts alone do not prove a shape. A cut dodecahedron has the same 60 vertices, 90 edges and 32 faces, and a
    cut at any other ratio has the same panels, flat and on one sphere, with seams of two lengths. Faces do not
    come in the order they were made, since a bmesh puts new ones in the places of deleted ones. So a panel gets
    its material by its number of corners.
    """

    tags = ("meshes", "bmesh")
    still = "A soccer ball of black pentagons and white hexagons, beside one with twelve of its hexagons black instead."
    radius = Param(1.0, min=0.05, max=10.0, help="From the centre to each corner, in metres")

    euler = Gate("V - E + F is 2", equals=2)
    degree = Gate("Three edges meet at every vertex", equals=3)
    counts = Gate("It has 60 vertices, 90 edges and 32 faces", equals=(60, 90, 32))
    panels = Gate("It has 12 pentagons and 20 hexagons", equals=(12, 20))
    flat = Gate("Every panel is flat, as a share of the radius", equals=0, within=1e-6)
    on_sphere = Gate("Every vertex lies on one sphere", relative=1e-6)
    seams = Gate("Every edge is 4 r / sqrt(58 + 18 sqrt 5) long", relative=1e-5)
    black = Gate("Black panels have 5 corners, white ones 6")

    skip_fill = Falsifier("Leave the cut corners open", trips=euler)
    triangulate = Falsifier("Triangulate the panels", trips=degree)
    octahedron = Falsifier("Start from an octahedron", trips=counts)
    dodecahedron = Falsifier("Start from a dodecahedron", trips=panels)
    round_points = Falsifier("Round the cut points to two places", trips=flat)
    keep_size = Falsifier("Take the uncut solid's radius for the ball's", trips=on_sphere)
    cut_quarters = Falsifier("Cut at a quarter of each edge", trips=seams)
    by_index = Falsifier("Paint the last twelve faces black, as the pentagons were made last", trips=black)

    def stage(self) -> bpy.types.Object:
        ball = shapes.mesh_object("Ball", self.build)
        for name, shade in (("White", 0.8), ("Black", 0.015)):
            ball.data.materials.append(principled_material(name, (shade,) * 3, roughness=0.4))
        for face in ball.data.polygons:
            is_black = face.index >= 20 if self.by_index else len(face.vertices) == 5
            face.material_index = BLACK if is_black else WHITE
        return ball

    def corners(self) -> list[Vector]:
        """Of the uncut solid: some points, with every change of sign and every turn of the axes."""
        seeds: dict[str, list[shapes.Point]] = {
            "octahedron": [(1, 0, 0)],
            "dodecahedron": [(1, 1, 1), (0, 1 / PHI, PHI)],
        }
        signed = [
            point
            for seed in seeds.get(self.mistake or "", [(0, 1, PHI)])
            for point in product(*((c, -c) for c in seed))
        ]
        return [Vector(point) for point in sorted({point[i:] + point[:i] for point in signed for i in range(3)})]

    def build(self, bm: bmesh.types.BMesh) -> None:
        solid = [bm.verts.new(point.normalized() * self.radius) for point in self.corners()]
        bmesh.ops.convex_hull(bm, input=solid)
        bm.normal_update()
        bmesh.ops.dissolve_limit(bm, angle_limit=0.01, edges=bm.edges)

        ratio, cuts = 1 / 4 if self.cut_quarters else 1 / 3, {}
        for start, end in [(vert, edge.other_vert(vert)) for vert in solid for edge in vert.link_edges]:
            point = start.co.lerp(end.co, ratio)
            point = point if self.keep_size else point.normalized() * self.radius
            cuts[start, end] = bm.verts.new([round(c, 2) for c in point] if self.round_points else point)
        for face in list(bm.faces):
            sides = [(loop.vert, loop.link_loop_next.vert) for loop in face.loops]
            bm.faces.new([cut for start, end in sides for cut in (cuts[start, end], cuts[end, start])])
        bmesh.ops.delete(bm, geom=solid, context="VERTS")
        if not self.skip_fill:
            bmesh.ops.holes_fill(bm, edges=bm.edges)
        bmesh.ops.recalc_face_normals(bm, faces=bm.faces)
        if self.triangulate:
            bmesh.ops.triangulate(bm, faces=bm.faces)

    def measure(self, ball: bpy.types.Object) -> Readings:
        mesh = MeshArrays.of(ball.data)
        yield self.euler.of(topology.euler_number(mesh))
        yield self.degree.of(topology.vertex_degrees(mesh))
        yield self.counts.of(mesh.counts)
        yield self.panels.of([np.count_nonzero(mesh.face_sizes == size) for size in (5, 6)])
        spokes = mesh.positions[mesh.corner_verts] - geometry.face_centres(mesh)[mesh.corner_faces]
        yield self.flat.of((spokes * geometry.face_normals(mesh)[mesh.corner_faces]).sum(axis=1) / self.radius)
        yield self.on_sphere.of(np.linalg.norm(mesh.positions, axis=1), expected=self.radius)
        yield self.seams.of(geometry.edge_lengths(mesh), expected=4 * self.radius / math.sqrt(58 + 18 * math.sqrt(5)))
        paints = [ball.data.materials[face.material_index].name for face in ball.data.polygons]
        yield self.black.of(mesh.face_sizes, expected=[5 if paint == "Black" else 6 for paint in paints])

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        ball, (patchy,) = bpy.data.objects["Ball"], wrong_twin(self, "by_index", (2.4 * self.radius, 0, 0))
        for each in (ball, patchy):
            inflate(each, self.radius)
        return Shot(azimuth=0, captions=[right(ball, "Black by corner count"), wrong(patchy, "Black by face index")])
