"""Lint a folder for the sidebar."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from ...addons.lint_step import diagnostic_of, lint_as_set
from ...api_record.masks import labels_of
from ...core.errors import UsageError
from ...core.tally import Tally


def run(folder: str) -> dict[str, Any]:
    tally = Tally()
    report = lint_as_set(Path(folder), 0, tally)
    tally.require_no_gaps()
    if not report.files:
        raise UsageError(f"{folder} holds no Python file to lint")
    badges = {}
    for version in labels_of(report.target):
        found = {each.severity for each in report.findings if version in each.versions}
        badges[version] = "fail" if "error" in found else "warning" if found else "pass"
    return {"badges": badges, "found": [asdict(diagnostic_of(each, Path(folder))) for each in report.findings]}
