"""The tests of a suite as steps, each under a time limit."""

import faulthandler
import os
from collections.abc import Mapping

from ...core.results import Result, Status
from ...runner.protocol import DEFAULT_TIMEOUT
from ...runner.steps import StepWriter
from .. import addons


class Progress:
    """`done` has the status of each test that has ended, also in an earlier worker."""

    def __init__(self, steps: StepWriter, limit: float, done: Mapping[str, str]) -> None:
        self.done = dict(done)
        self._steps, self._limit = steps, limit
        self._log = os.dup(2)  # pytest captures the original.
        faulthandler.enable(self._log)
        self._set_alarm(max(limit, DEFAULT_TIMEOUT))

    @property
    def failures(self) -> int:
        return sum(status not in (Status.PASS, Status.SKIP) for status in self.done.values())

    def begin(self, result: Result) -> None:
        self._steps.begin(result)
        self._set_alarm(self._limit)

    def end(self, result: Result) -> None:
        for field in ("message", "traceback", "log"):
            setattr(result, field, addons.as_in_source(getattr(result, field)))
        self._steps.end(result)
        self.done[result.witness] = result.status
        self._set_alarm(max(self._limit, DEFAULT_TIMEOUT))

    def withdraw(self) -> None:
        """What began was no test, and went well."""
        self._steps.withdraw()
        self._set_alarm(max(self._limit, DEFAULT_TIMEOUT))

    def _set_alarm(self, seconds: float) -> None:
        """A hang may be in C, so the worker prints its stack and ends."""
        faulthandler.dump_traceback_later(seconds, exit=True, file=self._log)
