"""What passes between the runner and a worker.

The runner writes a job to JOB_FILE and a newline to the worker's standard input, where the worker sleeps.
The worker appends one JSON line to REPLIES_FILE when it is ready and one for each job. All that it prints
goes to LOG_FILE. Files, unlike pipes, never fill up and can be polled from a timer on every system.
"""

from dataclasses import dataclass, field
from typing import Any

from ..core.results import Status

JOB_FILE = "job.json"
REPLIES_FILE = "replies.jsonl"
LOG_FILE = "output.log"
CONFINED_TO = "WITNESS_CONFINED_TO"  # In a confined worker's environment: the folder that it can write in.
UNCONFINED = "Not confined: "  # How a reply, and then a report, begins to say what the system let it do.
DEFAULT_TIMEOUT = 120.0
HARMLESS = ("hello", "python", "read_installed")  # Jobs that leave a worker as good as new.


@dataclass(frozen=True)
class Job:
    """A call of `run(**arguments)` in the module `worker/jobs/<kind>.py`.

    `addon` is installed and enabled first. An `isolated` job has a process that no other job has used or will.
    After one that `keeps_file`, nothing is put back. A `confined` one can write only in its pool's folder.
    """

    kind: str
    arguments: dict[str, Any] = field(default_factory=dict)
    timeout: float = DEFAULT_TIMEOUT
    addon: str | None = None
    isolated: bool = False
    keeps_file: bool = False
    confined: bool = False


@dataclass
class Reply:
    """`status` is PASS when the job returned `data`, whatever that says; otherwise `message` tells why not.

    `unconfined` is a sentence on what the system let a confined worker do all the same, if anything.
    """

    status: Status
    data: Any = None
    message: str = ""
    traceback: str = ""
    log: str = ""
    seconds: float = 0.0
    unconfined: str = ""
