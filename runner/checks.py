"""Checks as jobs: what to ask of a worker, and how its reply becomes a result."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..core.description import Value, WitnessInfo
from ..core.launch import Blender
from ..core.results import Report, Result, Run, Status
from ..core.versions import Version, VersionRange
from .pool import Pool
from .protocol import DEFAULT_TIMEOUT, Job, Reply


@dataclass(frozen=True)
class Conditions:
    """What all the checks of a run share."""

    timeout: float = DEFAULT_TIMEOUT
    addon: str | None = None
    isolate: bool = False
    force: bool = False
    keep_logs: bool = False


@dataclass(frozen=True)
class Request:
    """One check of one witness."""

    info: WitnessInfo
    params: Mapping[str, Value] = field(default_factory=dict)
    falsifier: str | None = None
    still: Path | None = None
    draft: bool = False

    def check_job(self, conditions: Conditions, pictures: bool = False) -> Job:
        arguments = self._arguments() | {
            "force": conditions.force,
            "with_pictures": pictures,
            "still": str(self.still) if self.still else None,
            "draft": self.draft,
        }
        return Job("check", arguments, conditions.timeout, conditions.addon, conditions.isolate)

    def stage_job(self, conditions: Conditions, target: Path) -> Job:
        return Job("stage", self._arguments() | {"target": str(target)}, conditions.timeout, conditions.addon)

    def _arguments(self) -> dict[str, object]:
        info = self.info
        return {"path": info.path, "name": info.name, "params": dict(self.params), "falsifier": self.falsifier}

    def result_from(self, reply: Reply, keep_log: bool = False) -> Result:
        if reply.status is Status.PASS:
            result = Result.from_json(reply.data)
        else:
            result = self.result_without_check(reply.status, reply.message)
            result.seconds, result.traceback = reply.seconds, reply.traceback
        if keep_log or self.still or result.status not in (Status.PASS, Status.SKIP):
            result.log = reply.log
        return result

    def result_without_check(self, status: Status, message: str) -> Result:
        info = self.info
        result = Result(info.name, self.falsifier, status, message=message, path=info.path, line=info.line)
        result.params = info.without_defaults(self.params)
        result.trips = info.falsifier(self.falsifier).trips if self.falsifier else None
        return result


def falsifier_requests(
    info: WitnessInfo, version: Version, params: Mapping[str, Value], force: bool = False
) -> list[Request]:
    """A request for each falsifier that applies on that Blender."""
    if info.problem:
        return [Request(info)]
    # Where the whole witness skips, its falsifiers are listed too, and skip with its reason.
    skips = version not in VersionRange(info.versions) and not force
    falsifiers = info.falsifiers if skips else info.falsifiers_on(version, params)
    return [Request(info, info.params_for(each, params), each.name) for each in falsifiers]


def extreme_requests(info: WitnessInfo, params: Mapping[str, Value]) -> list[Request]:
    """A request for each end of each parameter's range, and for each of its other choices, one at a time."""
    if info.problem:
        return [Request(info)]
    free = [param for param in info.params if param.name not in params]
    return [Request(info, {**params, param.name: value}) for param in free for value in param.extremes()]


def empty_runs(blenders: Sequence[Blender], versions: Sequence[Version]) -> list[Run]:
    return [
        Run(str(version), label=str(blender) if versions.count(version) > 1 else "")
        for blender, version in zip(blenders, versions, strict=True)
    ]


@dataclass
class Plan:
    """The checks of a run, by Blender, and their results as they come in."""

    blenders: Sequence[Blender]
    versions: Sequence[Version]
    checks: list[tuple[int, Request]]
    results: dict[int, Result] = field(default_factory=dict)

    def execute(
        self,
        pool: Pool,
        conditions: Conditions,
        on_result: Callable[[int, Result], object],
        shuffle: int | None = None,
    ) -> None:
        """Run every check. `on_result` gets the index of the Blender and the result."""
        order = list(range(len(self.checks)))
        if shuffle is not None:
            random.Random(shuffle).shuffle(order)
            order.sort(key=lambda index: self.checks[index][0])  # One Blender after the other keeps workers warm.

        def settle(index: int, result: Result) -> None:
            self.results[index] = result
            on_result(self.checks[index][0], result)

        def collect(index: int) -> Callable[[Reply], None]:
            return lambda reply: settle(index, self.checks[index][1].result_from(reply, conditions.keep_logs))

        tickets = []
        for index in order:
            blender, request = self.checks[index]
            if request.info.problem:
                settle(index, request.result_without_check(Status.ERROR, request.info.problem))
            else:
                tickets.append(pool.submit(self.blenders[blender], request.check_job(conditions), collect(index)))
        pool.wait(tickets)

    def empty_runs(self) -> list[Run]:
        return empty_runs(self.blenders, self.versions)

    def report(self, command: str) -> Report:
        """The results so far, in the order of the plan, whatever order they came in."""
        runs = self.empty_runs()
        for index, result in sorted(self.results.items()):
            runs[self.checks[index][0]].results.append(result)
        return Report(runs, command, interrupted=len(self.results) < len(self.checks))
