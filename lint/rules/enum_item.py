"""An enum item that a target version lacks."""

from ..rule import Rule

RULE = Rule(
    name="enum-item",
    severity="error",
    summary="Use only the enum items that every target version has.",
    reason="""
        An item that a version does not list raises TypeError, whether it is assigned or passed as an argument.
    """,
    bad="""
        import bpy

        bpy.context.scene.render.engine = "BLENDER_EEVEE_NEXT"
    """,
    good="""
        import bpy

        bpy.context.scene.render.engine = "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT"
    """,
    witness="swatch-grid",
    idiom="eevee_id",
)
