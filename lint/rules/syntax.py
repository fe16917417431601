"""A file that cannot be read, parsed or compiled."""

from ..rule import Rule

RULE = Rule(
    name="syntax",
    severity="error",
    summary="Keep to the Python of the oldest target version.",
    reason="""
        Blender runs none of a file that cannot be read, parsed or compiled, such as one with a `return` outside a
        function. Blender has Python 3.11 up to 5.0, and 3.13 from 5.1.
    """,
    bad="""
        print "ready"
    """,
    good="""
        print("ready")
    """,
)
