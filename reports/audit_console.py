"""An audit for the terminal: each file as it is done, then a summary."""

from collections import Counter
from typing import TextIO

from ..core.results import Status
from ..core.text import printable
from ..pipeline.audit.checks import CHECKS
from ..pipeline.audit.findings import Audit, AuditFinding, AuditReport, tally
from ..pipeline.audit.profile import ERROR
from . import github
from .console import paint

_LISTED = 3  # Objects on the line of one check.


def one_line(text: object) -> str:
    """A name from a file cannot start a line of its own."""
    return printable(str(text)).replace("\n", "\\n")


def facts(audit: Audit) -> str:
    counts = {"triangle": audit.triangles, "material": audit.materials, "collider": audit.colliders}
    parts = [f"{count:,} {word}{'s' if count != 1 else ''}" for word, count in counts.items() if count]
    return ", ".join([*parts, " x ".join(f"{side:.3g}" for side in audit.size) + " m"])


def summary(report: AuditReport) -> str:
    counts = Counter(asset.status(report.strict) for asset in report.assets)
    words = {"pass": "passed", "fail": "failed", "error": "could not be read"}
    line = (
        ", ".join(f"{counts[status]} {word}" for status, word in words.items() if counts[status]) or "nothing audited"
    )
    findings = [finding for asset in report.assets for finding in asset.findings]
    line += f" ({tally(findings)})" if findings else ""
    return f"{line}; profile {one_line(report.profile)}" + ("; interrupted" if report.interrupted else "")


def _together(findings: list[AuditFinding]) -> str:
    """The findings of one check as a line, the worst objects first."""
    if len(findings) == 1:
        return str(findings[0])
    names = [each.object or "the file" for each in sorted(findings, key=lambda each: -each.count)]
    rest = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    total = CHECKS[findings[0].check].counted(sum(each.count for each in findings))
    return f"{total} in {', '.join(names[:_LISTED])}{rest}"


class Console:
    def __init__(self, stream: TextIO, problems: TextIO, strict: bool, every_object: bool = False) -> None:
        self._stream, self._problems, self._strict, self._every_object = stream, problems, strict, every_object

    def show(self, audit: Audit) -> None:
        if audit.problem:
            print(github.disarmed(f"witness: {one_line(audit.problem)}"), file=self._problems, flush=True)
            return
        status = audit.status(self._strict)
        lines = [f"{paint(self._stream, status, Status(status))} {one_line(audit.path)}  ({facts(audit)})"]
        width = max((len(finding.check) for finding in audit.findings), default=0)
        groups: dict[tuple[str, str], list[AuditFinding]] = {}
        for finding in audit.findings:
            groups.setdefault((finding.severity, finding.check), []).append(finding)
        for (severity, check), findings in groups.items():
            badge = paint(self._stream, f"{severity:<7}", Status.FAIL if severity == ERROR else Status.SKIP)
            texts = findings if self._every_object else [_together(findings)]
            lines += [f"  {badge} {check:<{width}}  {one_line(text)}" for text in texts]
        print(github.disarmed("\n".join(lines)), file=self._stream, flush=True)

    def finish(self, report: AuditReport, advise: bool) -> None:
        found = {finding.check for asset in report.assets for finding in asset.findings}
        if advise and found:
            advice = [f"{name}: {check.advice}" for name, check in CHECKS.items() if name in found]
            print("", *advice, sep="\n", file=self._stream)
        colour = Status.FAIL if report.exit_code() or report.interrupted else Status.PASS
        print(f"\n{paint(self._stream, summary(report), colour)}", file=self._stream, flush=True)
