"""Profiles of chess pieces as (radius, height), from the pole underneath to the pole on top, and a board."""

import math

import bmesh
import bpy
from mathutils import Matrix

from ...idioms.principled_material import principled_material
from .. import shapes

_FOOT = [(0.0, 0.0), (0.4, 0.0), (0.41, 0.08), (0.36, 0.13), (0.37, 0.18), (0.28, 0.25)]
_HEAD = [(0.2 * math.sin(step * math.pi / 10), 0.95 + 0.2 * math.cos(step * math.pi / 10)) for step in range(8, 0, -1)]
PAWN = [*_FOOT, (0.18, 0.38), (0.13, 0.55), (0.12, 0.7), (0.23, 0.73), (0.23, 0.76), *_HEAD, (0.0, 1.15)]
ROOK = [*_FOOT, (0.24, 0.42), (0.21, 0.7), (0.21, 0.92), (0.28, 0.97), (0.25, 1.02), (0.32, 1.1), (0.32, 1.26)]
ROOK += [(0.22, 1.26), (0.22, 1.2), (0.0, 1.2)]


def add_battlements(rook: bpy.types.Object) -> None:
    """The one part of a rook that no lathe can turn."""

    def build(bm: bmesh.types.BMesh) -> None:
        for merlon in range(6):
            outline = (0.22, 1.26), (0.32, 1.26), (0.32, 1.4), (0.22, 1.4)
            turn = Matrix.Rotation(merlon * math.tau / 6, 4, "Z")
            face = bm.faces.new([bm.verts.new((radius, 0, z)) for radius, z in outline])
            bmesh.ops.transform(bm, matrix=turn, verts=face.verts[:])
            bmesh.ops.spin(bm, geom=[face], axis=(0, 0, 1), angle=0.7, steps=4)

    shapes.mesh_object("Battlements", build, material=rook.data.materials[0]).parent = rook


def board(columns: int, rows: int) -> None:
    """Squares of one metre with their tops at z = 0. The first is centred on the origin."""
    woods = [principled_material("Square", colour) for colour in ((0.1, 0.04, 0.015), (0.5, 0.33, 0.16))]
    for column in range(columns):
        for row in range(rows):
            shapes.box("Square", (1, 1, 0.08), (column, row, -0.04), woods[(column + row) % 2])
