"""A socket that a node lacks on a target version."""

from ..rule import Rule

RULE = Rule(
    name="socket",
    severity="error",
    summary="Ask a node only for the sockets that it has on every target version.",
    reason="""
        A socket name that a version lacks raises KeyError, and `get` gives None. Many inputs of the Principled BSDF
        were renamed in 4.0.
    """,
    bad="""
        import bpy

        node = bpy.data.node_groups.new("Matte", "ShaderNodeTree").nodes.new("ShaderNodeBsdfPrincipled")
        node.inputs["Specular"].default_value = 0.1
    """,
    good="""
        import bpy

        node = bpy.data.node_groups.new("Matte", "ShaderNodeTree").nodes.new("ShaderNodeBsdfPrincipled")
        node.inputs["Specular IOR Level"].default_value = 0.1
    """,
    witness="gn-socket-rename",
    idiom="socket_by_name",
)
