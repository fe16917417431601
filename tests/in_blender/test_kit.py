"""Every part of the prop kit makes a mesh that the audit has nothing to say about."""

import math

import bpy
import numpy as np
import pytest

from witness.measure import geometry, uv
from witness.measure.contact import floating_faces
from witness.measure.mesh_arrays import MeshArrays
from witness.modeling import kit as k
from witness.modeling.kit.lettering import lettering
from witness.pipeline.audit.auditing import audit_objects
from witness.witnesses.showcase._base import STRICT

CASK = [(0.25, 0), (0.3, 0.3), (0.25, 0.6)]
ROW = np.linspace((0, 0, 0), (0.1, 0, 0), 6)
PARTS = {
    "plank": lambda rng: k.plank((0, 0, 0), (1, 0.2, 0.5), 0.1, 0.03),
    "block": lambda rng: k.block((0.3, 0.3, 0.3)) + k.block((0.1, 1, 0.2), (0.1, 0, 0)),
    "boards": lambda rng: k.boards((0, 0, 0), (1, 0, 0), (0, 0.6, 0), 4, 0.03),
    "log": lambda rng: k.log(rng, (0, 0, 0), (0.2, 0, 0.8), 0.1),
    "shingles": lambda rng: k.shingles(rng, ((-1, -1, 0), (1, -1, 0)), ((-1, 0, 0.7), (1, 0, 0.7))),
    "hip": lambda rng: k.shingles(rng, ((-1, -1, 0), (1, -1, 0)), ((-0.06, -0.06, 1), (0.06, -0.06, 1))).around(4),
    "wheel": lambda rng: k.join(k.wheel(0.5)),
    "cask": lambda rng: k.staves(CASK) + k.hoop(CASK, 0.1) + k.head(0.245, 0.04),
    "trough": lambda rng: k.staves([(0.3, 0), (0.3, 1)], 7, degrees=180).turned("Y", 90),
    "rock": lambda rng: k.rock(rng, (0.3, 0.2, 0.15)),
    "masonry": lambda rng: k.masonry(rng, 0.7, 0.7),
    "lathe": lambda rng: k.lathe([(0.1, 0), (0.1, 0.1), (0.04, 0.12), (0.06, 0.4), (0, 0.5)]),
    "ball": lambda rng: k.ball(0.1),
    "ring": lambda rng: k.ring(0.05, 0.006),
    "rope": lambda rng: k.rope(k.sag((-0.5, 0, 0.3), (0.5, 0, 0.3), 0.3)),
    "chain": lambda rng: k.chain([(0, 0, 0), (0, 0, 0.4)]),
    "nails": lambda rng: k.nails([(0, 0, 0), (0.1, 0, 0)], (0, -1, 0)),
    "scroll": lambda rng: k.strap(k.spiral((0, 0, 0.1), 0.2, 0.05, 0, 450), 0.03),
    "bristles": lambda rng: k.bristles(ROW, ROW[1:] + np.array([-0.01, 0, 0.2]), (0.05, 0.03, -0.1)),
    "lettering": lambda rng: lettering("EFHIKLMNT", 0.1),
    "tuft": lambda rng: k.tuft(rng, 0.2),
    "cutout": lambda rng: k.cutout([(0, 0), (0.5, 0), (0.6, 0.1), (0.5, 0.2), (0, 0.2), (0.06, 0.1)], 0.03),
    "sheet": lambda rng: k.sheet([k.sag((x, 0, 0.3), (x, 1, 0.3), 0.2) for x in (0, 0.3, 0.6)]),
    "horn": lambda rng: k.sweep(k.curve([(0, 0, 0), (0.1, 0, 0.2), (0.3, 0, 0.3)], 2), [0.05, 0.05, 0.04, 0.02, 0]),
    "mirrored": lambda rng: k.rod((0.1, 0.1, 0), (0.2, 0.3, 0.5), 0.03).mirrored("XY"),
}


def made(make, seed=0, surface=k.OAK, **options):
    kit = k.Kit("Sample", seed)
    kit.add("Body", surface, make(kit.random), **options)
    return kit.objects(bpy.context.scene.collection).children[0]


@pytest.mark.parametrize("name", PARTS)
def test_a_part_is_closed_outward_and_unwrapped(name):
    findings = audit_objects([made(PARTS[name])], STRICT).findings
    assert [str(finding) for finding in findings] == []


def test_a_lathe_has_the_volume_of_its_prism():
    mesh = made(lambda rng: k.lathe([(0.5, 0), (0.5, 2)], 12).finished(bevel=0)).data
    assert geometry.signed_volume(MeshArrays.of(mesh)) == pytest.approx(2 * 6 * 0.25 * math.sin(math.tau / 12))


def test_the_seed_decides_the_shape():
    first, again, other = (MeshArrays.of(made(PARTS["boards"], seed).data).positions for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert np.abs(first - other).max() > 1e-4


def test_the_grain_runs_along_a_plank_at_its_true_scale():
    mesh = made(PARTS["plank"]).data
    broad = max(mesh.polygons, key=lambda face: face.area)
    mapping = next(node for node in mesh.materials[0].node_tree.nodes if node.type == "MAPPING")
    spans = np.ptp(uv.corner_uvs(mesh)[list(broad.loop_indices)], axis=0)
    metres = spans * mapping.inputs["Scale"].default_value[0] * k.OAK.tile
    assert metres == pytest.approx((math.hypot(1, 0.2, 0.5), 0.1), abs=0.015)


def test_the_ends_of_a_log_are_cut_wood():
    mesh = made(
        lambda rng: k.log(rng, (0, 0, 0), (1, 0, 0), 0.1).finished(bevel=0), surface=k.BARK, ends=k.CUT_WOOD
    ).data
    cut = [face for face in mesh.polygons if mesh.materials[face.material_index].name == "Sample Cut Wood"]
    assert all(abs(face.center.x - 0.5) > 0.48 for face in cut)
    assert sum(face.area for face in cut) == pytest.approx(math.pi * (0.1**2 + 0.09**2), rel=0.15)


@pytest.mark.parametrize(("gap", "floating"), [(-0.01, 0), (0.001, 0), (0.02, 2)])
def test_blocks_that_hold_only_each_other_float(gap, floating):
    def stack(rng):
        base, upper = k.block((1, 1, 0.2), (0, 0, 0.1)), k.block((0.4, 0.4, 0.2), (0, 0, 0.3 + gap))
        return (base + upper + upper.at(0.1, 0.1, 0.1)).finished(rough=0)

    assert len(floating_faces(MeshArrays.of(made(stack).data), 0.004)) == floating
