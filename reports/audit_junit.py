"""An audit as JUnit XML: a case for each model. A file that cannot be read is an error, and a defect a failure."""

from xml.etree import ElementTree

from ..pipeline.audit.findings import AuditFinding, AuditReport, tally
from .audit_console import one_line
from .junit import document


def render(report: AuditReport) -> str:
    root = ElementTree.Element("testsuites", name="witness audit")
    suite = ElementTree.SubElement(root, "testsuite", name=one_line(f"Profile {report.profile}"))
    for asset in report.assets:
        case = ElementTree.SubElement(
            suite, "testcase", name=one_line(asset.path), classname="witness.audit", time=f"{asset.seconds:.3f}"
        )
        failures = asset.failures(report.strict)
        if asset.problem:
            ElementTree.SubElement(case, "error", message=one_line(asset.problem), type="unreadable")
        elif failures:
            message = f"{tally(failures)}: {', '.join(dict.fromkeys(finding.check for finding in failures))}"
            ElementTree.SubElement(case, "failure", message=message, type="fail").text = _lines(failures)
        if len(failures) < len(asset.findings):
            ElementTree.SubElement(case, "system-out").text = _lines(asset.findings)
    return document(root)


def _lines(findings: list[AuditFinding]) -> str:
    return "\n".join(f"{finding.severity} {finding.check} {one_line(finding)}" for finding in findings)
