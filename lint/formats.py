"""A lint report as text, as JSON and as GitHub annotations."""

import json

from ..reports.wording import printable
from .findings import Finding, LintReport
from .masks import labels_of, spans


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def totals(report: LintReport) -> str:
    return f"{counted(report.count('error'), 'error')}, {counted(report.count('warning'), 'warning')}"


def summary(report: LintReport) -> str:
    found = totals(report)
    others = {"fixed": report.fixed, "ignored": report.ignored, "in the baseline": report.in_baseline}
    aside = ", ".join(f"{number:,} {what}" for what, number in others.items() if number)
    target = f" for Blender {spans(report.target)}" if report.target else ""
    return f"{found} in {counted(report.files, 'file')}{target}{f' ({aside})' if aside else ''}. {coverage(report)}"


def coverage(report: LintReport) -> str:
    return (
        f"Resolved {counted(report.resolved, 'use')}; {report.unresolved:,} could not be resolved and went unchecked."
    )


def headline(finding: Finding) -> str:
    """The message, with the versions where it does not name them itself."""
    versions = spans(finding.mask)
    return finding.message if f"on {versions}" in finding.message else f"{finding.message} ({versions})"


def text(report: LintReport) -> str:
    lines = []
    for each in report.findings:
        lines.append(f"{each.path}:{each.line}:{each.column}: {each.severity}: {headline(each)} [{each.rule}]")
        lines.append(f"    {each.replacement}")
        pointers = [f"witness show {each.witness}"] * bool(each.witness)
        pointers += [f"witness guides snippet {each.idiom}"] * bool(each.idiom)
        if pointers:
            lines.append(f"    See: {'; '.join(pointers)}")
    return "".join(printable(line).replace("\n", "\\n") + "\n" for line in (*lines, summary(report)))


def as_json(report: LintReport) -> str:
    names = ("path", "line", "column", "rule", "severity", "versions", "message", "replacement", "subject", "code")
    findings = [
        {name: getattr(each, name) for name in names}
        | {"witness": each.witness or None, "idiom": each.idiom or None}
        | {"calls": [{"path": path, "line": line} for path, line in each.calls]}
        for each in report.findings
    ]
    numbers = {"errors": report.count("error"), "warnings": report.count("warning")}
    counts = ("files", "lines", "resolved", "unresolved", "ignored", "in_baseline", "fixed")
    numbers |= {name: getattr(report, name) for name in counts}
    document = {"schema": 1, "target": labels_of(report.target), "findings": findings, "summary": numbers}
    return json.dumps(document, indent=1) + "\n"


def annotations(report: LintReport) -> str:
    from ..reports.github import annotation

    return "".join(
        annotation(each.severity, f"{headline(each)}\n{each.replacement}", each.path, each.line, each.rule) + "\n"
        for each in report.findings
    )
