"""An operator that a target version lacks."""

from ..rule import Rule

RULE = Rule(
    name="operator",
    severity="error",
    summary="Call only the operators that every target version has.",
    reason="""
        `bpy.ops` hands out any name that it is asked for; only the call raises AttributeError. Test with `name in
        dir(bpy.ops.family)`.
    """,
    bad="""
        import bpy

        bpy.ops.export_scene.obj(filepath=bpy.app.tempdir + "scene.obj")
    """,
    good="""
        import bpy

        bpy.ops.wm.obj_export(filepath=bpy.app.tempdir + "scene.obj")
    """,
)
