"""The console's grouping, and the reports that keep every finding."""

import json

from lint_support import lint
from support import NEWEST_VERSION

from witness.lint import formats, sarif

SCRIPT = """\
import bpy
bpy.data.materials.new("A").use_nodes = False
action = bpy.data.actions.new("Walk")
len(action.fcurves)
bpy.data.materials.new("B").shadow_method
action.fcurves.clear()
if bpy.app.version >= (5, 2):
    action.fcurves.find("location")
"""


def test_a_cause_has_its_advice_once_and_its_places_under_it():
    lines = formats.text(lint(SCRIPT)).splitlines()
    assert [line.split(": ")[:2] for line in lines if line.startswith("<text>")] == [
        ["<text>:4:12", "error"],
        ["<text>:5:29", "error"],
        ["<text>:2:29", "warning"],
    ]
    assert sum("action_get_channelbag_for_slot" in line for line in lines) == 1
    start = lines.index("    In 3 places:")
    assert lines[start + 1 : start + 3] == [
        "      <text>:4:12: len(action.fcurves)",
        "      <text>:6:8: action.fcurves.clear()",
    ]
    assert lines[start + 3].startswith(f"      <text>:8:12: Action.fcurves is missing on 5.2-{NEWEST_VERSION}")


def test_it_ends_with_a_line_for_each_version_of_the_target():
    assert formats.text(lint(SCRIPT, "4.5-5.2")).splitlines()[-4:] == [
        "  4.5: 1 error, 0 warnings",
        "  5.0: 3 errors, 1 warning",
        "  5.1: 3 errors, 1 warning",
        "  5.2: 4 errors, 1 warning",
    ]
    assert len(formats.text(lint("import bpy")).splitlines()) == 1


def test_every_format_has_the_calls_that_led_to_a_finding():
    report = lint(SCRIPT)
    alone, grouped = report.findings[2:4]
    alone.calls, grouped.calls = (("ui.py", 3),), (("tools.py", 7), ("start.py", 2))
    text = formats.text(report)
    assert "\n    called from ui.py:3\n" in text
    assert "action.fcurves.clear()\n        called from tools.py:7\n        called from start.py:2\n" in text
    assert len(json.loads(formats.as_json(report))["findings"]) == 5
    results = json.loads(sarif.render(report))["runs"][0]["results"]
    related = [[each["physicalLocation"] for each in result.get("relatedLocations", [])] for result in results]
    assert [len(each) for each in related] == [0, 0, 1, 2, 0]
    assert related[3][0] == {"artifactLocation": {"uri": "tools.py"}, "region": {"startLine": 7}}
