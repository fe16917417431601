"""JUnit XML: a suite for each Blender, with failure, error and skipped kept apart."""

from xml.etree import ElementTree

from ..core.results import Report, Status
from ..core.text import printable
from .wording import cause, evidence

_ELEMENTS = {Status.FAIL: "failure", Status.SKIP: "skipped"}
_COUNTED_AS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def render(report: Report) -> str:
    root = ElementTree.Element("testsuites", name=f"witness {report.command}")
    for run in report.runs:
        suite = ElementTree.SubElement(root, "testsuite", name=printable(f"Blender {run.title}"))
        for result in run.results:
            case = ElementTree.SubElement(suite, "testcase", name=printable(result.title), time=f"{result.seconds:.3f}")
            # Viewers split a class name at its dots.
            case.set("classname", printable(f"witness.blender-{run.title.replace('.', '_')}"))
            if (outcome := report.outcome(result)) is not Status.PASS:
                detail = ElementTree.SubElement(case, _ELEMENTS.get(outcome, "error"), message=printable(cause(result)))
                if outcome is not Status.SKIP:
                    detail.set("type", outcome.value)
                    detail.text = evidence(result)
            if result.warnings:
                ElementTree.SubElement(case, "system-out").text = printable("\n".join(map(str, result.warnings)))
        if remarks := report.remarks:
            ElementTree.SubElement(suite, "system-out").text = printable("\n".join(remarks))
    # A viewer knows no exit code, and would show these as green.
    if gaps := [*report.tally().gaps, *(["the run is incomplete"] if report.interrupted else [])]:
        suite = ElementTree.SubElement(root, "testsuite", name="Not checked")
        for gap in map(printable, gaps):
            case = ElementTree.SubElement(suite, "testcase", name=gap, classname="witness", time="0")
            ElementTree.SubElement(case, "error", message=gap, type="unchecked")
    return document(root)


def document(root: ElementTree.Element) -> str:
    """The text of the file, with the totals filled in."""
    for element in (root, *root):
        cases = list(element.iter("testcase"))
        element.set("tests", str(len(cases)))
        for attribute, tag in _COUNTED_AS.items():
            element.set(attribute, str(len(list(element.iter(tag)))))
        element.set("time", f"{sum(float(case.attrib['time']) for case in cases):.3f}")
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, encoding="unicode") + "\n"
