"""A property that the newest Blender marks for removal."""

from collections.abc import Iterator

from ...analysis.lookup import members_of
from ...analysis.trace import Trace
from ...analysis.values import UNKNOWN, Instance, alternatives
from ...api_record import record
from ...api_record.masks import FORECAST, NEWEST, NEXT_MAJOR
from ..rule import Rule, Violation


def check(trace: Trace) -> Iterator[Violation]:
    for name in record.deprecated_names().intersection(trace.attributes):
        for site, node in trace.uses(name):
            if site.catches("AttributeError") or site.is_future_guard:
                continue
            owners = alternatives(trace.values.get(node.value, UNKNOWN))
            forms = [each for atom in owners if isinstance(atom, Instance) for each in members_of(atom, name)]
            newest = [each for each in forms if each.mask & NEWEST]
            marks = [record.deprecation(each.owner, name) if "d" in each.flags else None for each in newest]
            mark = marks[0] if marks and all(marks) else None
            if mark is not None and mark.version[:2] <= NEXT_MAJOR:
                message = f"{newest[0].path} is to be removed in {mark.version}"
                note = f'Blender says: "{mark.note.rstrip(".")}." ' if mark.note else ""
                advice = f"{note}Where older versions need it, use it under `if bpy.app.version < {NEXT_MAJOR!r}:`."
                yield Violation(site, message, advice, FORECAST)


RULE = Rule(
    name="deprecated",
    severity="warning",
    summary="Stop using, or guard, what the next major version is to remove.",
    reason="""
        Blender marks a property some releases before it goes. A target that spells the next major version out, such
        as 4.5-6.0, warns of each use that no version test, `hasattr` or `try` guards. Any other only counts them.
    """,
    bad="""
        import bpy

        material = bpy.data.materials.new("Clay")
        material.use_nodes = True
    """,
    good="""
        import bpy

        material = bpy.data.materials.new("Clay")
        if bpy.app.version < (5, 0):
            material.use_nodes = True
    """,
    check=check,
)
