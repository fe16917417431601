"""An add-on's preferences used as a dictionary."""

from collections.abc import Iterator

from ...analysis.definitions import OwnInstance
from ...analysis.trace import Trace
from ...analysis.values import UNKNOWN, Atom, Instance, alternatives
from ...api_record.masks import mask_of
from ..dictionary_uses import dictionary_uses
from ..rule import Rule, Violation

_REFUSED = mask_of(">=5.0")
_MESSAGE = "An add-on's preferences hold no custom properties"
_ADVICE = (
    "Read a property as an attribute, and test it with is_property_set. A getter or a setter can keep its value in a "
    "second, hidden property."
)


def _are_preferences(atom: Atom, method: str) -> bool:
    if isinstance(atom, OwnInstance):
        return atom.cls.api_base == "AddonPreferences" and not any(method in each.members for each in atom.cls.lineage)
    return isinstance(atom, Instance) and atom.name == "AddonPreferences"


def check(trace: Trace) -> Iterator[Violation]:
    seen = set()  # In `"name" in preferences.keys()`, the test and the call are one mistake.
    for site, owner, method, _ in dictionary_uses(trace):
        atoms = alternatives(trace.values.get(owner, UNKNOWN))
        if all(_are_preferences(each, method) for each in atoms) and not site.is_caught:
            if (owner, site.live) not in seen:
                yield Violation(site, _MESSAGE, _ADVICE, _REFUSED)
            seen.add((owner, site.live))


RULE = Rule(
    name="preferences-subscript",
    severity="error",
    summary="From 5.0, do not use an add-on's preferences as a dictionary.",
    reason="""
        A getter and a setter often kept their value as `self["name"]`. From 5.0 preferences are no dictionary: a
        subscript, `in`, `get` and `keys` all raise TypeError, also for a registered property.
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
