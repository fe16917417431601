"""What `port` did and what it left, and that as text and as JSON."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..api_record.masks import spans
from ..api_record.replacements import entries
from ..lint import formats
from ..lint.findings import Finding, LintReport
from ..lint.formats import counted
from ..lint.rules import all_rules
from .writing import Revision


@dataclass
class Ported:
    """`files` has each file that changes. `report` is what is left, and `unmoved` its findings with
    the lines that they have in the files as they are now."""

    files: dict[Path, Revision] = field(default_factory=dict)
    mended: list[Finding] = field(default_factory=list)
    report: LintReport = field(default_factory=LintReport)
    unmoved: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, other: "Ported") -> None:
        self.files |= other.files
        self.mended += other.mended
        self.unmoved += other.unmoved
        self.notes += other.notes
        self.report.add(other.report)


def text(ported: Ported, is_written: bool) -> str:
    """Of the warnings, which `lint` lists, only the number."""
    lines = []
    for findings in formats.by_cause(ported.mended):
        first = findings[0]
        place = f"{first.path}:{first.line}" if len(findings) == 1 else counted(len(findings), "place")
        lines.append(f"mended: {first.subject or first.message} ({place})")
    for findings in formats.by_cause([each for each in ported.report.findings if each.severity == "error"]):
        lines += [*formats.cause(findings), *_example(findings[0].rule, findings[0].replacement)]
    report, done = ported.report, formats.totals(LintReport(ported.mended))
    verb = "Mended" if is_written else "Would mend"
    changed = f"{counted(len(ported.files), 'file')} {'written' if is_written else 'to write'}"
    summary = f"{verb} {done} for Blender {spans(report.target)}; {changed}. Left: {formats.totals(report)}."
    return formats.printed([*lines, *ported.notes, summary])


def _example(rule: str, advice: str) -> Iterator[str]:
    if example := next((each.new for each in entries() if advice.endswith(each.write)), ""):
        yield "    For example:"
        yield from (f"      {line}" for line in example.strip().splitlines())
    elif all_rules()[rule].good:
        yield f"    For an example: witness lint --explain {rule}"


def as_json(ported: Ported, is_written: bool) -> str:
    document = formats.document(ported.report)
    document["mended"] = formats.document(LintReport(ported.mended))["findings"]
    document |= {"files": sorted(map(str, ported.files)), "written": is_written, "notes": ported.notes}
    return json.dumps(document, indent=1) + "\n"
