"""A look that belongs to another view transform than the one that was just set."""

import ast
from collections.abc import Iterator

from ...analysis.trace import Site, Trace, place_of
from ...analysis.values import text_of
from ..rule import Rule, Violation

_PREFIXES = {"AgX": "AgX - ", "Filmic": "", "Standard": ""}


def _transform_before(trace: Trace, look: Site) -> str | None:
    """The last one that the same settings were given, if that was in the same block and is the same on every walk."""
    earlier = [
        (site, value)
        for site, _, value in trace.writes.get("view_transform", ())
        if site.scope is look.scope and place_of(site.node) < place_of(look.node)
    ]
    if not earlier:
        return None
    last = max((site.node for site, _ in earlier), key=place_of)
    blocks = [trace.parent(look, trace.parent(look, each)) for each in (last, look.node)]
    if blocks[0] is not blocks[1] or not (isinstance(last, ast.Attribute) and isinstance(look.node, ast.Attribute)):
        return None
    others = getattr(blocks[0], "orelse", [])
    is_same_branch = (trace.parent(look, last) in others) == (trace.parent(look) in others)
    texts = {text_of(value) for site, value in earlier if site.node is last}
    is_sure = is_same_branch and len(texts) == 1 and ast.dump(last.value) == ast.dump(look.node.value)
    return texts.pop() if is_sure else None


def check(trace: Trace) -> Iterator[Violation]:
    for site, _, value in trace.writes.get("look", ()):
        look = text_of(value) or ""
        if (
            site.catches("TypeError") or not look.endswith("Contrast") or look.startswith("Filmic")
        ):  # The last is `enum-item`'s.
            continue
        if (transform := _transform_before(trace, site)) in _PREFIXES:
            strength = look.rpartition(" - ")[2]
            fitting = _PREFIXES[transform] + strength
            if look != fitting:
                fitting = "AgX - Base Contrast" if fitting == "AgX - Medium Contrast" else fitting
                fitting = "Medium Contrast" if fitting == "Base Contrast" else fitting
                yield Violation(site, f'"{look}" is not a look of the {transform} view', f'Use "{fitting}".')


RULE = Rule(
    name="view-look",
    severity="error",
    summary="Choose a look of the view transform that is set.",
    reason="""
        `look` lists only the looks of the present `view_transform`. Those of AgX start with "AgX - ", and those of
        Filmic and Standard have no prefix. Any other raises TypeError.
    """,
    bad="""
        import bpy

        view = bpy.context.scene.view_settings
        view.view_transform = "AgX"
        view.look = "High Contrast"
    """,
    good="""
        import bpy

        view = bpy.context.scene.view_settings
        view.view_transform = "AgX"
        view.look = "AgX - High Contrast"
    """,
    check=check,
    raises=('Contrast" not found in',),
)
