"""A module, or a name in one, that a target version lacks."""

from ..rule import Rule

RULE = Rule(
    name="import",
    severity="error",
    summary="Import only the modules that every target version has.",
    reason="""
        A failed import stops the whole script or add-on. `bgl` went in 5.0, and 5.1 moved to Python 3.13, which
        dropped old parts of the standard library.
    """,
    bad="""
        import bgl
    """,
    good="""
        import gpu
    """,
)
