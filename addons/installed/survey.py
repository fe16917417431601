"""Reading many add-ons on the workers."""

from collections.abc import Iterable
from dataclasses import asdict

from ...api_record.masks import LABELS
from ...core.errors import UsageError
from ...core.paths import user_folder
from ...core.results import Status
from ...runner.protocol import Job, Reply
from .listing import Installed
from .verdict import Verdict

_TIMEOUT = 600.0


def release_of(text: str) -> str:
    """`5.3` for 5.3 and for 5.3.1."""
    label = ".".join(text.strip().split(".")[:2])
    if label not in LABELS:
        raise UsageError(f"the target is one version of Blender, not {text!r}: Witness knows {', '.join(LABELS)}")
    return label


def reading_job(addon: Installed) -> Job:
    return Job("read_installed", {"addon": asdict(addon), "kept_in": str(user_folder() / "installed")}, _TIMEOUT)


def verdict_from(addon: Installed, reply: Reply, target: str, running: str) -> Verdict:
    return Verdict(addon, target, running, reply.data if reply.status is Status.PASS else None, reply.message)


def tally(verdicts: Iterable[Verdict]) -> str:
    words = {"fail": "will fail", "old": "with old faults only", "error": "not read", "pass": "with nothing found"}
    statuses = ["old" if each.is_no_worse else each.status for each in verdicts]
    return ", ".join(f"{statuses.count(status)} {word}" for status, word in words.items() if status in statuses)
