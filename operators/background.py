"""Operators whose work a worker does, and commands as such work."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import bpy

from ..core.errors import UsageError
from ..core.results import Report, Status
from ..core.tally import PASSED, UNCHECKED
from ..core.versions import Version
from ..props import preferences
from ..props.board import HERE
from ..props.sidebar_state import redraw
from ..props.tasks import Task, tasks
from ..reports.wording import diagnostics_of
from ..runner import blenders
from ..runner.protocol import UNCONFINED, Job, Reply
from . import session

LONGEST = 3600.0  # Seconds for a whole command, whose own steps each have the preferences' timeout.


class InBackground:
    """From a button it returns at once and a timer takes over; from a script it waits."""

    report: Callable[[set[str], str], None]

    def start(self, context: Any) -> None:
        raise NotImplementedError

    def invoke(self, context: Any, event: Any) -> set[str]:
        try:
            self.start(context)
        except UsageError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        redraw()
        return {"FINISHED"}

    def execute(self, context: Any) -> set[str]:
        outcome = InBackground.invoke(self, context, None)
        session.wait_for_all()
        return outcome


def submit(task: Task, job: Job, take_in: Callable[[Any], object]) -> Task:
    def on_reply(reply: Reply) -> None:
        if reply.status is Status.PASS:
            task.data = reply.data
            take_in(reply.data)
        else:
            task.badges, task.note = {task.label: "error"}, reply.message
        redraw()

    task.ticket = session.submit(job, on_reply, first=False)
    return task


def long_job(kind: str, **arguments: Any) -> Job:
    return Job(kind, arguments, LONGEST, isolated=True)


def run_on_each(key: tuple[str, str], job: Job, specs: Sequence[str]) -> None:
    """A job that takes a `blender` and a `timeout`, and returns a run report, on each of these Blenders."""
    session.pool.cancel(each.ticket for each in tasks.get(key, ()) if each.ticket)
    tasks[key] = [_run_on(spec, job) for spec in specs]


def every_blender() -> list[str]:
    return [HERE, *preferences.other_blenders()]


def _run_on(spec: str, job: Job) -> Task:
    task = Task(spec or str(Version(bpy.app.version).release))

    def take_in(answer: dict[str, Any]) -> None:
        report = Report.from_json(answer)
        tally = report.tally()
        task.label = str(report.runs[0].version.release) if report.runs else task.label
        task.badges = {task.label: {PASSED: "pass", UNCHECKED: "error"}.get(tally.exit_code(), "fail")}
        task.faults = diagnostics_of(report)
        notes = [each for each in report.notes if report.command == "test" or each.startswith(UNCONFINED)]
        task.note = " ".join([*tally.passed_over(), *notes])

    try:
        blender = blenders.only_one(spec) if spec else session.this_blender()
    except UsageError as error:
        task.badges, task.note = {spec: "error"}, str(error)
        return task
    given = {"blender": str(blender.program), "timeout": preferences.conditions().timeout}
    return submit(task, replace(job, arguments=job.arguments | given), take_in)
