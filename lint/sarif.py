"""A lint report as SARIF 2.1.0, which code scanning services and editors read."""

import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..core.paths import in_repository, product_version
from .findings import Finding, LintReport
from .formats import headline
from .rule import Rule
from .rules import all_rules

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def render(report: LintReport) -> str:
    rules = all_rules()
    driver = {"name": "Witness", "version": product_version(), "rules": [_rule(rule) for rule in rules.values()]}
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, list(rules).index(finding.rule)) for finding in report.findings],
        "properties": {"resolved": report.resolved, "unresolved": report.unresolved},
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.reason},
        "help": {
            "text": f"{rule.reason}\n\nNot:\n{rule.bad}\nBut:\n{rule.good}",
            "markdown": f"{rule.reason}\n\nNot:\n\n```python\n{rule.bad}```\n\nBut:\n\n```python\n{rule.good}```\n",
        },
        "defaultConfiguration": {"level": rule.severity},
    }


def _result(finding: Finding, index: int) -> dict[str, Any]:
    region = {"startLine": finding.line, "startColumn": finding.column}
    # In a message, braces would be placeholders, and brackets before a parenthesis a link.
    text = f"{headline(finding)}. {finding.replacement}".replace("{", "{{").replace("}", "}}").replace("](", "] (")
    callers = [
        {"id": number, "message": {"text": "Called from here"}} | _location(path, {"startLine": line})
        for number, (path, line) in enumerate(finding.calls)
    ]
    return {
        "ruleId": finding.rule,
        "ruleIndex": index,
        "level": finding.severity,
        "message": {"text": text},
        "locations": [_location(finding.path, region)],
        **({"relatedLocations": callers} if callers else {}),
        "properties": {"versions": finding.versions, "replacement": finding.replacement},
    }


def _location(path: str, region: dict[str, int]) -> dict[str, Any]:
    return {"physicalLocation": {"artifactLocation": {"uri": _uri(path)}, "region": region}}


def _uri(name: str) -> str:
    relative = in_repository(name)
    return quote(os.fsencode(relative.as_posix())) if relative else Path(os.path.abspath(name)).as_uri()
