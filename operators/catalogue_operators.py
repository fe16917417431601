"""A person's end of `bpy.ops.witness.<name>`: one operator for each witness, which hands its work to a worker."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import bpy

from ..core.description import WitnessInfo
from ..core.discovery import describe_files
from ..core.paths import CATALOGUE_FOLDER
from ..core.results import Status
from ..props import preferences, sidebar_state
from ..props.board import board
from ..reports.wording import cause, verdict
from ..runner import catalogue
from ..runner.checks import Request
from . import session
from .stages import open_stage
from .witness_operator import Settings, make_operator

_registered: dict[str, tuple[WitnessInfo, type]] = {}


class _Call:
    """One call of the operator: a check, and perhaps a stage."""

    def __init__(self, settings: Settings) -> None:
        info, params = settings.info, settings.params
        if settings.falsifier:
            params = info.params_for(info.falsifier(settings.falsifier), params)
        self._request = Request(info, params, settings.falsifier)
        self.tickets = session.check([self._request], first=True)
        self._stage: Path | None = None
        if settings.show_stage and info.has_stage:
            self._stage = session.pool.new_folder("stage") / "stage.blend"
            job = self._request.stage_job(session.conditions_for(self._request), self._stage)
            self.tickets.append(session.submit(job))

    def conclude(self, operator: Any, context: Any) -> set[str]:
        replies = [ticket.reply for ticket in self.tickets if ticket.reply]
        if len(replies) < len(self.tickets):
            return {"CANCELLED"}
        result = self._request.result_from(replies[0])
        as_intended = result.caught if result.falsifier else result.status is Status.PASS
        # Never ERROR: that would raise in a script, and a failed check is a result like any other.
        line = ": ".join(filter(None, (result.title, verdict(result), cause(result))))
        operator.report({"INFO" if as_intended else "WARNING"}, line)
        if self._stage and replies[1].status is Status.PASS:
            open_stage(context, self._stage, replies[1].data)
        elif self._stage:
            operator.report({"WARNING"}, replies[1].message)
        return {"FINISHED"}


def _hand_over_and_wait(operator: Any, context: Any, settings: Settings) -> set[str]:
    call = _Call(settings)
    session.wait(call.tickets)
    return call.conclude(operator, context)


class _Interactive:
    """From a button the operator is modal, so that the interface stays live. Redo and scripts wait instead."""

    bl_options = {"REGISTER", "UNDO"}

    def invoke(self: Any, context: Any, event: Any) -> set[str]:
        self._call = _Call(self._settings())
        self._timer = session.wake_up_regularly(context)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self: Any, context: Any, event: Any) -> set[str]:
        is_done = all(ticket.settled for ticket in self._call.tickets)
        if event.type != "TIMER" or not is_done or session.is_mid_gesture(context):
            return {"PASS_THROUGH"}
        session.stop_waking(self._timer)
        return self._call.conclude(self, context)

    def cancel(self: Any, context: Any) -> None:
        session.stop_waking(self._timer)

    def draw(self: Any, context: Any) -> None:
        info = self._settings().info
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        for name in [param.name for param in info.params] + (["falsifier"] if info.falsifiers else []):
            layout.prop(self, name)
        if info.has_stage:
            layout.prop(self, "show_stage")


def publish(own: Iterable[WitnessInfo]) -> None:
    """List the built-in witnesses and a person's own, and give each its operator."""
    built_in = catalogue.load(CATALOGUE_FOLDER, describe_files)
    infos = catalogue.without_duplicates([*built_in, *own])
    # A person's own come first, and the slow props last.
    board.set_witnesses(
        sorted(
            infos,
            key=lambda info: (Path(info.path).is_relative_to(CATALOGUE_FOLDER), "showcase" in info.tags, info.name),
        )
    )
    _keep_only(board.witnesses)
    for name, info in board.witnesses.items():
        if name not in _registered and not info.problem:
            _registered[name] = (info, make_operator(info, _hand_over_and_wait, _Interactive))
            bpy.utils.register_class(_registered[name][1])
    sidebar_state.fill_rows()


def _keep_only(wanted: dict[str, WitnessInfo]) -> None:
    for name in [name for name, (info, _) in _registered.items() if wanted.get(name) != info]:
        bpy.utils.unregister_class(_registered.pop(name)[1])


def register() -> None:
    board.load()
    # A person's own files are never imported here, and enabling starts no process: Reload describes them.
    publish(info for folder in preferences.own_folders() for info in catalogue.last_known(folder))


def unregister() -> None:
    _keep_only({})
