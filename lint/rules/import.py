"""A module, or a name in one, that a target version lacks."""

import ast

from ..rewriting import bgl
from ..rewriting.spot import Spot, as_a, need
from ..rule import Rule


def rewrite(spot: Spot) -> None:
    name, statement, layout = spot.missed.name, spot.statement, spot.layout
    if name == "bgl":
        bgl.to_gpu(spot)
    elif isinstance(statement, ast.ImportFrom):
        names = {each.name for each in statement.names}
        need(name == "bpy_types" or (name, names) == ("imp", {"reload"}))
        spot.replace(statement, layout.text(statement).replace(name, "importlib" if name == "imp" else "bpy.types", 1))
    else:
        need(ast.unparse(statement) == "import imp")
        for use in layout.names["imp"]:
            need(as_a(ast.Attribute, spot.parent(use)).attr == "reload")
            spot.replace(use, "importlib")
        spot.replace(statement, "import importlib")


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
    rewrite=rewrite,
)
