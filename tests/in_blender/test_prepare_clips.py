"""The clips that `prepare` writes into a .glb, held against what Blender's own exporter writes of the same scene."""

import math

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Quaternion
from prepare_support import animate, glb_of, prepared, worm

from witness.idioms.objects import create_object
from witness.measure import glb_pose
from witness.measure.glb import Glb, GlbWriter
from witness.measure.transforms import composed, decomposed
from witness.modeling.shapes import box
from witness.pipeline import clips
from witness.pipeline.prepare.gltf_clips import add_clips
from witness.pipeline.presets import PRESETS, export


def both_files(folder):
    objects = list(bpy.context.scene.objects)
    clips.gather(objects, ())
    given = {"export_cameras": True, "export_lights": True, "export_anim_single_armature": False}
    export(objects, folder / "ours.glb", PRESETS["godot"], export_animations=False, **given)
    add_clips(writer := GlbWriter(Glb.read(folder / "ours.glb")), objects)
    writer.save(folder / "ours.glb")
    export(objects, folder / "theirs.glb", PRESETS["godot"], **given)
    return Glb.read(folder / "ours.glb"), Glb.read(folder / "theirs.glb")


def clip_of(glb, name):
    return next(each for each in glb.document["animations"] if each["name"] == name)


def worlds(glb, name, frames):
    played = glb_pose.played(glb, clip_of(glb, name), np.array(frames) / 24)
    return glb_pose.world_matrices(glb.document["nodes"], played)


def channels(glb, name):
    found = glb_pose.node_channels(clip_of(glb, name))
    return {(glb.document["nodes"][node]["name"], path): sampler for node, path, sampler in found}


def hat_named_as_its_bone():
    rig, _ = worm(3)
    hat = box("Bone2", (5, 5, 5), (0, 10, 0))
    hat.parent, hat.parent_type, hat.parent_bone = rig, "BONE", "Bone2"
    animate(hat, "rotation_euler", [(0, 0, 0), (0.3, 2, 1)], "Spin")


def two_rigs_with_the_same_bones():
    worm()[0].location.x = 2
    worm(3)


def bones_that_inherit_and_follow():
    rig, _ = worm(4)
    rig.data.bones["Bone1"].use_inherit_rotation = False
    rig.pose.bones["Bone2"].constraints.new("COPY_ROTATION").target = rig
    rig.pose.bones["Bone2"].constraints[0].subtarget = "Bone0"
    animate(rig.pose.bones[0], "rotation_quaternion", [Quaternion(), Quaternion((0, 0, 1), 2)], "Turn")


def camera_and_lamp_with_children():
    for data in bpy.data.cameras.new("Camera"), bpy.data.lights.new("Lamp", "SPOT"):
        holder = create_object(data.name, data, (1, 2, 3))
        animate(holder, "rotation_euler", [(0.2, 0, 0), (1, 5, 0.5)], f"Pan {data.name}")
        box(f"{data.name} case", (1, 1, 1), (0, 1, 0)).parent = holder


def mirrored_and_stretched():
    parent, child = box("Parent", (1, 1, 1)), box("Child", (1, 1, 1), (1, 0, 0))
    parent.scale, child.parent, child.scale = (1, 2, 3), parent, (-1, 1, 1)
    animate(child, "rotation_euler", [(0, 0, 0), (0, 0, 2 * math.pi)], "Round")
    animate(parent, "scale", [(1, 2, 3), (3, 1, 1)], "Squash")


@pytest.mark.parametrize(
    "build",
    [
        hat_named_as_its_bone,
        two_rigs_with_the_same_bones,
        bones_that_inherit_and_follow,
        camera_and_lamp_with_children,
        mirrored_and_stretched,
    ],
)
def test_every_node_is_where_the_exporter_puts_it(build, tmp_path):
    build()
    ours, theirs = both_files(tmp_path)
    names = [each["name"] for each in theirs.document["animations"]]
    assert names and sorted(names) == [each["name"] for each in ours.document["animations"]]
    for name in names:
        assert glb_pose.time_range(ours, clip_of(ours, name)) == pytest.approx((1 / 24, 11 / 24))
        assert worlds(ours, name, range(1, 12)) == pytest.approx(worlds(theirs, name, range(1, 12)), abs=2e-3), name


def test_what_slides_on_a_camera_keeps_its_way(tmp_path):
    """The exporter turns it by 90 degrees."""
    case = box("Case", (1, 1, 1))
    case.parent = create_object("Camera", bpy.data.cameras.new("Camera"))
    animate(case, "location", [(0, 1, 0), (3, 1, 2)], "Slide")
    ours, _ = both_files(tmp_path)
    index = ours.document["nodes"].index(ours.node("Case"))
    assert worlds(ours, "Slide", [11])[0, index, :3, 3] == pytest.approx((3, 2, -1), abs=1e-5)


def test_a_rig_places_in_each_clip_what_any_of_them_moves(tmp_path):
    worm()
    animate(box("Door", (1, 1, 1)), "location", [(0, 0, 0), (1, 0, 0)], "Open")
    prepared(tmp_path, "godot")
    glb = glb_of(tmp_path)
    assert (
        channels(glb, "Bow").keys() == channels(glb, "Hop").keys() == {("Bone0", "translation"), ("Bone1", "rotation")}
    )
    assert channels(glb, "Open").keys() == {("Door", "translation")}


@pytest.mark.parametrize(
    ("kind", "interpolation", "keys"), [("CONSTANT", "STEP", 2), ("LINEAR", None, 2), ("SINE", None, 11)]
)
def test_steps_stay_steps_and_a_straight_way_needs_two_keys(kind, interpolation, keys, tmp_path):
    animate(door := box("Door", (1, 1, 1)), "location", [(0, 0, 0), (1, 0, 0)], "Open")
    for curve in clips.tracks_of([door])[0].fcurves:
        for key in curve.keyframe_points:
            key.interpolation = kind
    prepared(tmp_path, "godot")
    sampler = channels(glb := glb_of(tmp_path), "Open")["Door", "translation"]
    assert (sampler.get("interpolation"), len(glb.accessor(sampler["input"]))) == (interpolation, keys)


def test_a_slow_curve_is_not_made_straight(tmp_path):
    door = box("Door", (1, 1, 1), (0, 0, 100))
    for frame, x in (0, 0), (600, 1):
        door.location.x = x
        door.keyframe_insert("location", frame=frame)
    ours, theirs = both_files(tmp_path)
    name, frames = theirs.document["animations"][0]["name"], range(0, 601, 25)
    assert worlds(ours, name, frames) == pytest.approx(worlds(theirs, name, frames), abs=3e-3)


def test_a_clip_of_stillness_and_one_before_frame_0_are_kept(tmp_path):
    rig, _ = worm()
    animate(rig.pose.bones[1], "scale", [(1, 1, 1), (1, 1, 1)], "Idle")
    for curve in clips.tracks_of([rig])[0].fcurves:
        curve.keyframe_points[0].co_ui.x = -9
    prepared(tmp_path, "godot")
    glb = glb_of(tmp_path)
    assert glb_pose.time_range(glb, clip_of(glb, "Idle")) == pytest.approx((1 / 24, 11 / 24))
    assert glb_pose.time_range(glb, clip_of(glb, "Bow")) == pytest.approx((0, 20 / 24))


def test_a_bone_that_shrinks_to_nothing_leaves_its_children_as_they_are(tmp_path):
    rig, _ = worm(3)
    animate(rig.pose.bones[1], "scale", [(1, 1, 1), (0, 0, 0)], "Vanish")
    prepared(tmp_path, "godot")
    played = glb_pose.played(glb := glb_of(tmp_path), clip_of(glb, "Vanish"), np.array([1, 11]) / 24)
    values = {(glb.document["nodes"][node]["name"], path): rows for (node, path), rows in played.items()}
    assert values.pop(("Bone1", "scale")) == pytest.approx(np.array([[1, 1, 1], [0, 0, 0]]))
    assert values and all(rows[0] == pytest.approx(rows[1], abs=1e-4) for rows in values.values())


@pytest.mark.parametrize("scale", [(1, 2, 3), (-1, 2, 3), (0, 2, 3)])
def test_matrices_come_apart_and_together_again(scale):
    turns = [Quaternion((1, 2, 3), angle) for angle in np.linspace(0, 4 * math.pi, 17)]
    matrices = np.array([[Matrix.LocRotScale((4, 5, 6), each, scale) for each in turns]])
    translations, rotations, scales = decomposed(matrices)
    assert composed(translations, rotations, scales) == pytest.approx(matrices, abs=1e-5)
    assert (rotations[0, 1:] * rotations[0, :-1]).sum(axis=1).min() > 0.9
