"""A gauge made in Geometry Nodes: a column of plates, some of them lit."""

from typing import Any

import bpy

from ...idioms.principled_material import principled_material
from .. import scenery, shapes
from ..node_graph import GeometryGraph

PITCH = 0.25


def gauge(graph: GeometryGraph, plates: int, is_lit: Any, width: Any) -> bpy.types.Object:
    """Plates of 8 vertices, from the origin up. `is_lit` and `width` are fields, read once for each plate."""
    line = graph.add("GeometryNodeMeshLine", {"Count": plates, "Offset": (0, 0, PITCH)})
    scale = graph.add("ShaderNodeCombineXYZ", {"X": width, "Y": 0.5, "Z": 0.7 * PITCH})
    cube = graph.add("GeometryNodeMeshCube")
    column = graph.add("GeometryNodeInstanceOnPoints", {"Points": line, "Instance": cube, "Scale": scale})
    parts = graph.add("GeometryNodeSeparateGeometry", {"Geometry": column, "Selection": is_lit}, domain="INSTANCE")
    joined = graph.add("GeometryNodeJoinGeometry")
    lit = principled_material("Lit", (0.03, 0.45, 0.08), emission=0.3)
    for part, material in zip(parts.outputs, (lit, principled_material("Dark", (0.2, 0.21, 0.23))), strict=True):
        graph.feed(joined.inputs[0], graph.add("GeometryNodeSetMaterial", {"Geometry": part, "Material": material}))
    return graph.show(graph.add("GeometryNodeRealizeInstances", {"Geometry": joined}))


def battery_case(plates: int, width: float) -> None:
    """An open case with a terminal on top, round a gauge whose plates are at most `width`, and their numbers."""
    steel, lining = (
        principled_material("Steel", (0.6, 0.62, 0.66), metallic=0.5),
        principled_material("Back", (0.01,) * 3),
    )
    bottom, top, half = -PITCH, PITCH * plates, width / 2 + 0.16
    middle, height = (bottom + top) / 2, top - bottom
    shapes.box("Back", (2 * half, 0.05, height), (0, 0.28, middle), lining)
    walls = [shapes.box("Side", (0.12, 0.64, height - 0.12), (x, 0, middle), steel) for x in (-half, half)]
    walls += [shapes.box("End", (2 * half + 0.12, 0.64, 0.12), (0, 0, z), steel) for z in (bottom, top)]
    for wall in walls:
        wall.modifiers.new("Bevel", "BEVEL").width = 0.02
    shapes.cylinder("Terminal", 0.3, 0.24, (0, 0, top + 0.18), steel)
    for index in range(plates):
        scenery.placard(str(index), (0, -0.26, PITCH * index), 0.2)
