"""Braces in the render's output path, which became a template."""

import ast
import re
from collections.abc import Iterator

from ...analysis.lookup import is_a
from ...analysis.trace import Trace, last_name
from ...analysis.values import UNKNOWN, Value, alternatives, text_of
from ...api_record.masks import mask_of, union
from ..rule import Rule, Violation

_TEMPLATED = mask_of(">=4.5")
# The variables that the render's path may name, with the releases that have each.
VARIABLES = dict.fromkeys(("blend_name", "fps", "resolution_x", "resolution_y"), _TEMPLATED)
VARIABLES |= dict.fromkeys(
    ("blend_dir", "blend_name_lib", "blend_dir_lib", "scene_name", "camera_name"), mask_of(">=5.0")
)
_FIELD = re.compile(r"\{\{|\}\}|\{([^{}:]*)[^{}]*\}")
_ADVICE = 'From 4.5, double each brace that belongs to the name: `name.replace("{", "{{").replace("}", "}}")`.'


def _texts(trace: Trace, node: ast.AST | None, value: Value) -> Iterator[str]:
    """The known parts of a path that is put together."""
    parts: list[ast.expr] = []
    if (text := text_of(value)) is not None:
        yield text
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Div):
        parts = [node.left, node.right]
    elif isinstance(node, ast.Call) and last_name(node) in ("join", "str", "abspath"):
        parts = node.args
    elif isinstance(node, ast.JoinedStr):
        parts = [each.value if isinstance(each, ast.FormattedValue) else each for each in node.values]
    for part in parts:
        yield from _texts(trace, part, trace.values.get(part, UNKNOWN))


def check(trace: Trace) -> Iterator[Violation]:
    for site, owner, value in trace.writes.get("filepath", ()):
        if not all(is_a(each, "RenderSettings") for each in alternatives(owner)):
            continue
        texts = _texts(trace, getattr(trace.parent(site), "value", None), value)
        fields = [found for text in texts for found in _FIELD.finditer(text) if found[1] is not None]
        refused = {each[0]: on for each in fields if (on := _TEMPLATED & ~VARIABLES.get(each[1], 0))}
        if refused:
            message = f"{min(refused)} in the output path is an unknown variable, so a render refuses to write"
            yield Violation(site, message, _ADVICE, union(refused.values()))


RULE = Rule(
    name="path-template",
    severity="warning",
    summary="From 4.5, double the braces in a render's output path.",
    reason="""
        Braces there name a variable, such as `{blend_name}` or `{fps}`. One that Blender does not know stops a render
        that writes to the path.
    """,
    bad="""
        import bpy

        bpy.context.scene.render.filepath = "//{old} kettle.png"
    """,
    good="""
        import bpy

        name = "{old} kettle.png"
        if bpy.app.version >= (4, 5):
            name = name.replace("{", "{{").replace("}", "}}")
        bpy.context.scene.render.filepath = "//" + name
    """,
    check=check,
)
