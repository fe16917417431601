import math
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import bpy
import numpy as np

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.evaluated_mesh import evaluated_mesh
from ...idioms.objects import create_object
from ...idioms.principled_material import principled_material
from ...measure import geometry
from ...measure.mesh_arrays import MeshArrays
from ...modeling.round_parts import rods_on
from ...modeling.studio import Shot
from ...modeling.subjects import chess_pieces

PROFILES = {"Rook": chess_pieces.ROOK, "Pawn": chess_pieces.PAWN}


class ChessLathe(Witness):
    """A Screw modifier turns a profile of p points into p x steps vertices, less those merged at the poles.

    Merging is off by default, which leaves a whole ring of vertices at each pole. `steps` is for the viewport
    and for `to_mesh`; a render takes `render_steps`. Which way the faces point follows the direction of the
    profile's edges: drawn from the bottom up, these pieces come out inside out, with a negative volume.
    """

    tags = ("modifiers", "meshes")
    still = "A rook and a pawn on a chessboard, each beside the thin orange profile that it was turned from."
    steps = Param(48, min=3, max=256, help="Steps in the full turn")
    girth = Param(1.0, min=0.5, max=2.0, help="Factor on every radius")

    rings = Gate("Every vertex is at a profile point's radius and height about Z", equals=0.0, within=1e-6)
    vertices = Gate("There is a ring for each point, and one vertex for each pole")
    volume = Gate("The signed volume is that of the stacked frustums", relative=1e-5)

    wrong_axis = Falsifier("Turn about X", trips=rings)
    merge_off = Falsifier("Leave merging off", trips=vertices)
    reversed_profile = Falsifier("Draw the profile from the bottom up", trips=volume)

    def profile(self, name: str) -> list[tuple[float, float]]:
        return [(radius * self.girth, z) for radius, z in PROFILES[name]]

    def stage(self) -> list[bpy.types.Object]:
        ivory = principled_material("Ivory", (0.75, 0.7, 0.58), roughness=0.3)
        pieces = []
        for index, name in enumerate(PROFILES):
            points = [(radius, 0, z) for radius, z in self.profile(name)]
            mesh = bpy.data.meshes.new(name)
            mesh.from_pydata(points if self.reversed_profile else points[::-1], list(pairwise(range(len(points)))), [])
            mesh.materials.append(ivory)
            piece = create_object(name, mesh, (1 + index, 0, 0))
            screw = piece.modifiers.new("Screw", "SCREW")
            screw.axis = "X" if self.wrong_axis else "Z"
            screw.steps = screw.render_steps = self.steps
            screw.use_merge_vertices = not self.merge_off
            pieces.append(piece)
        return pieces

    def measure(self, pieces: list[bpy.types.Object]) -> Readings:
        for piece in pieces:
            profile = self.profile(piece.name)
            with evaluated_mesh(piece) as mesh:
                turned = MeshArrays.of(mesh)
            x, y, z = turned.positions.T
            misses = np.linalg.norm(np.column_stack([np.hypot(x, y), z])[:, None] - profile, axis=2)
            yield self.rings.of(misses.min(axis=1).max(), label=piece.name)
            yield self.vertices.of(len(x), expected=len(profile) * self.steps - 2 * (self.steps - 1), label=piece.name)

            polygon = self.steps / 2 * math.sin(math.tau / self.steps)  # The area of a ring of radius 1.
            volume = sum(
                polygon * (r * r + r * s + s * s) * (top - low) / 3 for (r, low), (s, top) in pairwise(profile)
            )
            yield self.volume.of(geometry.signed_volume(turned), expected=volume, label=piece.name)

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        chess_pieces.board(4, 2)
        chess_pieces.add_battlements(bpy.data.objects["Rook"])
        wire = principled_material("Profile", (1.0, 0.3, 0.02), emission=0.6)
        for name, shift in (("Rook", -1.15), ("Pawn", 0.85)):
            piece = bpy.data.objects[name]
            piece.modifiers.new("Creases", "EDGE_SPLIT").split_angle = 0.6
            points = [vertex.co[:] for vertex in piece.data.vertices]
            rods_on(piece, pairwise(points), 0.014, wire).location = (shift, 0, 0.014)
        return Shot(azimuth=8, elevation=16)
