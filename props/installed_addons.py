"""`WindowManager.witness_addons`: the installed add-ons, and what was read of each."""

from functools import cache
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import CollectionProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from ..api_record.masks import EVERY, labels_of
from ..core.versions import RELEASES, Version
from .board import NOT_RUN, RUNNING

if TYPE_CHECKING:
    from ..addons.installed.listing import Installed
    from ..addons.installed.survey import Survey


@cache
def survey() -> "Survey":
    """Made at first use, so that enabling Witness does not import the linter."""
    from ..addons.installed.survey import Survey

    return Survey(str(Version(bpy.app.version)))


def badge(module: str, target: str) -> str:
    if verdict := survey().verdict(module, target):
        return "warning" if verdict.is_no_worse else verdict.status
    return RUNNING if survey().is_reading(module) else NOT_RUN


class WitnessAddonRow(bpy.types.PropertyGroup):
    module: StringProperty()


class WitnessAddons(bpy.types.PropertyGroup):
    rows: CollectionProperty(type=WitnessAddonRow)
    active: IntProperty(name="Add-on")
    target: EnumProperty(
        name="Upgrade To",
        description="The Blender that the add-ons are to work in. It need not be installed",
        items=[(label, f"Blender {label}", "") for label in labels_of(EVERY)],
        default=str(RELEASES[-1]),
    )

    def selected(self) -> "Installed | None":
        return survey().addons.get(self.rows[self.active].module) if 0 <= self.active < len(self.rows) else None


def list_addons(context: Any) -> None:
    """Fill the rows, keeping the selection and what is known of an add-on that has not changed."""
    from ..addons.installed import listing

    settings = context.window_manager.witness_addons
    selected, found = settings.selected(), listing.of_this_blender(bpy)
    survey().cover(found)
    settings.rows.clear()
    for addon in found.addons:
        row = settings.rows.add()
        row.name, row.module = addon.name, addon.module
    modules = [each.module for each in found.addons]
    settings.active = modules.index(selected.module) if selected and selected.module in modules else 0


def register() -> None:
    bpy.types.WindowManager.witness_addons = PointerProperty(type=WitnessAddons)


def unregister() -> None:
    bpy.context.window_manager.property_unset("witness_addons")
    del bpy.types.WindowManager.witness_addons
    survey.cache_clear()
