"""Run All, Run Failed and Cancel. None has an undo step, so none marks the file as changed."""

from collections.abc import Iterable
from typing import Any

import bpy

from ..core.description import WitnessInfo
from ..props import preferences
from ..props.board import HERE, board
from ..runner.checks import Request
from . import session
from .background import InBackground

_FAILED = ("fail", "error", "crash", "timeout")


def failed_witnesses() -> list[WitnessInfo]:
    columns = [HERE, *preferences.other_blenders()]
    names = {name for (column, name), result in board.results.items() if result.status in _FAILED and column in columns}
    return [info for name, info in board.witnesses.items() if name in names and not info.problem]


class _RunsSeveral(InBackground):
    def requests(self, context: Any) -> Iterable[Request]:
        raise NotImplementedError

    def start(self, context: Any) -> None:
        session.check(list(self.requests(context)))


class WITNESS_UI_OT_run_all(_RunsSeveral, bpy.types.Operator):
    """Check every witness with its default parameters. Your file is left as it is"""

    bl_idname = "witness_ui.run_all"
    bl_label = "Run All"

    only_listed: bpy.props.BoolProperty(
        name="Only Listed", description="Leave out what the search and the tag hide", options={"SKIP_SAVE"}
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        return not session.pool.busy

    def requests(self, context: Any) -> Iterable[Request]:
        return map(Request, context.window_manager.witness.listed() if self.only_listed else board.witnesses.values())


class WITNESS_UI_OT_run_failed(_RunsSeveral, bpy.types.Operator):
    """Check again each witness that failed, raised, crashed or timed out, with the parameters that it had"""

    bl_idname = "witness_ui.run_failed"
    bl_label = "Run Failed"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return not session.pool.busy and bool(failed_witnesses())

    def requests(self, context: Any) -> Iterable[Request]:
        for info in failed_witnesses():
            result = board.results.get((HERE, info.name))
            yield Request(info, info.without_defaults(result.params) if result else {})


class WITNESS_UI_OT_cancel(bpy.types.Operator):
    """Stop the run and keep the results so far"""

    bl_idname = "witness_ui.cancel"
    bl_label = "Cancel"

    def execute(self, context: Any) -> set[str]:
        session.cancel()
        return {"FINISHED"}
