"""A call of a class that a target version does not let scripts make."""

import ast
from collections.abc import Iterator

from ...analysis.trace import Trace
from ...analysis.values import Module
from ...api_record import record
from ..rule import Rule, Violation

_INSTEAD = {
    "gpu.types.GPUShader": "Describe it in a gpu.types.GPUShaderCreateInfo, and call gpu.shader.create_from_info(info)."
}


def check(trace: Trace) -> Iterator[Violation]:
    for path, versions in record.items("(constructors)", "refused").items():
        for site in trace.called.get(path.rpartition(".")[2], ()):
            assert isinstance(site.node, ast.Call)
            called = trace.atoms(site.node.func)
            if (
                not site.catches("TypeError")
                and called
                and all(isinstance(each, Module) and each.name == path for each in called)
            ):
                advice = _INSTEAD.get(path, "Take one from the function or the collection that makes it.")
                yield Violation(site, f"{path} cannot be called", advice, versions)


RULE = Rule(
    name="no-constructor",
    severity="error",
    summary="Call only the classes that every target version lets a script make.",
    reason="""
        Such a call raises TypeError. From 5.0 that holds for `GPUShader`, which could be made from source text before.
    """,
    bad="""
        import bmesh

        corner = bmesh.types.BMVert()
    """,
    good="""
        import bmesh

        bm = bmesh.new()
        bm.verts.new()
        bm.free()
    """,
    check=check,
    raises=("cannot create 'BM",),
)
