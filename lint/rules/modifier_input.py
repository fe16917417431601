"""A modifier used as a dictionary of its inputs."""

import ast

from ...port.spot import Spot, as_a, need
from ..rule import Rule


def rewrite(spot: Spot) -> None:
    node = spot.node
    if isinstance(node, ast.Call):
        need(as_a(ast.Attribute, node.func).attr in ("get", "keys", "items", "values"))
        node = node.func
    is_tested = isinstance(holder := spot.parent(), ast.Compare) and spot.node is holder.comparators[-1]
    need(not isinstance(getattr(node, "ctx", None), ast.Del))
    modifier = node if is_tested and spot.trace.is_a(node, "Modifier") else as_a(ast.expr, getattr(node, "value", None))
    spot.replace(modifier, spot.code("modifier_inputs({modifier})", modifier=spot.layout.text(modifier)))


RULE = Rule(
    name="modifier-input",
    severity="error",
    summary="From 5.2, reach the inputs of a Geometry Nodes modifier through `modifier.properties.inputs`.",
    reason="""
        Before 5.2 the inputs are custom properties of the modifier. From 5.2 a modifier has none, and a subscript
        raises TypeError.
    """,
    bad="""
        import bpy

        tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
        density = tree.interface.new_socket("Density", socket_type="NodeSocketFloat")
        modifier = bpy.data.objects.new("Ground", bpy.data.meshes.new("Ground")).modifiers.new("Scatter", "NODES")
        modifier.node_group = tree
        modifier[density.identifier] = 12.0
    """,
    good="""
        import bpy

        tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
        density = tree.interface.new_socket("Density", socket_type="NodeSocketFloat")
        modifier = bpy.data.objects.new("Ground", bpy.data.meshes.new("Ground")).modifiers.new("Scatter", "NODES")
        modifier.node_group = tree
        if bpy.app.version >= (5, 2):
            getattr(modifier.properties.inputs, density.identifier).value = 12.0
        else:
            modifier[density.identifier] = 12.0
    """,
    witness="gn-modifier-inputs",
    idiom="geometry_nodes_input",
    rewrite=rewrite,
    raises=("id properties not supported for this type", "this type doesn't support IDProperties"),
)
