"""A roofed well on a patch of paving, as one mesh with enough vertices to hold baked light."""

import math
from itertools import pairwise

import bmesh
import bpy
from mathutils import Matrix, Vector

from ...idioms.objects import create_object
from ..probe_cards import bare_material
from ..round_parts import add_revolved, add_rod
from ..shapes import Point, mesh_object

_STONE, _WOOD, _TILE = range(3)
_COLOURS = ((0.62, 0.58, 0.5), (0.42, 0.22, 0.09), (0.6, 0.14, 0.07))  # Of the three material slots.


def _block(bm: bmesh.types.BMesh, size: Point, matrix: Matrix, slot: int) -> None:
    before = set(bm.faces)
    corners = bmesh.ops.create_cube(bm, size=1, matrix=matrix @ Matrix.Diagonal((*size, 1)))["verts"]
    edges = list(dict.fromkeys(edge for corner in corners for edge in corner.link_edges))
    bmesh.ops.bevel(bm, geom=edges, offset=min(size) / 6, affect="EDGES")
    for face in set(bm.faces) - before:
        face.material_index = slot


def _build(bm: bmesh.types.BMesh) -> None:
    move, turn = Matrix.Translation, Matrix.Rotation
    for course in range(4):
        for stone in range(12):
            place = turn(math.tau * (stone + course / 2) / 12, 4, "Z") @ move((0.8, 0, 0.11 + 0.22 * course))
            _block(bm, (0.34 if course == 3 else 0.24, 0.43, 0.21), place, _STONE)
    for side in (-1, 1):
        post = [(0.09, 0.85 + 0.1 * ring) for ring in range(16)]
        add_revolved(bm, post, 8, move((side * 0.8, 0, 0)), _WOOD)
        for row in range(4):
            for tile in range(7):
                place = move((0.3 * (tile - 3), side * (0.1 + 0.2 * row), 2.45 - 0.14 * row))
                _block(bm, (0.29, 0.32, 0.05), place @ turn(-side * 0.48, 4, "X"), _TILE)
    for start, end, radius in (
        ((-0.8, 0, 1.65), (1.1, 0, 1.65), 0.05),
        ((-0.25, 0, 1.65), (0.25, 0, 1.65), 0.1),
        ((1.08, 0, 1.68), (1.08, 0, 1.35), 0.03),
        ((1.05, 0, 1.37), (1.3, 0, 1.37), 0.03),
        ((0, 0, 1.6), (0, 0, 1.05), 0.015),
    ):
        for first, second in pairwise(Vector(start).lerp(end, step / 6) for step in range(7)):
            add_rod(bm, first, second, radius, slot=_WOOD)
    add_revolved(bm, [(0, 1.0), (0.13, 1.0), (0.18, 1.28), (0.16, 1.28), (0.12, 1.03), (0, 1.03)], 12, slot=_WOOD)
    add_revolved(bm, [(1.6, -0.08), *((1.6 - 0.1 * ring, 0) for ring in range(11)), (0, 0)], 48)


def stone_well(name: str) -> bpy.types.Object:
    """3.2 wide and 2.5 tall."""
    return mesh_object(name, _build)


def wells_compared(well: bpy.types.Object, attribute: str) -> bpy.types.Object:
    """A twin beside the well. Neither takes any light: the twin is flat, and the well shaded by `attribute`."""
    twin = create_object(f"{well.name} Twin", well.data.copy(), (3.6, 0, 0))
    for obj in (well, twin):
        for colour in _COLOURS:
            material, graph, output = bare_material(obj.name)
            material.cycles.emission_sampling = "NONE"
            shade = graph.add("ShaderNodeAttribute", attribute_name=attribute).outputs["Fac"] if obj == well else 1.0
            graph.feed(output.inputs["Surface"], graph.add("ShaderNodeEmission", {0: (*colour, 1), 1: shade}))
            obj.data.materials.append(material)
    return twin
