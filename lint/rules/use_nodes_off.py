"""`use_nodes = False`, where nodes can no longer be switched off."""

import ast
from collections.abc import Iterator

from ...analysis.trace import Trace
from ...analysis.values import constants
from ...api_record.masks import mask_of
from ..rule import Rule, Violation

_ALWAYS_ON = {"Material": ">=5.0", "World": ">=5.0", "Scene": ">=5.0", "Light": ">=5.1"}


def check(trace: Trace) -> Iterator[Violation]:
    for site, _, value in trace.writes.get("use_nodes", ()):
        given = constants(value)
        if not given or any(each is not False for each, _ in given) or not isinstance(site.node, ast.Attribute):
            continue
        for kind, versions in _ALWAYS_ON.items():
            if trace.is_a(site.node.value, kind):
                advice = "Set scene.render.use_compositing = False." if kind == "Scene" else "Set its nodes' inputs."
                yield Violation(site, f"{kind}.use_nodes stays True", advice, mask_of(versions))


RULE = Rule(
    name="use-nodes-off",
    severity="warning",
    summary="Do not count on switching `use_nodes` off.",
    reason="""
        From 5.0, and for lights from 5.1, assigning False does nothing. A material then renders as its nodes say,
        and not in its `diffuse_color`.
    """,
    bad="""
        import bpy

        material = bpy.data.materials.new("Marker")
        material.use_nodes = False
        material.diffuse_color = (1, 0, 0, 1)
    """,
    good="""
        import bpy

        material = bpy.data.materials.new("Marker")
        if bpy.app.version < (5, 0):
            material.use_nodes = True
        material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (1, 0, 0, 1)
    """,
    check=check,
)
