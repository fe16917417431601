"""The proof that spares the judge its drawing holds for a model that went through unchanged, and for no other."""

from dataclasses import replace

import numpy as np
import pytest
from prepare_support import glb_of, prepared, textured

from witness.modeling.shapes import sphere
from witness.pipeline.engines import Target
from witness.pipeline.judge import drawing
from witness.pipeline.judge.gltf_scene import GltfReader
from witness.pipeline.judge.images import Images
from witness.pipeline.judge.sameness import look_the_same
from witness.pipeline.judge.scene import CLAMP, Input
from witness.worker.jobs import prepare as prepare_job


@pytest.fixture
def ball(tmp_path):
    sphere("Ball", material=textured(), segments=16)
    prepared(tmp_path, "godot")
    return GltfReader(glb_of(tmp_path), np.eye(4), 24).scene([], None, Images(), Target())


def with_faces(scene, chosen, corners=(0, 1, 2)):
    (own,) = scene.primitives
    uvs = {name: each[chosen][:, corners] for name, each in own.uvs.items()}
    return changed(scene, faces=own.faces[chosen][:, corners], normals=own.normals[chosen][:, corners], uvs=uvs)


def changed(scene, **fields):
    return replace(scene, primitives=[replace(scene.primitives[0], **fields)])


def with_input(scene, name, given):
    material = scene.primitives[0].material
    return changed(scene, material=replace(material, inputs=material.inputs | {name: given}))


def nudged(values, by):
    values = values.copy()
    values[(7, *[0] * (values.ndim - 1))] += by
    return values


def test_the_order_of_faces_and_corners_counts_for_nothing(ball):
    assert look_the_same(ball, with_faces(ball, slice(None, None, -1), (1, 2, 0)), 3.5)
    assert look_the_same(ball, replace(ball, points=nudged(ball.points, 1e-6)), 3.5)


def test_any_change_to_one_face_or_to_the_material_counts(ball):
    (own,) = ball.primitives
    colour = own.material.inputs["Base Color"]
    others = {
        "a face lost": with_faces(ball, slice(1, None)),
        "winding": with_faces(ball, slice(None), (0, 2, 1)),
        "a vertex": replace(ball, points=nudged(ball.points, 1e-3)),
        "a normal": changed(ball, normals=nudged(own.normals, 0.05)),
        "a UV": changed(ball, uvs={name: nudged(each, 1e-3) for name, each in own.uvs.items()}),
        "paint": changed(ball, colours={"COLOR_0": nudged(np.ones((len(own.faces), 3, 4)), -0.02)}),
        "sides": changed(ball, material=replace(own.material, double_sided=not own.material.double_sided)),
        "a factor": with_input(ball, "Base Color", replace(colour, factor=colour.factor * 0.99)),
        "wrapping": with_input(
            ball, "Base Color", replace(colour, texture=replace(colour.texture, wrap=(CLAMP, CLAMP)))
        ),
        "a picture": with_input(ball, "Base Color", replace(colour, texture=replace(colour.texture, pixels=np.zeros))),
        "alpha": with_input(ball, "Alpha", Input(0.9)),
    }
    assert [
        name for name, each in others.items() if look_the_same(ball, each, 3.5) or look_the_same(each, ball, 3.5)
    ] == []


def test_a_face_that_is_there_twice_counts_only_if_it_is_see_through(ball):
    twice, glass = [0, *range(len(ball.faces))], with_input(ball, "Alpha", Input(0.5))
    assert look_the_same(ball, with_faces(ball, twice), 3.5)
    assert not look_the_same(glass, with_faces(glass, twice), 3.5)


@pytest.mark.parametrize(("budget", "illustrated", "drawn"), [(None, False, 0), (None, True, 1), (150, False, 2)])
def test_what_went_through_unchanged_is_drawn_only_for_a_page(budget, illustrated, drawn, ball, tmp_path, monkeypatch):
    calls, draw = [], drawing.draw
    monkeypatch.setattr(drawing, "draw", lambda *given, **named: calls.append(given) or draw(*given, **named))
    model, options = str(tmp_path / "Prop" / "Prop.glb"), {"engine": "godot", "budget": budget}
    report = prepare_job.run("Again", model, str(tmp_path / "Again"), options, illustrated=illustrated)
    assert (report["status"], len(calls), bool(report["pictures"])) == ("pass", drawn, illustrated)
