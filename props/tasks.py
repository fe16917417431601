"""The commands that the sidebar has run on an add-on or a text, each on one Blender. None is saved in a .blend."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..core.diagnostics import Diagnostic
from .board import NOT_RUN, RUNNING

if TYPE_CHECKING:
    from ..runner.pool import Ticket


@dataclass
class Task:
    """`badges` has a status for each version that it speaks of. `data` is the job's own answer."""

    label: str
    ticket: "Ticket | None" = None
    badges: dict[str, str] = field(default_factory=dict)
    faults: list[Diagnostic] = field(default_factory=list)
    note: str = ""
    data: Any = None

    def statuses(self) -> dict[str, str]:
        return self.badges or {self.label: RUNNING if self.ticket and not self.ticket.settled else NOT_RUN}


tasks: dict[tuple[str, str], list[Task]] = {}  # By what was run, and on what.


def unregister() -> None:
    tasks.clear()
