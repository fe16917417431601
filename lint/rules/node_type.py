"""A node that cannot be made on a target version."""

from ..rule import Rule

RULE = Rule(
    name="node-type",
    severity="error",
    summary="Create only the nodes that this kind of tree takes on every target version.",
    reason="""
        `nodes.new` raises RuntimeError for a type that is gone, that has not come yet, or that belongs to another
        kind of tree.
    """,
    bad="""
        import bpy

        tree = bpy.data.node_groups.new("Unpack", "ShaderNodeTree")
        tree.nodes.new("ShaderNodeSeparateRGB")
    """,
    good="""
        import bpy

        tree = bpy.data.node_groups.new("Unpack", "ShaderNodeTree")
        tree.nodes.new("ShaderNodeSeparateColor")
    """,
    witness="gn-bundle-roundtrip",
)
