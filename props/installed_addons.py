"""`WindowManager.witness_addons`: the installed add-ons, and what was read of each."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import CollectionProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from ..api_record.masks import LABELS, labels_of, mask_for
from ..core.errors import UsageError
from .board import NOT_RUN, RUNNING

if TYPE_CHECKING:
    from ..addons.installed.listing import Installed
    from ..addons.installed.verdict import Verdict
    from ..runner.pool import Ticket


@dataclass
class Survey:
    """By module. A verdict is worked out when it is first asked for, so another target needs no second reading."""

    addons: "dict[str, Installed]" = field(default_factory=dict)
    tickets: "dict[str, Ticket]" = field(default_factory=dict)
    verdicts: "dict[tuple[str, str], Verdict]" = field(default_factory=dict)
    problem: str = ""

    def verdict(self, module: str, target: str) -> "Verdict | None":
        if (module, target) not in self.verdicts and (ticket := self.tickets.get(module)) and ticket.reply:
            from ..addons.installed.survey import verdict_from

            running = labels_of(mask_for(bpy.app.version))[0]
            self.verdicts[module, target] = verdict_from(self.addons[module], ticket.reply, target, running)
        return self.verdicts.get((module, target))

    def badge(self, module: str, target: str) -> str:
        if verdict := self.verdict(module, target):
            return "warning" if verdict.is_no_worse else verdict.status
        return RUNNING if module in self.tickets and not self.tickets[module].settled else NOT_RUN


survey = Survey()


class WitnessAddonRow(bpy.types.PropertyGroup):
    module: StringProperty()


class WitnessAddons(bpy.types.PropertyGroup):
    rows: CollectionProperty(type=WitnessAddonRow)
    active: IntProperty(name="Add-on")
    target: EnumProperty(
        name="Upgrade To",
        description="The Blender that the add-ons are to work in. It need not be installed",
        items=[(label, f"Blender {label}", "") for label in LABELS],
        default=LABELS[-1],
    )

    def selected(self) -> "Installed | None":
        return survey.addons.get(self.rows[self.active].module) if 0 <= self.active < len(self.rows) else None


def list_addons(context: Any) -> None:
    """Fill the rows, keeping the selection and what is known of an add-on that has not changed."""
    from ..addons.installed import listing

    settings = context.window_manager.witness_addons
    selected, found, survey.problem = settings.selected(), listing.scripts_of(bpy.data.texts), ""
    try:
        found[:0] = listing.addons_of(context.preferences, *listing.user_folders(bpy))
    except UsageError as error:
        survey.problem = str(error)
    kept = [each.module for each in found if survey.addons.get(each.module) == each]
    survey.tickets = {module: survey.tickets[module] for module in kept if module in survey.tickets}
    survey.addons, survey.verdicts = {each.module: each for each in found}, {}
    settings.rows.clear()
    for addon in found:
        row = settings.rows.add()
        row.name, row.module = addon.name, addon.module
    settings.active = next((n for n, each in enumerate(found) if selected and each.module == selected.module), 0)


def register() -> None:
    bpy.types.WindowManager.witness_addons = PointerProperty(type=WitnessAddons)


def unregister() -> None:
    bpy.context.window_manager.property_unset("witness_addons")
    del bpy.types.WindowManager.witness_addons
    vars(survey).update(vars(Survey()))
