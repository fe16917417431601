"""A registered property used as if it were a custom one."""

import ast
import re
from collections.abc import Iterator

from ...analysis import hints
from ...analysis.lookup import is_a
from ...analysis.tested import tests_over
from ...analysis.trace import Trace
from ...analysis.values import UNKNOWN, Instance, text_of
from ...api_record.masks import mask_of
from ..rule import Rule, Violation

_OWNERS = ("ID", "PoseBone", "Bone", "ViewLayer")
_KEPT_APART = mask_of(">=5.0")


def _is_registered(trace: Trace, owner: ast.expr, name: str | None) -> bool:
    types = [
        atom.name
        for atom in trace.atoms(owner)
        if isinstance(atom, Instance) and is_a(atom, "bpy_struct") and not atom.is_guess
    ]
    return name is not None and any(
        name == "cycles" or trace.registry.registers(each, name) for each in types if each != "Nodes"
    )


def _read_by_get(trace: Trace) -> Iterator[Violation]:
    for site, node in trace.uses("get", *_OWNERS):
        given = getattr(trace.parent(site), "args", None)
        name = text_of(trace.values.get(given[0], UNKNOWN)) if given else None
        if (
            name
            and _is_registered(trace, node.value, name)
            and not re.search(rf"\[.{re.escape(name)}.\]", trace.source)
        ):
            message = f"get does not find the registered property {name}"
            yield Violation(site, message, f"Use the attribute {name}.", _KEPT_APART, "warning")


def check(trace: Trace) -> Iterator[Violation]:
    yield from _read_by_get(trace)
    for site in trace.sites[ast.Subscript]:
        node = site.node
        assert isinstance(node, ast.Subscript)
        name = text_of(trace.values.get(node.slice, UNKNOWN))
        if name in hints.RIGIFYS and not site.is_caught:
            message = f"A subscript does not reach Rigify's property {name}"
            yield Violation(site, message, f"Use the attribute {name}.", _KEPT_APART, "warning")
        if (
            not name
            or site.is_caught
            or not trace.is_a(node.value, *_OWNERS)
            or not _is_registered(trace, node.value, name)
        ):
            continue
        # Code that tests for the key, or that stores it itself, as a setter does, may mean the custom property.
        quoted = rf"[\"']{re.escape(name)}[\"']"
        is_tested = re.search(rf"{quoted} (not )?in |self\[{quoted}\]", trace.source) or any(
            f"get('{name}'" in ast.unparse(each) for each in tests_over(trace, site.scope, node)
        )
        is_silent = re.search(rf"\[{quoted}\]\s*=[^=]", trace.source)
        if not is_tested and (isinstance(node.ctx, ast.Store) or not is_silent):
            advice = f'Use the attribute {name}, and property_unset("{name}") to reset it.'
            message = f"The registered property {name} is not reached by subscript"
            yield Violation(site, message, advice, _KEPT_APART, "warning" if is_silent else "error")


RULE = Rule(
    name="registered-subscript",
    severity="error",
    summary="Reach a registered property as an attribute, not by subscript.",
    reason="""
        From 5.0 the values of `bpy.props` properties are kept apart from custom properties. A subscript no longer
        finds them: a read or a `del` raises KeyError, and a write makes an unrelated custom property, which is
        reported as a warning.
    """,
    bad="""
        import bpy

        bpy.types.Scene.tally = bpy.props.IntProperty()
        bpy.context.scene.tally = 3
        del bpy.context.scene["tally"]
    """,
    good="""
        import bpy

        bpy.types.Scene.tally = bpy.props.IntProperty()
        bpy.context.scene.tally = 3
        bpy.context.scene.property_unset("tally")
    """,
    witness="cross-version-property-delete",
    idiom="custom_property",
    check=check,
    raises=("property not found in group",),
)
