"""What the rewrites of animation and bones share."""

import ast

from ..analysis.trace import last_name
from .spot import Spot, Unfit


def assign_slots(spot: Spot) -> None:
    """Code that adds F-curves must give the action's owner their slot, or they would move nothing."""
    if last_name(spot.parent()) != "new" and not isinstance(spot.parent(), ast.Assign):
        return
    for _, node in spot.trace.uses("action", "AnimData"):
        if isinstance(node.ctx, ast.Store) and node not in spot.claimed:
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
