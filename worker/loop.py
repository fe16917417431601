"""The worker's life: take a job, run it on an empty file, put everything back, reply."""

import ctypes
import faulthandler
import importlib
import json
import os
import sys
import traceback
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

import bpy

from ..core.errors import Skip, UsageError, one_line
from ..core.results import Status
from ..core.versions import RELEASES, Version
from ..runner.protocol import HARMLESS, JOB_FILE, LOG_FILE, REPLIES_FILE, Job, Reply
from . import confinement, streams


def start(folder: Path) -> None:
    """Returns only in a Blender with a window, which first has to draw it."""
    if bpy.app.background:
        serve(folder)
    bpy.context.preferences.view.show_splash = False
    bpy.app.timers.register(lambda: serve(folder), first_interval=0.2, persistent=True)


def serve(folder: Path) -> NoReturn:
    try:
        if bpy.app.version[:2] < RELEASES[0]:
            print(f"witness: it is {Version(bpy.app.version)}, and Witness needs {RELEASES[0]}")
        else:
            _serve(folder, _take_over_streams(folder / LOG_FILE))
    except BaseException:
        traceback.print_exc()
    streams.flush()
    os._exit(1)  # A wheel can hang as the interpreter exits.


def _serve(folder: Path, doorbell: BinaryIO) -> None:
    from .baseline import Baseline

    def send(message: dict[str, Any]) -> None:
        streams.flush()
        with open(folder / REPLIES_FILE, "a", encoding="utf-8", newline="\n") as replies:
            replies.write(json.dumps(message) + "\n")

    baseline = Baseline()
    send({"ready": True, "unconfined": confinement.shortfall()})
    while doorbell.readline():
        job = Job(**json.loads((folder / JOB_FILE).read_text("utf-8")))
        # Just before the runner gives up, print where the job is stuck.
        faulthandler.dump_traceback_later(max(job.timeout * 0.8, job.timeout - 1), file=2)
        try:
            baseline.include_addon(job.addon)
            module = importlib.import_module(f"{__package__}.jobs.{job.kind}")
            reply = Reply(Status.PASS, module.run(**job.arguments))
        except Skip as reason:
            reply = Reply(Status.SKIP, message=str(reason))
        except UsageError as error:
            reply = Reply(Status.ERROR, message=str(error))
        except BaseException as error:
            reply = Reply(Status.ERROR, message=one_line(error), traceback=traceback.format_exc())
        # Before the reply, so that a crash in a wrecked file is blamed on the job that wrecked it.
        reusable = job.kind in HARMLESS or job.keeps_file or (not job.isolated and baseline.restore())
        faulthandler.cancel_dump_traceback_later()
        message = {**asdict(reply), "reusable": reusable}
        send(_as_in_source(message) if job.addon else message)


def _as_in_source(value: Any) -> Any:
    """With each mention of the add-on's installed copy turned into the person's own file."""
    from .addons import as_in_source

    if isinstance(value, dict):
        return {key: _as_in_source(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_as_in_source(each) for each in value]
    return as_in_source(value) if isinstance(value, str) else value


def _take_over_streams(log: Path) -> BinaryIO:
    """Keep the runner's pipe from the jobs, and append all output to the log, which the runner may empty."""
    doorbell = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    appending = streams.open_log(log)
    for number in (1, 2):
        os.dup2(appending, number)
    sys.stdout, sys.stderr = (
        open(number, "w", buffering=1, encoding="utf-8", errors="backslashreplace", closefd=False)  # noqa: SIM115
        for number in (1, 2)
    )
    faulthandler.enable(file=2)
    # Some witnesses crash on purpose: no dialog, and no core file.
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetErrorMode(0x0001 | 0x0002)
    else:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    return doorbell
