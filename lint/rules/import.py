"""A module, or a name in one, that a target version lacks."""

import ast

from ...api_record import record, replacements
from ...port import bgl
from ...port.spot import Spot, as_a, need
from ..explain import listed_for
from ..rule import Rule


def _import_successor(spot: Spot, statement: ast.ImportFrom) -> None:
    """Under the old name, which annotations and `isinstance` go on using."""
    listed = as_a(replacements.Replacement, listed_for(spot.missed))
    alias = as_a(ast.alias, next((each for each in statement.names if each.name == spot.missed.name), None))
    other = listed.other or listed.entry.port.get(alias.name, {}).get("node", "")
    need(other and not spot.fails & ~record.exists(other))
    new = f"{other} as {alias.asname or alias.name}"
    if spot.target & ~record.exists(other):
        spot.fork(spot.statement_with((alias, new)), record.exists(other))
    else:
        spot.replace(alias, new)


def rewrite(spot: Spot) -> None:
    name, statement, layout = spot.missed.name, spot.statement, spot.layout
    if spot.missed.owner == "bpy.types":
        _import_successor(spot, as_a(ast.ImportFrom, statement))
    elif name == "bgl":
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
