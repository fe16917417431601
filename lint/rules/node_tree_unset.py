"""The tree of a new material or world, where it has none yet."""

import ast
from collections.abc import Iterator

from ...analysis.trace import Site, Trace, place_of
from ...api_record.masks import mask_of
from ..rule import Rule, Violation


def _first_use(trace: Trace, site: Site, variable: str, after: ast.AST) -> ast.AST | None:
    """Where something is first taken from the variable's tree, unless other code may have made that tree."""
    for name in trace.reads(site.scope, variable):
        holder = trace.parent(site, name)
        if place_of(name) < place_of(after):
            continue
        if not isinstance(holder, ast.Attribute) or holder.attr == "use_nodes":
            return None
        if holder.attr == "node_tree":
            tree = trace.kept_as(site, holder)
            uses = (
                [each for each in trace.reads(site.scope, tree) if place_of(each) > place_of(holder)]
                if tree
                else [holder]
            )
            use = trace.parent(site, uses[0]) if uses else None
            return use if isinstance(use, ast.Attribute) else None
    return None


def check(trace: Trace) -> Iterator[Violation]:
    # It may be set on the same material under another name.
    if any(
        not isinstance(node.value, ast.Name) and not trace.is_a(node.value, "Scene")
        for _, node in trace.uses("use_nodes")
    ):
        return
    for site, _ in trace.uses("new", "BlendDataMaterials", "BlendDataWorlds"):
        call = trace.parent(site)
        variable = trace.kept_as(site, call) if call else None
        use = _first_use(trace, site, variable, call) if call and variable else None
        for reached in trace.attributes.get(getattr(use, "attr", ""), ()):
            if reached.node is use and not reached.catches("AttributeError"):
                advice = f"Before 5.0, first set {variable}.use_nodes = True."
                yield Violation(reached, f"The node_tree of the new {variable} is None", advice, mask_of("<5.0"))


RULE = Rule(
    name="node-tree-unset",
    severity="error",
    summary="Before 5.0, set `use_nodes` on a new material or world before you use its tree.",
    reason="""
        From 5.0 a new material or world has a node tree. Before that `node_tree` is None until `use_nodes` is set,
        and using it raises AttributeError.
    """,
    bad="""
        import bpy

        material = bpy.data.materials.new("Chalk")
        print(len(material.node_tree.nodes))
    """,
    good="""
        import bpy

        material = bpy.data.materials.new("Chalk")
        if bpy.app.version < (5, 0):
            material.use_nodes = True
        print(len(material.node_tree.nodes))
    """,
    witness="swatch-grid",
    idiom="node_tree_of",
    check=check,
    raises=("'NoneType' object has no attribute 'nodes'",),
)
