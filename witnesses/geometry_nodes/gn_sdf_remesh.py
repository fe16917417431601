from collections.abc import Mapping
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.bmesh_edit import edited
from ...idioms.evaluated_mesh import evaluated_mesh
from ...idioms.principled_material import principled_material
from ...measure import topology
from ...measure.mesh_arrays import MeshArrays
from ...modeling.captions import Caption
from ...modeling.node_graph import GeometryGraph
from ...modeling.studio import Shot
from ...modeling.subjects.cutaway import cutaway

# The height of each ball's centre, and its radius.
BALLS = ((0.6, 0.6), (1.35, 0.45), (1.9, 0.32))


class GnSdfRemesh(Witness):
    """An SDF grid is meshed by Grid to Mesh at level 0, into one closed skin that has lost its material.

    A grid is not a volume: its link into Volume to Mesh is accepted, marked invalid, and gives nothing.
    Grid to Mesh starts with a threshold of 0.1, which on a distance field is a skin 10 cm too far out.
    A grid holds no materials, so Set Material has to come again afterwards.
    """

    tags = ("geometry-nodes", "meshes")
    still = "Two snowmen cut open: three balls that run into each other before, and one hollow skin after."
    voxel = Param(0.08, min=0.03, max=0.12, help="Size of a voxel, in metres")

    meshed = Gate("The grid comes out as faces", above=0)
    one_skin = Gate("Three balls become one shell, with no open edge and Euler 2", equals=(1, 0, 2))
    # A vertex is placed within its voxel, and cuts the corner where two balls meet.
    level = Gate("The skin is within half a voxel of the balls", at_most=0.5)
    material = Gate("Every face has the material", equals=["Snow"])

    volume_to_mesh = Falsifier("Link the grid into Volume to Mesh", trips=meshed)
    keep_source = Falsifier("Join the source to the result", trips=one_skin)
    default_threshold = Falsifier("Leave the threshold at its default", trips=level, when={voxel: 0.08})
    no_set_material = Falsifier("Trust the source's material to come through", trips=material)

    def stage(self) -> bpy.types.Object:
        source, snow = bpy.data.meshes.new("Balls"), principled_material("Snow", (0.75, 0.8, 0.85))
        source.materials.append(snow)
        with edited(source) as bm:
            for height, radius in BALLS:
                place = Matrix.Translation((0, 0, height))
                bmesh.ops.create_uvsphere(bm, u_segments=32, v_segments=16, radius=radius, matrix=place)

        graph = GeometryGraph("Remeshed")
        grid = graph.add("GeometryNodeMeshToSDFGrid", {"Mesh": graph.geometry, "Voxel Size": self.voxel})
        skin = graph.add("GeometryNodeVolumeToMesh" if self.volume_to_mesh else "GeometryNodeGridToMesh", {0: grid})
        if not self.default_threshold:
            skin.inputs["Threshold"].default_value = 0.0
        if not self.no_set_material:
            skin = graph.add("GeometryNodeSetMaterial", {"Geometry": skin, "Material": snow})
        if self.keep_source:
            skin = graph.add("GeometryNodeJoinGeometry", {0: skin})
            graph.feed(skin.inputs[0], graph.geometry)
        return graph.show(skin, mesh=source)

    def measure(self, remeshed: bpy.types.Object) -> Readings:
        with evaluated_mesh(remeshed) as mesh:
            skin = MeshArrays.of(mesh)
            slots = [getattr(material, "name", "none") for material in mesh.materials] or ["none"]
            used = {slots[face.material_index] for face in mesh.polygons}
        yield self.meshed.of(skin.counts[2])
        yield self.one_skin.of(
            (topology.shell_count(skin), len(topology.open_edges(skin)), topology.euler_number(skin))
        )
        to_balls = [np.linalg.norm(skin.positions - (0, 0, height), axis=1) - radius for height, radius in BALLS]
        yield self.level.of(abs(np.min(to_balls, axis=0)) / self.voxel)
        yield self.material.of(sorted(used))

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        remeshed, captions = bpy.data.objects["Remeshed"], []
        with evaluated_mesh(remeshed) as skin:
            meshes = {"Three meshes": remeshed.data, "One SDF skin": skin.copy()}
        for x, (label, mesh) in zip((-1.0, 1.0), meshes.items(), strict=True):
            captions.append(Caption(cutaway(label, mesh, (x, 0, 0)), label))
        remeshed.hide_render = True
        return Shot(azimuth=0, elevation=10, captions=captions)
