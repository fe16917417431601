"""From the UV data of a loop back to the loop, which holds its selection from 5.0."""

import ast

from .spot import Spot, as_a, need


def loop_and_layer(spot: Spot, uv: ast.expr) -> tuple[str, str]:
    """For `loop[layer]`, or for a variable that was just given that."""
    subscript = as_a(ast.Subscript, _given_to(spot, uv) if isinstance(uv, ast.Name) else uv)
    need(not isinstance(subscript.slice, ast.Constant | ast.Slice) and not spot.trace.is_a(uv, "MeshUVLoop"))
    return spot.layout.operand(subscript.value), spot.layout.argument(subscript.slice)


def _given_to(spot: Spot, variable: ast.Name) -> ast.expr:
    """Its value, if that is of plain names which cannot have changed on the way here."""
    layout = spot.layout
    earlier = [e for e in spot.trace.reads(spot.scope, variable.id) if layout.start(e) < layout.start(variable)]
    stores = [each for each in earlier if isinstance(each.ctx, ast.Store)]
    need(stores)
    value, assignment = as_a(ast.Subscript, spot.assigned(stores[-1])), layout.parents[stores[-1]]
    need(isinstance(value.value, ast.Name) and isinstance(value.slice, ast.Name))
    block, around = layout.block_of(assignment), layout.around(variable)
    holders = [each for each in block if each in around]
    need(holders)
    names = {variable.id, *(each.id for each in ast.walk(value) if isinstance(each, ast.Name))}
    for statement in block[block.index(as_a(ast.stmt, assignment)) + 1 : block.index(holders[0]) + 1]:
        stored = (e.id for e in ast.walk(statement) if isinstance(e, ast.Name) and not isinstance(e.ctx, ast.Load))
        need(names.isdisjoint(stored))
    return value
