"""The framing of every still, judged from its geometry with no render."""

import functools

import pytest
from support import ALL_VERSIONS, DEFAULT_VERSION, witness, witness_json, write_files

from witness.core.description import WitnessInfo
from witness.core.results import Result, Status
from witness.core.versions import Version, VersionRange
from witness.runner import blenders
from witness.runner.pool import Pool
from witness.runner.protocol import Job

thorough = pytest.mark.thorough

SCENES = """
    import bpy
    from witness import Gate, Witness
    from witness.modeling import shapes, studio
    from witness.modeling.captions import Caption
    from witness.modeling.wrong_twin import wrong_twin

    class Boxed(Witness, abstract=True):
        still, size = "A box.", (1, 1, 1)
        holds = Gate("It holds", equals=1)
        def stage(self):
            shapes.box("Box", self.size, (500, -300, 20))
        def measure(self):
            yield self.holds.of(1)

    class Tall(Boxed):
        "A mast."
        size = (0.1, 0.1, 90)

    class Wide(Boxed):
        "A beam."
        size = (90, 0.1, 0.1)

    class Small(Boxed):
        "A bead."
        size = (0.05, 0.05, 0.05)

    class Wordy(Boxed):
        "Its caption runs out of the frame."
        def dress(self, readings):
            return studio.Shot(captions=[Caption(bpy.data.objects["Box"], "far too long " * 9)])

    class Nothing(Boxed):
        "It hides all that it has."
        def dress(self, readings):
            bpy.data.objects["Box"].hide_render = True

    class Misspelt(Boxed):
        "Its twin makes no known mistake."
        def dress(self, readings):
            wrong_twin(self, "holds", (2, 0, 0))
"""


@functools.cache
def pictured():
    code, listing = witness_json("list")
    assert code == 0
    return [WitnessInfo.from_json(each) for each in listing["witnesses"] if each["still"]]


def framing(version, jobs):
    (blender,) = blenders.resolve([version])
    with Pool(1) as pool:
        replies = {job["name"]: pool.call(blender, Job("framing", job, timeout=600)) for job in jobs}
    assert {name: reply.message for name, reply in replies.items() if reply.status is not Status.PASS} == {}
    return {name: Result.from_json(reply.data) for name, reply in replies.items()}


def assert_well_framed(results):
    values = {name: {gate.name: gate.value for gate in result.gates} for name, result in results.items()}
    assert {name: result.message for name, result in results.items() if result.status is not Status.PASS} == {}
    assert {
        name: v for name, v in values.items() if not (0.70 <= v.get("fill", 0) <= 0.90 and v["margin"] >= 0.02)
    } == {}


@pytest.mark.parametrize(
    "version", [DEFAULT_VERSION, *(pytest.param(ALL_VERSIONS[end], marks=thorough) for end in (0, -1))]
)
def test_every_still_fills_its_frame_and_keeps_its_margins(version):
    # A prop is dressed as it was staged, so its trip through the pipeline can be left out.
    jobs = [
        {"path": info.path, "name": info.name, "measured": "showcase" not in info.tags}
        for info in pictured()
        if Version(version) in VersionRange(info.versions)
    ]
    assert {job["measured"] for job in jobs} == {True, False}, "both witnesses and props have stills"
    assert_well_framed(framing(version, jobs))


def test_the_camera_fits_any_shape_and_size(tmp_path):
    path = str(write_files(tmp_path, {"scenes.py": SCENES}) / "scenes.py")
    assert_well_framed(framing("5.2", [{"path": path, "name": name} for name in ("tall", "wide", "small")]))


@pytest.mark.parametrize(
    ("name", "why"),
    [("wordy", "misses margin"), ("nothing", "nothing to show"), ("misspelt", "has no falsifier 'holds'")],
)
def test_a_still_that_cannot_be_composed_is_not_written(tmp_path, name, why):
    write_files(tmp_path, {"scenes.py": SCENES})
    done = witness("run", f"scenes.py::{name}", "--output", "still.png", cwd=tmp_path)
    assert done.returncode == 4
    assert why in done.stdout
    assert not (tmp_path / "still.png").exists()
