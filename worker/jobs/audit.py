"""Audit one model file."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from ...pipeline.audit.file_audit import audit_file
from ...pipeline.audit.profile import Profile


def run(path: str, profile: dict[str, Any], picture: bool) -> dict[str, Any]:
    return asdict(audit_file(Path(path), Profile.from_json(profile), picture))
