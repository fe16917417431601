"""The showcase props over their whole ranges, and under each falsifier. The pytest plugin checks their defaults."""

import pytest
from support import witness


@pytest.mark.thorough
def test_every_prop_passes_at_both_ends_of_each_parameter():
    done = witness("run", "--tag", "showcase", "--blender", "5.2", "--extremes", timeout=3600)
    assert done.returncode == 0, done.stdout[-4000:]


@pytest.mark.thorough
def test_every_shared_falsifier_is_caught_on_every_prop():
    done = witness("falsify", "--tag", "showcase", "--blender", "5.2", timeout=3600)
    assert done.returncode == 0, done.stdout[-4000:]


@pytest.mark.parametrize("name", ["campfire", "hay-bale", "tavern-stool", "terrain-scatter"])
def test_raw_edges_can_fail_on_a_prop_that_is_round_all_over(name):
    done = witness("run", name, "--blender", "5.2", "--block-out")
    assert done.returncode == 5, done.stdout[-4000:]
    assert "raw_edges" in done.stdout
