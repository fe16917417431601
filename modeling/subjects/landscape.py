"""Geometry Nodes that roll a flat tile into hills, and strew loose pieces over it."""

from collections.abc import Mapping
from typing import Any

import bpy

from ...idioms.geometry_nodes_input import set_input
from ..node_graph import GeometryGraph


def roll(tile: bpy.types.Object, seed: int, relief: float, size: float) -> None:
    """Raise the top of a slab that lies on z = 0 by noise. Its underside stays flat."""
    graph = GeometryGraph(f"{tile.name} Hills")
    height, which = graph.input("Relief", "NodeSocketFloat", relief), graph.input("Seed", "NodeSocketInt", seed)
    position = graph.add("GeometryNodeInputPosition")
    level = graph.add("ShaderNodeVectorMath", {0: position, 1: (1, 1, 0)}, operation="MULTIPLY")
    inputs = {"Vector": level, "W": _math(graph, "ADD", which, 0.37), "Scale": 2.1 / size, "Detail": 0.6}
    noise = graph.add("ShaderNodeTexNoise", inputs, noise_dimensions="4D")
    hills = graph.add("ShaderNodeMapRange", {0: noise, 1: 0.25, 2: 0.75, 4: height}, interpolation_type="SMOOTHSTEP")
    thickness = max(vertex.co.z for vertex in tile.data.vertices)
    on_top = _math(graph, "GREATER_THAN", graph.add("ShaderNodeSeparateXYZ", {0: position}).outputs["Z"], thickness / 2)
    offset = graph.add("ShaderNodeCombineXYZ", {"Z": _math(graph, "MULTIPLY", hills, on_top)})
    raised = graph.add("GeometryNodeSetPosition", {"Geometry": graph.geometry, "Offset": offset})
    tile.modifiers.new("Hills", "NODES").node_group = graph.output(raised)


def scatter(heaps: Mapping[bpy.types.Object, int], ground: bpy.types.Object, seed: int, size: float) -> None:
    """Move each piece of each heap to a place of its own on the ground, and so keep its UVs its own.

    The heaps draw on one shuffled row of places, each from the index given.
    """
    graph = GeometryGraph(f"{ground.name} Scatter")
    which, first = graph.input("Seed", "NodeSocketInt", seed), graph.input("First Place", "NodeSocketInt")
    # The ground comes through the modifier, so that a duplicate of the whole terrain uses its own.
    surface = graph.add("GeometryNodeObjectInfo", {"Object": graph.input("Ground", "NodeSocketObject")})
    position = graph.add("GeometryNodeInputPosition")
    upward = graph.add("ShaderNodeSeparateXYZ", {0: graph.add("GeometryNodeInputNormal")}).outputs["Z"]
    folded = graph.add("ShaderNodeVectorMath", {0: position}, operation="ABSOLUTE")
    x, y, _ = graph.add("ShaderNodeSeparateXYZ", {0: folded}).outputs
    inland = _math(graph, "LESS_THAN", _math(graph, "MAXIMUM", x, y), size * 0.4)
    inputs = {
        "Mesh": surface.outputs["Geometry"],
        "Selection": _math(graph, "MULTIPLY", inland, _math(graph, "GREATER_THAN", upward, 0.5)),
        "Distance Min": size * 0.08,
        "Density Max": 1500 / size**2,
        "Seed": which,
    }
    places = graph.add("GeometryNodeDistributePointsOnFaces", inputs, distribute_method="POISSON")
    luck = graph.add("ShaderNodeTexWhiteNoise", {"Vector": position})
    shuffled = graph.add("GeometryNodeSortElements", {"Geometry": places, "Sort Weight": luck})

    islands = graph.add("GeometryNodeInputMeshIsland")
    pieces = graph.add("GeometryNodeSplitToInstances", {"Geometry": graph.geometry, "Group ID": islands}, domain="FACE")
    count = graph.add("GeometryNodeAttributeDomainSize", {0: pieces}, component="INSTANCES").outputs["Instance Count"]
    index = _math(graph, "SUBTRACT", graph.add("GeometryNodeInputIndex"), first)
    taken = _math(graph, "MULTIPLY", _math(graph, "GREATER_THAN", index, -0.5), _math(graph, "LESS_THAN", index, count))
    inputs = {"Points": shuffled, "Selection": taken, "Instance": pieces, "Pick Instance": True}
    inputs |= {"Instance Index": index, "Rotation": places.outputs["Rotation"]}
    tree = graph.output(
        graph.add("GeometryNodeRealizeInstances", {0: graph.add("GeometryNodeInstanceOnPoints", inputs)})
    )
    for heap, start in heaps.items():
        modifier = heap.modifiers.new("Scatter", "NODES")
        modifier.node_group = tree
        set_input(modifier, "Ground", ground)
        set_input(modifier, "First Place", start)


def _math(graph: GeometryGraph, operation: str, first: Any, second: Any) -> Any:
    return graph.add("ShaderNodeMath", {0: first, 1: second}, operation=operation)
