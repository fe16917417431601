"""Running one witness in this process, from `stage` to a result."""

import inspect
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from .bounds import Verdict
from .description import Value, WitnessInfo
from .errors import DeclarationError, Skip, shortened
from .gates import Gate, Reading
from .results import GateResult, Result, Status
from .tracebacks import explain
from .versions import ByVersion, VersionRange
from .witness import Witness


class GateFailed(BaseException):
    """Ends a check at its first failure, past any `except Exception` in the witness."""


class Check:
    """One run of one witness: its parameters, its falsifier and the readings so far."""

    def __init__(
        self,
        witness: type[Witness],
        info: WitnessInfo,
        *,
        version: Sequence[int],
        folder: Path,
        params: Mapping[str, Value],
        falsifier: str | None = None,
        force: bool = False,
    ) -> None:
        self.info = info
        self.version = tuple(version)
        self.folder = folder
        self.params = info.with_defaults(params)
        self.falsifier = falsifier
        self.force = force
        self.cleanups = ExitStack()
        self.unyielded: list[Reading] = []
        self.witness = witness(self)
        self._gates = {gate.name: gate for gate in info.gates if gate.scope.covers(self.version, self.params)}
        self._worst: dict[str, tuple[float, GateResult]] = {}

    def run(self, *steps: Callable[["Check"], object]) -> Result:
        """Take the steps, then clean up. Whatever the witness raises becomes the result."""
        result = Result(self.info.name, self.falsifier, params=self.info.without_defaults(self.params))
        result.path, result.line = self.info.path, self.info.line
        result.trips = self.info.falsifier(self.falsifier).trips if self.falsifier else None
        started = time.perf_counter()
        try:
            with self.cleanups:
                self._skip_if_out_of_range()
                for step in steps:
                    step(self)
            result.status = Status.PASS
        except GateFailed:
            result.status = Status.FAIL
        except Skip as skip:
            result.status, result.message = Status.SKIP, shortened(str(skip))
        except BaseException as error:
            result.message, result.traceback, line = explain(error, Path(self.info.path))
            result.line = line or result.line
        result.seconds = round(time.perf_counter() - started, 4)
        result.gates = self.gate_results()
        return result

    def stage(self) -> object:
        return self.witness.stage()

    def stage_and_measure(self) -> None:
        staged = self.stage()
        measure = self.witness.measure
        readings = measure(staged) if inspect.signature(measure).parameters else measure()
        try:
            for reading in readings or ():
                self._take(reading)
        finally:
            if isinstance(readings, Generator):
                readings.close()
        self._require_all_measured()

    def gate_results(self) -> list[GateResult]:
        """In the order of declaration, but a failed gate comes last."""
        return sorted((result for _, result in self._worst.values()), key=lambda gate: (not gate.ok, gate.code))

    def applies(self, gate: Gate) -> bool:
        return gate.name in self._gates

    def record(self, gate: Gate, verdict: Verdict, label: str, expected: object = None) -> None:
        note = ": ".join(part for part in (label, verdict.note) if part)
        code = self._gates[gate.name].code
        result = GateResult(gate.name, code, verdict.value, verdict.expected, verdict.ok, gate.text, note)
        result.by_version = isinstance(gate.limit, ByVersion) or isinstance(expected, ByVersion)
        if not verdict.ok or gate.name not in self._worst or verdict.slack < self._worst[gate.name][0]:
            self._worst[gate.name] = (verdict.slack, result)
        if not verdict.ok:
            raise GateFailed

    def _take(self, reading: object) -> None:
        if not isinstance(reading, Reading):
            raise DeclarationError(f"measure yielded {reading!r}; yield self.<gate>.of(value)")
        self.unyielded = [other for other in self.unyielded if other is not reading]
        gate = reading.gate
        if self.applies(gate):
            limit = gate.limit_on(self.version, reading.expected)
            self.record(gate, gate.bound.judge(reading.value, limit), reading.label, reading.expected)

    def _require_all_measured(self) -> None:
        if any(not result.ok for _, result in self._worst.values()):
            raise GateFailed  # A bare `except:` in the witness swallowed the first one.
        if self.unyielded:
            raise DeclarationError(f"a reading of {self.unyielded[0].gate.name} was taken and never yielded")
        if missing := [name for name in self._gates if name not in self._worst]:
            raise DeclarationError(f"never measured: {', '.join(missing)}")
        if not self._gates:
            raise DeclarationError("no gate applies on this Blender with these parameters")

    def _skip_if_out_of_range(self) -> None:
        if self.force:
            return
        if self.version not in VersionRange(self.info.versions):
            raise Skip(f"needs Blender {self.info.versions}: {self.info.versions_reason}")
        for scope in self.info.scopes_of(self.info.falsifier(self.falsifier)) if self.falsifier else ():
            if not scope.covers(self.version, self.params):
                raise Skip(f"the falsifier {self.falsifier} applies only {scope}")
