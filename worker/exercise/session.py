"""Running one case at a time, each in its scene and editor, watched, timed and written to the journal."""

import contextlib
import faulthandler
import sys
import time
from pathlib import Path

import bpy

from ...addons.exercise.cases import Case, Cause, End, Fault, Kind, Outcome
from ...addons.exercise.journal import Journal
from ...addons.exercise.plan import Plan
from ...core.errors import UsageError
from ...link import footprint
from ..addons import Installed
from ..guard import Guard
from . import callbacks, drawing, editors, properties
from .files import Files
from .inner_calls import InnerCalls
from .items import Item
from .layouts import Layouts
from .operators import Operators, own_operators
from .pressing import Presser
from .stage import Stage
from .watching import Watcher

# For opening a file and for the worker's own steps, however short a case's limit is.
_PATIENCE = 120.0


class AddonDisabled(Exception):
    """A case disabled the add-on, so the rest need another worker."""


class Session:
    """`home` is the worker's folder, with its profile. `folder` outlasts it, and holds the journal."""

    def __init__(self, addon: Installed, guard: Guard, home: Path, folder: Path, plan: Plan) -> None:
        module, installed, added = addon.module, addon.path, addon.added()
        self.plan, self.journal = plan, Journal(folder)
        self.stage = Stage(folder, home / "scratch", plan.scenes)
        self.operators = own_operators(added)
        self._module = module
        self._guard = guard
        self._watcher = Watcher(installed, self.journal, self._guard)
        self._open: tuple[str, str] | None = None
        self._fatal = {case.item for case, outcome in self.journal.outcomes.items() if outcome.fatal}
        self._callbacks = footprint.callbacks()
        preferences = bpy.context.preferences.addons[module].preferences
        self._preferences = properties.plain_values(preferences) if preferences else {}

        editors.give_sizes()
        layouts, files = Layouts(), Files(self.stage.scratch, folder, self._guard)
        presser = Presser(layouts, self._watcher, files)
        InnerCalls(self._guard, presser, self.operators)
        found = [*drawing.Drawing(layouts).items(added), *callbacks.items(added, module)]
        found += Operators(self.operators, plan, presser, files).items()
        self.items: dict[tuple[str, str], Item] = {}
        for item in found:
            while (item.kind, item.name) in self.items:  # Two functions of one name, from two files.
                item.name += "'"
            self.items[item.kind, item.name] = item
        self.journal.start(self._watcher.root)

    def attempt(self, case: Case) -> Outcome:
        """What an earlier worker tried is not tried again."""
        if case in self.journal.outcomes:
            return self.journal.outcomes[case]
        if case.item in self._fatal or case.item not in self.items or not self._can_open(case):
            return Outcome(End.POLL)
        item = self.items[case.item]
        outcome = Outcome(place=self._watcher.place_of(item.code))
        self.journal.begin(case, outcome.place)
        started = time.perf_counter()
        if self.plan.skips(case.name):
            outcome.end, outcome.reason = End.NOT_RUN, "the settings leave it out"
        elif self.enter(case):
            self._run(item, case, outcome)
        else:
            outcome.end = End.POLL
        outcome.seconds = round(time.perf_counter() - started, 4)
        self.journal.end(case, outcome)
        if not (self._module in bpy.context.preferences.addons and self._module in sys.modules):
            raise AddonDisabled
        return outcome

    def enter(self, case: Case) -> bool:
        """Have the case's scene open and unchanged. False if the operator that is to prepare it does not finish."""
        if self._open == (case.scene, case.after):
            return True
        self._open = None
        if case.after:
            earlier, outcome = Case.from_key(case.after), Outcome()
            if earlier.item not in self.items or not self.enter(earlier):
                return False
            self._run(self.items[earlier.item], earlier, outcome)
            if outcome.end != End.FINISHED:
                return False
        else:
            self._set_alarm(_PATIENCE)
            with self._watcher.watching(Outcome()):  # What a handler raises here, it raises again in its own case.
                self._tidy()
            with self._watcher.watching(Outcome(), passes=(UsageError, RuntimeError)):
                self.stage.open(case.scene)
        self._open = (case.scene, case.after)
        return True

    def _can_open(self, case: Case) -> bool:
        """Opening a scene is a case of its own, so that a handler that crashes there is not blamed on each item."""
        opening = Case(Kind.SCENE, case.scene, case.scene)
        if opening not in self.journal.outcomes:
            self.journal.begin(opening, self._watcher.place_of(None))
            self.enter(opening)
            self.journal.end(opening, Outcome())
        return self.journal.outcomes[opening].works

    def _run(self, item: Item, case: Case, outcome: Outcome) -> None:
        self._guard.reason = ""
        self._set_alarm(self.plan.limit)
        outcome.end = End.POLL
        with self._watcher.watching(outcome, passes=(UsageError,)), editors.inside(case.editor, item.region):
            if item.applies():
                outcome.end = End.FINISHED
                self._open = None if item.changes_file or case.variant else self._open
                item.perform(case, outcome)
        self._set_alarm(_PATIENCE)
        if item.kind == Kind.LIST:  # Its items were not the ones that it was written for.
            outcome.faults = [
                each for each in outcome.faults if each.cause == Cause.CODE and not _is_about_item(each.message)
            ]
        elif case.variant == drawing.UNFOLDED:  # Nor need these settings make sense together.
            outcome.faults = [each for each in outcome.faults if each.cause == Cause.CODE]
        if self._guard.reason:
            outcome.end, outcome.reason = End.NOT_RUN, self._guard.reason
        if outcome.end != End.POLL and any(_is_raised(each, self._guard.reason) for each in outcome.faults):
            outcome.end, outcome.reason = End.RAISED, ""

    def _tidy(self) -> None:
        """Undo what opening a file does not."""
        for key, trace in footprint.callbacks().items():
            if key not in self._callbacks and trace.kind != "handler":
                trace.remove()
        preferences = bpy.context.preferences.addons[self._module].preferences
        for name, value in self._preferences.items():
            if getattr(preferences, name) != value:
                with contextlib.suppress(TypeError):
                    setattr(preferences, name, value)

    def _set_alarm(self, seconds: float) -> None:
        """A hang may be in C, so the worker prints its stack and ends."""
        faulthandler.dump_traceback_later(seconds, exit=True, file=2)


def _is_raised(fault: Fault, refusal: str) -> bool:
    return bool(fault.traceback) and (fault.cause == Cause.CODE if refusal else fault.cause != Cause.HANDLED)


def _is_about_item(text: str) -> bool:
    return any(word in text for word in ("'Object'", "Object.", "'Scene'", "Scene."))
