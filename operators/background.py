"""Operators whose work a worker does, and commands as such work."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import bpy

from ..core.errors import UsageError
from ..core.results import Report, Status
from ..core.versions import Version
from ..props import preferences
from ..props.board import HERE
from ..props.sidebar_state import redraw
from ..props.tasks import Task, tasks
from ..runner import blenders
from ..runner.protocol import Job, Reply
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


def command_job(arguments: Sequence[str], folder: Path, has_report: bool = True) -> Job:
    given = {"arguments": list(arguments), "folder": str(folder), "has_report": has_report}
    return Job("command", given, LONGEST, isolated=True)


def run_on_each(key: tuple[str, str], arguments: Sequence[str], folder: Path, specs: Sequence[str]) -> None:
    """A command that writes a run report, on each of these Blenders."""
    session.pool.cancel(each.ticket for each in tasks.get(key, ()) if each.ticket)
    tasks[key] = [_run_on(spec, arguments, folder) for spec in specs]


def every_blender() -> list[str]:
    return [HERE, *preferences.other_blenders()]


def _run_on(spec: str, arguments: Sequence[str], folder: Path) -> Task:
    from ..reports import faults

    task = Task(spec or str(Version(bpy.app.version).release))

    def take_in(answer: dict[str, Any]) -> None:
        report = Report.from_json(answer["report"] or {"runs": []})
        label = str(report.runs[0].version.release) if report.runs else task.label
        task.badges, task.faults = (
            {label: ("pass", "fail", "error")[min(answer["code"], 2)]},
            faults.of_run(report, folder),
        )
        task.label, task.note = label, answer["said"] if answer["code"] > 1 or not report.runs else ""
        task.note = task.note or " ".join(each for each in report.notes if report.command == "test")

    try:
        blender = blenders.only_one(spec) if spec else session.this_blender()
    except UsageError as error:
        task.badges, task.note = {spec: "error"}, str(error)
        return task
    options = ["--blender", str(blender.program), "--timeout", f"{preferences.conditions().timeout:g}"]
    return submit(task, command_job([*arguments, *options], folder), take_in)
