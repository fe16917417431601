"""Enable an add-on and use it: all of it, or only the cases given."""

import faulthandler
from pathlib import Path
from typing import Any

from ...addons.exercise.cases import Case
from ...addons.exercise.plan import Plan
from ...addons.source import AddonSource
from ...runner.protocol import DEFAULT_TIMEOUT
from .. import addons, timers
from ..exercise.exploring import Explorer
from ..exercise.pressing import let_every_operator_execute
from ..exercise.session import AddonDisabled, Session
from ..guard import Guard


def run(path: str, folder: str, plan: dict[str, Any], has_gpu: bool | None, cases: list[str] | None) -> str:
    """Returns "more" if another worker has to go on from the journal in `folder`."""
    faulthandler.dump_traceback_later(max(DEFAULT_TIMEOUT, plan["limit"]), exit=True, file=2)
    home = Path.cwd()
    source = AddonSource.find(Path(path))
    addon, guard = addons.install(source, addons.build(source)), Guard()
    let_every_operator_execute()
    addon.enable_guarded(guard, has_gpu)
    timers.fire_due_timers()
    session = Session(addon, guard, home, Path(folder), Plan(**plan))
    try:
        if cases is None:
            Explorer(session).run()
        for key in cases or ():
            session.attempt(Case.from_key(key))
    except AddonDisabled:
        return "more"
    return "done"
