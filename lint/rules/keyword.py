"""An argument that a function or an operator does not take."""

from ..rule import Rule

RULE = Rule(
    name="keyword",
    severity="error",
    summary="Pass only the arguments that a function or an operator takes on every target version.",
    reason="""
        An unknown keyword raises TypeError. So does a missing argument, and an optional one that is passed by
        position.
    """,
    bad="""
        import bpy

        bpy.ops.wm.usd_export(filepath=bpy.app.tempdir + "scene.usda", export_textures=True)
    """,
    good="""
        import bpy

        bpy.ops.wm.usd_export(filepath=bpy.app.tempdir + "scene.usda")
    """,
    witness="usd-export-evaluation-mode",
)
