"""What an audit found, in the form that every report takes."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from ...core.tally import Tally
from .checks import CHECKS
from .profile import ERROR, WARNING

SCHEMA = 1


@dataclass(frozen=True)
class AuditFinding:
    """`object` is empty where the finding is about the whole asset. `domain` is what Edit Mode would select."""

    check: str
    object: str
    count: int
    severity: str
    detail: str = ""
    domain: str = ""
    fixable: bool = False

    @property
    def message(self) -> str:
        return CHECKS[self.check].counted(self.count) + (f": {self.detail}" if self.detail else "")

    def __str__(self) -> str:
        return f"{self.object}: {self.message}" if self.object else self.message


@dataclass
class Audit:
    """One asset. `triangles` are those drawn up close: every instance, but no coarser LOD and no collider.

    `problem` is why the file could not be read. `picture` is a PNG in base64.
    """

    path: str = ""
    triangles: int = 0
    materials: int = 0
    colliders: int = 0
    size: list[float] = field(default_factory=list)
    findings: list[AuditFinding] = field(default_factory=list)
    problem: str = ""
    seconds: float = 0.0
    picture: str = ""

    @property
    def errors(self) -> list[AuditFinding]:
        return [finding for finding in self.findings if finding.severity == ERROR]

    def failures(self, strict: bool = False) -> list[AuditFinding]:
        return self.findings if strict else self.errors

    def status(self, strict: bool = False) -> str:
        return "error" if self.problem else "fail" if self.failures(strict) else "pass"

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Audit":
        """From what `dataclasses.asdict` gave."""
        nested: dict[str, Any] = {"findings": [AuditFinding(**finding) for finding in data["findings"]]}
        return cls(**data | nested)


@dataclass
class AuditReport:
    profile: str
    blender: str
    strict: bool = False
    assets: list[Audit] = field(default_factory=list)
    interrupted: bool = False
    left_out: list[str] = field(default_factory=list)

    def tally(self) -> Tally:
        tally = Tally(left_out=list(self.left_out))
        for asset in self.assets:
            tally.count_status(asset.status(self.strict))
        return tally

    def exit_code(self) -> int:
        return self.tally().exit_code()

    def to_json(self) -> dict[str, Any]:
        assets = [
            {
                "path": asset.path,
                "status": asset.status(self.strict),
                "message": asset.problem,
                **{key: getattr(asset, key) for key in ("triangles", "materials", "colliders", "size", "seconds")},
                "findings": [_finding_json(finding) for finding in asset.findings],
            }
            for asset in self.assets
        ]
        return {"schema": SCHEMA, **vars(self), "assets": assets}


def tally(findings: Iterable[AuditFinding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    parts = [f"{counts[word]} {word}{'s' if counts[word] != 1 else ''}" for word in (ERROR, WARNING) if counts[word]]
    return ", ".join(parts) or "clean"


def _finding_json(finding: AuditFinding) -> dict[str, Any]:
    fields = asdict(finding)
    return {key: fields[key] for key in ("check", "object", "count", "severity")} | {"message": finding.message}
