"""An assignment to a property that cannot be written."""

from ..rule import Rule

RULE = Rule(
    name="read-only",
    severity="error",
    summary="Do not assign to a read-only property.",
    reason="""
        The assignment raises AttributeError. Such a property is changed through a function, or follows from other
        data.
    """,
    bad="""
        import bpy

        bpy.data.objects.new("Marker", None).type = "MESH"
    """,
    good="""
        import bpy

        bpy.data.objects.new("Marker", bpy.data.meshes.new("Marker"))
    """,
    raises=('" is read-only',),
)
