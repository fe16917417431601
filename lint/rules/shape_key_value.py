"""A new shape key whose value is never set."""

import ast
import re
from collections.abc import Iterator

from ...analysis.trace import Trace
from ...api_record.masks import mask_of
from ..rule import Rule, Violation

_FIRST_KEY = re.compile(r"(?<![a-z])bas(is|e)(?![a-z])", re.IGNORECASE)


def check(trace: Trace) -> Iterator[Violation]:
    if "shape_key_add" not in trace.attributes or "value" in trace.index.stored | trace.index.texts:
        return
    for site, _ in trace.uses("shape_key_add", "Object"):
        call = trace.parent(site)
        names = [each.value for each in call.keywords if each.arg == "name"] if isinstance(call, ast.Call) else []
        # The value of the first key has no effect.
        texts = [str(getattr(atom, "value", "")) for name in names for atom in trace.atoms(name)]
        if names and not _FIRST_KEY.search(" ".join([*texts, ast.unparse(names[0])])):
            yield Violation(site, "The new shape key starts fully on", "Set its value to 0.0.", mask_of(">=5.0"))


RULE = Rule(
    name="shape-key-value",
    severity="warning",
    summary="Set the value of a new shape key.",
    reason="""
        `shape_key_add` gives a key of value 0.0 before 5.0, and of 1.0 from then on, which silently deforms the mesh.
    """,
    bad="""
        import bpy

        face = bpy.data.objects.new("Face", bpy.data.meshes.new("Face"))
        face.shape_key_add(name="Basis")
        smile = face.shape_key_add(name="Smile")
    """,
    good="""
        import bpy

        face = bpy.data.objects.new("Face", bpy.data.meshes.new("Face"))
        face.shape_key_add(name="Basis")
        smile = face.shape_key_add(name="Smile")
        smile.value = 0.0
    """,
    witness="shape-key-blend",
    check=check,
)
