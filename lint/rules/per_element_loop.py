"""A loop that only copies numbers to or from each element."""

import ast
import math
from collections.abc import Iterator

from ...analysis.trace import Trace, last_name
from ..rule import Rule, Violation

_ELEMENTS = ("MeshVertex", "MeshEdge", "MeshPolygon", "MeshLoop", "MeshUVLoop", "ShapeKeyPoint", "AttributeValue")
_NUMBERS = {"co", "normal", "select", "hide", "use_smooth", "material_index", "uv", "vector", "color", "value"}
_NUMBERS |= {"use_seam", "use_edge_sharp", "vertex_index"}
_ON_ARRAYS = {"append", "copy", "tuple", "list", "Vector", "abs", "min", "max", "round", "float", *dir(math)}


def _is_own_call(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and last_name(node) not in _ON_ARRAYS


def _plain_field(statements: list[ast.stmt], element: str) -> str | None:
    """The field that the body reads or writes, if it does nothing that an array could not."""
    if not all(
        isinstance(each, ast.Assign | ast.AugAssign) or last_name(getattr(each, "value", None)) == "append"
        for each in statements
    ):
        return None
    nodes = [node for statement in statements for node in ast.walk(statement)]
    if any(isinstance(node, ast.JoinedStr) or _is_own_call(node) for node in nodes):
        return None
    fields = [
        node.attr for node in nodes if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == element
    ]
    is_all = len(fields) == sum(getattr(node, "id", "") == element for node in nodes)
    return fields[0] if fields and is_all and _NUMBERS.issuperset(fields) else None


def check(trace: Trace) -> Iterator[Violation]:
    for site in trace.sites[ast.For]:
        loop = site.node
        assert isinstance(loop, ast.For)
        source, target = loop.iter, loop.target
        if (
            isinstance(source, ast.Call)
            and last_name(source) == "enumerate"
            and source.args
            and isinstance(target, ast.Tuple)
        ):
            source, target = source.args[0], target.elts[-1]
        is_mesh_data = any(getattr(atom, "item", "").endswith(_ELEMENTS) for atom in trace.atoms(source))
        if is_mesh_data and (field := _plain_field(loop.body, last_name(target))):
            advice = f'Use {ast.unparse(source)}.foreach_get("{field}", array) and foreach_set.'
            yield Violation(site, f"This loop handles {field} one element at a time", advice)
    for site, node in trace.uses("pixels", "Image"):
        holder = trace.parent(site, node) if site.loops and site.loops[-1] in trace.parents(site.scope) else None
        if isinstance(holder, ast.Subscript) and ast.unparse(holder.slice) != ":":
            advice = "Use pixels.foreach_get(array) before the loop, and foreach_set after it."
            yield Violation(site, "Each subscript of pixels copies the whole image", advice)


RULE = Rule(
    name="per-element-loop",
    severity="warning",
    is_advice=True,
    summary="Move a mesh's or an image's numbers with `foreach_get` and `foreach_set`.",
    reason="""
        A loop makes a Python object for every vertex, and each subscript of `pixels` copies the whole image. One call
        with a flat array does the same work in C.
    """,
    bad="""
        import bpy

        bpy.ops.mesh.primitive_grid_add()
        mesh = bpy.context.object.data
        for vertex in mesh.vertices:
            vertex.co.z += 1.0
    """,
    good="""
        import bpy
        import numpy as np

        bpy.ops.mesh.primitive_grid_add()
        mesh = bpy.context.object.data
        positions = np.empty(len(mesh.vertices) * 3, np.float32)
        mesh.vertices.foreach_get("co", positions)
        positions[2::3] += 1.0
        mesh.vertices.foreach_set("co", positions)
        mesh.update()
    """,
    witness="wave-displace",
    idiom="foreach",
    check=check,
)
