"""A modifier used as a dictionary of its inputs."""

from ..rule import Rule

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
    raises=("id properties not supported for this type", "this type doesn't support IDProperties"),
)
