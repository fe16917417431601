from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.bmesh_edit import edited
from ...idioms.principled_material import principled_material
from ...measure import geometry, topology
from ...measure.mesh_arrays import MeshArrays
from ...modeling import shapes
from ...modeling.captions import right, wrong
from ...modeling.round_parts import rods_on
from ...modeling.studio import Shot
from ...modeling.subjects.valve import DEFECTS, valve


class MeshHygieneAudit(Witness):
    """A clean game mesh has none of nine defects, and each of them can be found by counting.

    Blender stores them all without a word: even `mesh.validate()` finds nothing to mend. Count the
    faces at each edge: one is a hole, three a fin, and two that run the same way a flipped face. A mesh that is
    wholly inside out passes all of that, and only its signed volume tells. V - E + F is 2 for each closed
    shell with no tunnel through it, so a model that is meant to have one expects 2 less.
    """

    tags = ("export", "meshes")
    still = "Two brass valves: one clean, and one with a hole, a fin and other defects outlined in red."
    segments = Param(16, min=6, max=96, help="Segments round the valve's body")

    valid = Gate("mesh.validate() finds nothing to mend", equals=False)
    ngons = Gate("Faces of more than four corners", equals=0)
    loose = Gate("Loose vertices", equals=0)
    overshared = Gate("Edges of three faces or more", equals=0)
    open_edges = Gate("Edges of one face", equals=0)
    zero_area = Gate("Faces of no area", equals=0)
    winding = Gate("Edges between faces of opposite winding", equals=0)
    volume = Gate("Every shell's signed volume is positive", above=0)
    euler = Gate("V - E + F is 2 for each shell")
    buried = Gate("Shells buried in another", equals=0)

    repeated_corner = Falsifier("Name one vertex twice in a face, which validate does find", trips=valid)
    ngon = Falsifier("Split an edge and leave its faces with five corners", trips=ngons)
    loose_vertex = Falsifier("Leave a stray vertex", trips=loose)
    fin = Falsifier("Hang a third face on an edge", trips=overshared)
    hole = Falsifier("Delete a face", trips=open_edges)
    sliver = Falsifier("Snap a vertex onto its neighbour without merging", trips=zero_area)
    flipped_face = Falsifier("Flip one face", trips=winding)
    inside_out = Falsifier("Flip every face", trips=volume)
    ring = Falsifier("Add a part with a tunnel through it", trips=euler)
    buried_ball = Falsifier("Model the ball that nobody can see", trips=buried)

    def stage(self) -> bpy.types.Object:
        obj = valve("Valve", self.segments)
        if self.repeated_corner:
            obj.data.loops[2].vertex_index = obj.data.loops[0].vertex_index
        elif self.mistake:
            with edited(obj.data) as bm:
                DEFECTS[self.mistake](bm)
        return obj

    def measure(self, obj: bpy.types.Object) -> Readings:
        yield self.valid.of(obj.data.validate())
        mesh = MeshArrays.of(obj.data)
        yield self.ngons.of(len(topology.ngons(mesh)))
        yield self.loose.of(len(topology.loose_vertices(mesh)))
        yield self.overshared.of(len(topology.overshared_edges(mesh)))
        yield self.open_edges.of(len(topology.open_edges(mesh)))
        yield self.zero_area.of(len(geometry.zero_area_faces(mesh)))
        yield self.winding.of(len(topology.mixed_winding_edges(mesh)))
        yield self.volume.of(geometry.shell_volumes(mesh))
        yield self.euler.of(topology.euler_number(mesh), expected=2 * topology.shell_count(mesh))
        yield self.buried.of(len(geometry.buried_shells(mesh)))

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        faulty = valve("Faulty", self.segments)
        with edited(faulty.data) as bm:
            for name in ("hole", "flipped-face", "ngon", "fin", "sliver", "loose-vertex"):
                DEFECTS[name](bm)
        mesh, red = MeshArrays.of(faulty.data), principled_material("Mark", (1.0, 0.02, 0.02), emission=1.0)
        faces = np.append(topology.ngons(mesh), geometry.zero_area_faces(mesh))
        outlines = mesh.corner_edges[np.isin(mesh.corner_faces, faces)]
        edges = np.concatenate([outlines, topology.open_edges(mesh), topology.mixed_winding_edges(mesh)])
        rods_on(faulty, mesh.positions[mesh.edges[edges]], 0.016, red)
        for point in mesh.positions[topology.loose_vertices(mesh)]:
            shapes.sphere("Loose", 0.045, point, red, 12).parent = faulty
        clean = bpy.data.objects["Valve"]
        for obj, x in ((clean, -1.3), (faulty, 1.3)):
            obj.location.x, obj.rotation_euler.z = x, 0.25
        captions = [right(clean, "Clean"), wrong(faulty, "Six defects", "a hole, a fin, an n-gon and more")]
        return Shot(azimuth=0, elevation=14, captions=captions)
