"""From the UV data of a loop back to the loop, which holds its selection from 5.0."""

import ast
from collections.abc import Sequence

from ..analysis import hints
from .spot import Spot, as_a, need


def loop_and_layer(spot: Spot, uv: ast.expr) -> tuple[str, str]:
    """For `loop[layer]`."""
    subscript = as_a(ast.Subscript, uv)
    need(is_uv_of_loop(spot, subscript))
    return spot.layout.operand(subscript.value), spot.layout.argument(subscript.slice)


def wrap_origins(spot: Spot, template: str) -> None:
    """Where the UV data is kept or handed on, the loop is no longer at hand, so it is wrapped where it is taken."""
    layout, uv = spot.layout, as_a(ast.Attribute, spot.node).value
    if is_uv_of_loop(spot, uv):
        origins: Sequence[ast.expr] = [uv]
    else:
        kept = [each for each in layout.subscripts if not isinstance(spot.parent(each), ast.Attribute)]
        kept = [each for each in kept if is_uv_of_loop(spot, each)]
        origins = [each for each in kept if spot.scope in layout.around(each)] or kept
    for origin in origins:
        loop, layer = loop_and_layer(spot, origin)
        spot.replace(origin, spot.code(template, loop=loop, layer=layer))


def is_uv_of_loop(spot: Spot, node: ast.expr) -> bool:
    """Not one that is taken out of a list of them."""
    if not isinstance(node, ast.Subscript):
        return False
    holders = {getattr(each, "name", type(each).__name__) for each in spot.trace.atoms(node.value)}
    is_uv = any(getattr(each, "name", "") == hints.UV_OF_LOOP for each in spot.trace.atoms(node))
    is_uv |= spot.parent(node) is spot.node and spot.missed.owner == hints.UV_OF_LOOP
    return is_uv and not {"Items", "Mapping"} & holders and not isinstance(node.slice, ast.Constant | ast.Slice)
