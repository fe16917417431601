"""A new material that is only given a `diffuse_color`, and is then rendered or exported."""

import ast
import re
from collections.abc import Iterator

from ...analysis.trace import Trace
from ...api_record.masks import mask_of
from ..rule import Rule, Violation

_STARTS_WITH_NODES = mask_of(">=5.0")
_USES_THE_NODES = re.compile(r"export_scene\.|wm\.(obj|usd)_export|render\.render|object\.bake")
_KNOWS_BETTER = ("node_tree", "use_nodes", "PrincipledBSDFWrapper", "BLENDER_WORKBENCH")
_ADVICE = 'Where material.node_tree is not None, also set the "Base Color" of its Principled BSDF.'


def check(trace: Trace) -> Iterator[Violation]:
    if "diffuse_color" not in trace.writes or any(map(trace.index.has, _KNOWS_BETTER)):
        return
    if not any(map(_USES_THE_NODES.match, trace.operators)):
        return
    made = {
        (site.scope, trace.kept_as(site, call))
        for site, _ in trace.uses("new", "BlendDataMaterials")
        if (call := trace.parent(site))
    }
    for site, _, _ in trace.writes["diffuse_color"]:
        if isinstance(owner := getattr(site.node, "value", None), ast.Name) and (site.scope, owner.id) in made:
            yield Violation(
                site, "The diffuse_color of a new material is not rendered or exported", _ADVICE, _STARTS_WITH_NODES
            )


RULE = Rule(
    name="viewport-color",
    severity="warning",
    summary="Give a new material its colour through its nodes, not by `diffuse_color` alone.",
    reason="""
        Before 5.0 a new material has no nodes, so renders and exporters take its `diffuse_color`. From then on it has
        a grey Principled BSDF, which they take in its place.
    """,
    bad="""
        import bpy

        roof = bpy.data.materials.new("Roof")
        roof.diffuse_color = (1, 0, 0, 1)
        bpy.ops.mesh.primitive_plane_add()
        bpy.context.object.data.materials.append(roof)
        bpy.ops.wm.obj_export(filepath=bpy.app.tempdir + "roof.obj")
        with open(bpy.app.tempdir + "roof.mtl") as file:
            assert "Kd 1.0" in file.read()
    """,
    good="""
        import bpy

        roof = bpy.data.materials.new("Roof")
        roof.diffuse_color = (1, 0, 0, 1)
        if roof.node_tree is not None:
            roof.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = roof.diffuse_color
        bpy.ops.mesh.primitive_plane_add()
        bpy.context.object.data.materials.append(roof)
        bpy.ops.wm.obj_export(filepath=bpy.app.tempdir + "roof.obj")
        with open(bpy.app.tempdir + "roof.mtl") as file:
            assert "Kd 1.0" in file.read()
    """,
    check=check,
)
