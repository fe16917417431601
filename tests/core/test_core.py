"""The witness class, checked in this process: none of these witnesses needs Blender."""

import math
from pathlib import Path

import numpy as np
import pytest

from witness import ByVersion, Falsifier, Gate, Needs, Param, Witness
from witness.core.check import Check
from witness.core.errors import DeclarationError
from witness.core.versions import RELEASES, VersionRange
from witness.core.witness import describe


def check(witness, version=(5, 2, 0), params=None, **options):
    info = describe(witness, Path(__file__))
    run = Check(witness, info, version=version, folder=Path(), params=params or {}, **options)
    return run.run(Check.stage_and_measure)


def with_gate(gate, measure, **more):
    return type("Sample", (Witness,), {"__doc__": "A claim.", "gate": gate, "measure": measure, **more})


def reading(gate, value, **options):
    return check(with_gate(gate, lambda self: [self.gate.of(value, **options)]))


@pytest.mark.parametrize(
    ("bound", "holds", "fails"),
    [
        ({"equals": 3}, [3, 3.0], [4, "3", None, math.nan]),
        ({"equals": 1.0, "within": 0.1}, [0.95, [1.0, 1.05]], [1.2, [1.0, 1.2], [], math.inf, math.nan]),
        ({"equals": 200, "relative": 0.05}, [191, 210], [189, 211]),
        ({"equals": (8, 12, 6)}, [[8, 12, 6], np.array([8, 12, 6])], [(8, 12), (8, 12, 7), 8]),
        ({"equals": "a"}, ["a"], ["b", ["a"]]),
        ({"differs": 0}, [1, "x"], [0, math.nan, np.float32("nan"), [1, math.nan], np.array([math.nan])]),
        ({"differs": {"a": 1}}, [{"a": 2}], [{"a": 1}, {"a": (math.nan,)}]),
        ({"at_least": 3}, [3, math.inf], [2.999, math.nan, [4, math.nan], None]),
        ({"at_most": 3}, [3, -5], [3.001, [0, 4]]),
        ({"above": 0}, [1e-30], [0]),
        ({"below": 0}, [-1e-30], [0]),
        ({"between": (1, 2)}, [1, 2, [1.5, 2]], [0.9, 2.1, []]),
    ],
)
def test_each_comparison_holds_and_fails(bound, holds, fails):
    assert [reading(Gate("g", **bound), value).status for value in holds] == ["pass"] * len(holds)
    assert [reading(Gate("g", **bound), value).status for value in fails] == ["fail"] * len(fails)


def test_an_array_reports_its_worst_element():
    gate = reading(Gate("g", within=0.1), [1.0, 2.3, 3.9], expected=[1.0, 2.0, 3.0]).gates[0]
    assert (gate.value, gate.expected, gate.ok) == (3.9, "== 3 +/- 0.1", False)
    assert "at [2]" in gate.note


def test_of_several_readings_the_worst_is_kept():
    result = check(with_gate(Gate("g", at_most=10), lambda self: [self.gate.of(value) for value in (2, 9, 5)]))
    assert (result.status, result.gates[0].value) == ("pass", 9)


class Staged(Witness):
    """Three gates, of which the second is for 5.x alone."""

    size = Param(2, min=1, max=9)
    first = Gate("first", equals=1)
    second = Gate("second", equals=1, versions=">=5.0")
    third = Gate("third")
    wrong_size = Falsifier("Assume one more", trips=third)

    def measure(self):
        yield self.first.of(1)
        yield self.second.of(1)
        yield self.third.of(self.size, expected=self.size + self.wrong_size)


@pytest.mark.parametrize(("version", "codes"), [((4, 5, 0), [3, 5]), ((5, 2, 0), [3, 4, 5]), ((9, 0, 0), [3, 4, 5])])
def test_a_gate_keeps_its_code_on_every_version(version, codes):
    result = check(Staged, version, falsifier="wrong-size")
    assert [gate.code for gate in result.gates] == codes
    assert result.caught


def test_a_gate_that_was_never_measured_is_an_error():
    result = check(with_gate(Gate("g", equals=1), lambda self: []))
    assert (result.status, result.message) == ("error", "DeclarationError: never measured: gate")


def test_a_reading_that_was_never_yielded_is_an_error():
    def measure(self):
        yield self.gate.of(1)
        self.gate.of(2)

    assert "never yielded" in check(with_gate(Gate("g", equals=1), measure)).message


def test_a_witness_cannot_swallow_its_failure():
    def measure(self):
        try:
            with self.gate.watching():
                raise KeyError
        except BaseException:
            return []

    assert check(with_gate(Gate("g", watches=KeyError), measure)).status == "fail"


@pytest.mark.parametrize(
    ("gate", "raised", "status"),
    [
        ({"watches": KeyError}, None, "pass"),
        ({"watches": KeyError}, KeyError, "fail"),
        ({"watches": KeyError}, TypeError, "error"),
        ({"raises": KeyError}, KeyError, "pass"),
        ({"raises": KeyError}, TypeError, "fail"),
        ({"raises": KeyError}, None, "fail"),
    ],
)
def test_watched_exceptions(gate, raised, status):
    def measure(self):
        with self.gate.watching():
            if raised:
                raise raised

    assert check(with_gate(Gate("g", **gate), measure)).status == status


def test_an_older_blender_skips_with_the_reason_unless_forced():
    new = with_gate(Gate("g", equals=1), lambda self: [self.gate.of(1)], needs=Needs(">=5.0", "no bundles"))
    assert check(new, (4, 5, 0)).message == "needs Blender >=5.0: no bundles"
    assert check(new, (4, 5, 0), force=True).status == "pass"


def test_a_newer_blender_is_held_to_the_newest_expectation():
    assert ByVersion({"4.2-4.5": "old", f"5.0-{RELEASES[-1]}": "new"}).at((6, 1, 0)) == "new"


def test_clean_ups_run_after_a_failure_last_first():
    calls = []

    def measure(self):
        self.cleanup(calls.append, "first")
        self.cleanup(calls.append, "second")
        yield self.gate.of(0)

    assert check(with_gate(Gate("g", equals=1), measure)).status == "fail"
    assert calls == ["second", "first"]


@pytest.mark.parametrize(
    ("more", "complaint"),
    [
        ({"__doc__": None}, "docstring"),
        ({"name": "Has Spaces"}, "small letters"),
        ({"tags": "one"}, "tuple of strings"),
        ({"folder": Param(1)}, "the name is taken"),
        ({"needs": Needs("five", "why")}, "not a version range"),
        ({"stray": Falsifier("m", trips=Gate("elsewhere", equals=1))}, "no gate for the falsifier"),
    ],
)
def test_a_wrong_declaration_is_refused_as_the_class_is_made(more, complaint):
    with pytest.raises(DeclarationError, match=complaint):
        with_gate(Gate("g", equals=1), lambda self: [], **more)


@pytest.mark.parametrize(
    ("text", "releases"),
    [
        ("4.5", [(4, 5)]),
        ("4.5-5.1", [(4, 5), (5, 0), (5, 1)]),
        ("<4.3 or >5.1", [(4, 2), *RELEASES[RELEASES.index((5, 2)) :]]),
    ],
)
def test_version_ranges(text, releases):
    assert VersionRange(text).releases() == releases
