"""What the rewrites of animation and bones share."""

import ast

from ..trace import last_name
from .spot import Spot, Unfit


def assign_slots(spot: Spot) -> None:
    """From 5.0 an action that got its F-curves first gets no slot when it is assigned, and so would move nothing."""
    if last_name(spot.parent()) != "new" and not isinstance(spot.parent(), ast.Assign):
        return
    scope, start = spot.scope, spot.layout.start(spot.node)
    for _, node in spot.trace.uses("action", "AnimData"):
        is_later = spot.layout.start(node) > start or scope not in spot.layout.around(node)
        is_new = last_name(getattr(spot.parent(node), "value", None)) == "new"  # It gets its slot with its first curve.
        if isinstance(node.ctx, ast.Store) and is_later and not is_new and node not in spot.claimed:
            try:
                assign_with_slot(spot, node)
            except Unfit:
                continue
            spot.claimed.add(node)


def assign_with_slot(spot: Spot, node: ast.Attribute) -> None:
    value, layout = spot.assigned(node), spot.layout
    if not isinstance(value, ast.Constant):
        parts = {"owner": layout.argument(node.value), "value": layout.argument(value)}
        spot.replace(layout.parents[node], spot.code("assign_action({owner}, {value})", **parts))


def pose_bone_of(spot: Spot, bone: ast.expr) -> ast.expr:
    """`pose_bone` for `pose_bone.bone`, and otherwise the expression itself."""
    if isinstance(bone, ast.Attribute) and bone.attr == "bone" and last_name(bone.value) != "context":
        return bone.value if not spot.trace.is_a(bone.value, "Context") else bone
    return bone
