"""An argument that a function or an operator does not take."""

import ast

from ...api_record import record
from ...port.recipes import by_entry
from ...port.spot import Spot, as_a, need
from ..rule import Rule


def rewrite(spot: Spot) -> None:
    failure, layout = spot.missed, spot.layout
    if not failure.problem:
        return by_entry(spot)
    call = as_a(ast.Call, spot.node)
    need(not any(isinstance(each, ast.Starred) for each in call.args))
    if (failure.owner, failure.slot) == ("blf", "size"):
        need(len(call.args) == 3 and ast.unparse(call.args[2]) == "72")  # Any other dpi changed the size.
        need(layout.between(layout.end(call.args[1]), layout.start(call.args[2])).strip() == ",")
        return spot.splice(layout.end(call.args[1]), layout.end(call.args[2]), "")
    need(failure.problem == "must be passed by keyword")
    forms = [each for each in record.members(failure.owner, failure.slot) if each.mask & spot.target]
    orders = {tuple(record.parameters(each.signature))[: len(call.args)] for each in forms}
    need(len(orders) == 1 and len(names := orders.pop()) == len(call.args))
    first = names.index(failure.name)
    for name, given in zip(names[first:], call.args[first:], strict=True):
        line, column = layout.start(given)
        before = layout.between(layout.end(call.func), (line, column)).rstrip()
        need(before == "(" or before.endswith(","))  # Or the argument is in brackets.
        spot.splice((line, column), (line, column), f"{name}=")
    return None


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
    rewrite=rewrite,
)
