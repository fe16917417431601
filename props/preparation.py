"""The latest Prepare for Engine, as the Asset panel shows it. It is not saved in a .blend."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..core.results import Picture
from ..pipeline.prepare.report import PrepareReport


@dataclass
class Preparation:
    """`stage` is empty unless a worker is at it. `problem` is why nothing was written."""

    name: str = ""
    stage: str = ""
    problem: str = ""
    folder: Path | None = None
    report: PrepareReport | None = None
    pictures: list[Picture] = field(default_factory=list)

    def clear(self, *_: Any) -> None:
        vars(self).update(vars(Preparation()))


latest = Preparation()


def unregister() -> None:
    latest.clear()
