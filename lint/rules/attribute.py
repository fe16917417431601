"""A property, a function or a type that a target version lacks."""

from ..rule import Rule

RULE = Rule(
    name="attribute",
    severity="error",
    summary="Use only the properties, functions and types that every target version has.",
    reason="""
        Reading or writing a name that a version lacks raises AttributeError. Ask the instance with `hasattr`, or
        compare `bpy.app.version`, where the spelling differs.
    """,
    bad="""
        import bpy

        editor = bpy.context.scene.sequence_editor_create()
        print(len(editor.sequences_all))
    """,
    good="""
        import bpy

        editor = bpy.context.scene.sequence_editor_create()
        print(len(editor.strips_all if bpy.app.version >= (4, 4) else editor.sequences_all))
    """,
    witness="vse-cut-list",
)
