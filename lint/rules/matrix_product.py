"""`*` between a vector and a matrix or a quaternion."""

import ast

from ...port.spot import Spot, as_a, need
from ..rule import Rule


def rewrite(spot: Spot) -> None:
    product, layout = as_a(ast.BinOp, spot.node), spot.layout
    start, end = layout.end(product.left), layout.start(product.right)
    need((sign := layout.between(start, end)).count("*") == 1)
    spot.splice(start, end, sign.replace("*", "@"))


RULE = Rule(
    name="matrix-product",
    severity="error",
    summary="Transform a vector with `@`, not with `*`.",
    reason="""
        Since 2.80 `*` multiplies element by element, so between a vector and a matrix or a quaternion it raises
        TypeError.
    """,
    bad="""
        from mathutils import Matrix, Vector

        moved = Matrix.Translation((0, 0, 1)) * Vector((1, 0, 0))
    """,
    good="""
        from mathutils import Matrix, Vector

        moved = Matrix.Translation((0, 0, 1)) @ Vector((1, 0, 0))
    """,
    rewrite=rewrite,
    raises=("Element-wise multiplication: not supported",),
)
