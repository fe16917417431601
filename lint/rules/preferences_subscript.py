"""An add-on's preferences used as a dictionary."""

import ast
from collections.abc import Iterator

from ...analysis.definitions import OwnInstance
from ...analysis.trace import Trace
from ...api_record.masks import mask_of
from ..rule import Rule, Violation

_REFUSED = mask_of(">=5.0")
_ADVICE = "Keep the value in a second, hidden property, or let the property store it itself."


def _are_preferences(trace: Trace, node: ast.AST, method: str) -> bool:
    atoms = trace.atoms(node)
    classes = [each.cls for each in atoms if isinstance(each, OwnInstance) and each.cls.api_base == "AddonPreferences"]
    return 0 < len(classes) == len(atoms) and not any(method in each.members for cls in classes for each in cls.lineage)


def check(trace: Trace) -> Iterator[Violation]:
    uses = [(site, getattr(site.node, "value", None), "__getitem__") for site in trace.sites[ast.Subscript]]
    for method in ("get", "keys", "items", "pop"):
        calls = trace.called.get(method, ())
        uses += [(site, getattr(getattr(site.node, "func", None), "value", None), method) for site in calls]
    for site, owner, method in uses:
        if owner is not None and not site.is_caught and _are_preferences(trace, owner, method):
            yield Violation(site, "An add-on's preferences hold no custom properties", _ADVICE, _REFUSED)


RULE = Rule(
    name="preferences-subscript",
    severity="error",
    summary="From 5.0, do not keep values in an add-on's preferences by subscript.",
    reason="""
        A getter and a setter often kept their value as `self["name"]`. From 5.0 preferences take no subscript, and
        their `get` raises TypeError.
    """,
    bad="""
        import bpy


        class Preferences(bpy.types.AddonPreferences):
            bl_idname = __package__

            def folder(self):
                return self.get("cache", "")


        def register():
            bpy.utils.register_class(Preferences)
            bpy.context.preferences.addons[__package__].preferences.folder()
    """,
    good="""
        import bpy


        class Preferences(bpy.types.AddonPreferences):
            bl_idname = __package__
            cache: bpy.props.StringProperty()

            def folder(self):
                return self.cache


        def register():
            bpy.utils.register_class(Preferences)
            bpy.context.preferences.addons[__package__].preferences.folder()
    """,
    extension="tally",
    check=check,
)
