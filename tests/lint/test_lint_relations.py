"""Relations that must hold on any code, over some of Blender's own add-ons. benchmarks/lint_relations.py takes more."""

from functools import cache

import pytest
from support import ALL_VERSIONS, wheel_python

from witness.benchmarks import lint_relations as relations

ADDONS = ["node_wrangler", "pose_library", "io_anim_bvh"]


@cache
def sources(name):
    """Of the oldest release, whose add-ons have the most to find."""
    environment = wheel_python(ALL_VERSIONS[0]).parent.parent
    return relations.read(next(environment.glob(f"**/bpy/*/scripts/addons_core/{name}")))


@pytest.mark.parametrize("name", ADDONS)
def test_a_rewriting_that_keeps_the_meaning_keeps_the_findings(name):
    assert relations.findings_of(sources(name))
    assert relations.differences(sources(name), seed=1) == []


@pytest.mark.parametrize("name", relations.RELATIONS)
def test_each_rewriting_changes_the_text(name):
    plain = relations.reformatted(sources("pose_library"), None)
    given = sources("pose_library") if name == "reformatted" else plain
    assert relations.RELATIONS[name](given, relations.Random(1)) != given


def test_a_planted_name_that_no_blender_has_is_reported():
    results = [relations.planted(sources(name), relations.NEVER, seed=1) for name in ADDONS]
    planted, reported = (sum(map(len, each)) for each in zip(*results, strict=True))
    assert planted > 200
    assert reported >= relations.AIM * planted
