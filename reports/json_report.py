"""The JSON report: the one format that can be read back."""

import dataclasses
import json
import re
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin

from ..core.errors import UsageError, one_line
from ..core.results import SCHEMA, Report


def render(report: Report) -> str:
    return json.dumps(report.to_json(), indent=1, allow_nan=False) + "\n"


def read(path: Path) -> Report:
    try:
        # As bytes, so that a byte-order mark or UTF-16, as PowerShell writes them, is understood.
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not JSON: {error}") from None
    if not isinstance(data, dict) or "runs" not in data or not isinstance(data.get("schema"), int):
        raise UsageError(f"{path} is not a Witness report: it needs a schema number and runs")
    if data["schema"] > SCHEMA:
        raise UsageError(f"{path} has schema {data['schema']}, from a newer Witness than this one")
    try:
        report = Report.from_json(data)
        _validate(report)
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise UsageError(f"{path} is not a Witness report: {one_line(error)}") from None
    return report


def _validate(report: Report) -> None:
    """Whatever reads a report afterwards may then trust it."""
    _require(report, Report, "the report")
    if not re.fullmatch(r"[a-z-]+", report.command):  # Taken for `run`, a falsifier that was not caught would pass.
        raise ValueError(f"{report.command!r} is not the name of a command")
    for run in report.runs:
        if not re.fullmatch(r"\d+(\.\d+)+|", run.blender):
            raise ValueError(f"{run.blender!r} is not a version of Blender")
    if (shard := report.shard) and not (1 <= shard["index"] <= shard["count"] <= 999_999 and str.strip(shard["whole"])):
        raise ValueError("its shard is out of range")


def _require(value: Any, kind: Any, name: str) -> None:
    if dataclasses.is_dataclass(kind):
        for field in dataclasses.fields(kind):
            _require(getattr(value, field.name), field.type, field.name)
    elif kind is not Any:
        options = get_args(kind) if isinstance(kind, UnionType) else (kind,)
        if not any(isinstance(value, int | float if each is float else get_origin(each) or each) for each in options):
            raise TypeError(f"{name} cannot be {value!r:.40}")
        for item in value if get_origin(kind) is list else ():
            _require(item, get_args(kind)[0], name)
