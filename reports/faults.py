"""A report as a flat list of faults, each at its file and line where it names one."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..core.results import Report, Status
from .wording import cause

_PLACE = re.compile(r"(.+?\.(?:py|toml)):(\d+):? ?(.*)", re.DOTALL)


class Fault(NamedTuple):
    text: str
    path: str = ""
    line: int = 0
    is_error: bool = True


def of_run(report: Report, folder: Path) -> list[Fault]:
    """Errors first. A relative path is taken from `folder`."""
    return sorted(dict.fromkeys(_of_run(report, folder)), key=lambda fault: not fault.is_error)


def of_lint(document: dict[str, Any], folder: Path) -> list[Fault]:
    faults = [
        Fault(
            f"{each['message']}. {each['replacement']}",
            str(folder / each["path"]),
            each["line"],
            each["severity"] == "error",
        )
        for each in document["findings"]
    ]
    return sorted(faults, key=lambda fault: not fault.is_error)


def _of_run(report: Report, folder: Path) -> Iterator[Fault]:
    for result in report.results():
        if result.status not in (Status.PASS, Status.SKIP) and not result.faults:
            name = "" if result.witness == Path(result.path).name else f"{result.witness}: "
            yield Fault(name + cause(result), result.path and str(folder / result.path), result.line)
        for texts, is_error in ((result.faults, True), (result.warnings, False)):
            for text in texts:
                if (found := _PLACE.match(text)) and os.path.isfile(folder / found[1]):
                    yield Fault(found[3], str(folder / found[1]), int(found[2]), is_error)
                else:
                    yield Fault(f"{result.witness}: {text}", is_error=is_error)
