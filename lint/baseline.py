"""The findings that old code is allowed to keep. They are known by their line's text, so lines may move."""

import json
import os
from collections import defaultdict
from pathlib import Path
from typing import Any

from ..core.errors import UsageError
from .findings import Finding, LintReport

Key = tuple[str, str, str, str]
_FIELDS = ("path", "rule", "subject", "code")


def render(report: LintReport, file: Path, linted: list[Path]) -> str:
    """Entries for files outside `linted` are kept, so that a part of a project can be recorded on its own."""
    roots = [each.resolve() for each in linted]
    kept = [
        entry
        for entry in (_entries(file) if file.is_file() and file.stat().st_size else [])
        if not any((file.parent / entry["path"]).resolve().is_relative_to(root) for root in roots)
    ]
    fresh = [dict(zip(_FIELDS, _key(each, file), strict=True), versions=each.versions) for each in report.findings]
    entries = sorted([*kept, *fresh], key=lambda entry: [str(entry[name]) for name in _FIELDS])
    return json.dumps({"schema": 1, "findings": entries}, indent=1) + "\n"


def apply(report: LintReport, file: Path) -> None:
    """Take out of the report what the file lists. A finding that now breaks a further version is new."""
    allowed: dict[Key, list[set[str]]] = defaultdict(list)
    for entry in _entries(file):
        path, rule, subject, code = (entry[name] for name in _FIELDS)
        allowed[path.replace("\\", "/"), rule, subject, _squeezed(code)].append(set(entry["versions"]))
    subjects = {subject for _, _, subject, _ in allowed}
    new = []
    for finding in report.findings:
        if finding.is_said_once and finding.subject in subjects:  # Which use is the first depends on the files given.
            continue
        key = _key(finding, file)
        # A report from --json serves too; its paths are as they were given.
        listed = allowed.get(key) or allowed[(finding.path.replace("\\", "/"), *key[1:])]
        match = next((versions for versions in listed if versions.issuperset(finding.versions)), None)
        if match is None:
            new.append(finding)
        else:
            listed.remove(match)
    report.in_baseline += len(report.findings) - len(new)
    report.findings = new


def _key(finding: Finding, file: Path) -> Key:
    try:
        path = os.path.relpath(os.path.realpath(finding.path), os.path.realpath(file.parent))
    except ValueError:  # On another drive.
        path = finding.path
    return Path(path).as_posix(), finding.rule, finding.subject, _squeezed(finding.code)


def _squeezed(code: str) -> str:
    """What a formatter would change is left out."""
    return "".join(code.split()).replace("'", '"')


def _entries(file: Path) -> list[dict[str, Any]]:
    try:
        document = json.loads(file.read_bytes())
    except FileNotFoundError:
        raise UsageError(f"there is no baseline {file}: add --write-baseline to record the present findings") from None
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{file} is not a baseline, since it is not JSON: {error}") from None
    entries = document.get("findings") if isinstance(document, dict) else None
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise UsageError(f'{file} is not a baseline: it has no list of "findings"')
    for number, entry in enumerate(entries, 1):
        lacking = [name for name in _FIELDS if not isinstance(entry.get(name), str)]
        versions = entry.get("versions")
        if not isinstance(versions, list) or not all(isinstance(each, str) for each in versions):
            lacking.append("versions")
        if lacking:
            raise UsageError(f'{file} is not a baseline: finding {number} has no usable "{lacking[0]}"')
    return entries
