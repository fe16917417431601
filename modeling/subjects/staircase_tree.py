"""A staircase made in Geometry Nodes."""

import bpy

from ...idioms.principled_material import principled_material
from ..node_graph import GeometryGraph

GOING = 0.28


def staircase_tree() -> bpy.types.NodeTree:
    """A tree with the inputs `Steps` and `Rise`, whose stairs climb along +Y from the origin.

    Its defaults, no steps and a rise of 1 m, are values that no staircase wants.
    """
    graph = GeometryGraph("Staircase")
    steps = graph.input("Steps", "NodeSocketInt", 0)
    rise = graph.input("Rise", "NodeSocketFloat", 1.0)

    half_rise = graph.add("ShaderNodeMath", {0: rise, 1: 0.5}, operation="MULTIPLY")
    start = graph.add("ShaderNodeCombineXYZ", {"Z": half_rise})
    offset = graph.add("ShaderNodeCombineXYZ", {"Y": GOING, "Z": rise})
    places = graph.add("GeometryNodeMeshLine", {"Count": steps, "Start Location": start, "Offset": offset})
    size = graph.add("ShaderNodeCombineXYZ", {"X": 1.0, "Y": 1.5 * GOING, "Z": rise})
    step = graph.add("GeometryNodeMeshCube", {"Size": size})
    instances = graph.add("GeometryNodeInstanceOnPoints", {"Points": places, "Instance": step})
    stairs = graph.add("GeometryNodeRealizeInstances", {"Geometry": instances})
    oak = principled_material("Oak", (0.45, 0.25, 0.1))
    return graph.output(graph.add("GeometryNodeSetMaterial", {"Geometry": stairs, "Material": oak}))
