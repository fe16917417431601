"""The search takes an add-on past what a stock scene reaches, the same way every time."""

import re

import pytest
from addon_support import REGISTER, lines_of, operator, place_of, sample
from support import DEFAULT_VERSION, RECENT_LTS_VERSIONS, results_by_name, witness, witness_json, write_files

OLD, NEW = RECENT_LTS_VERSIONS[0], DEFAULT_VERSION
ON_A_MESH = "poll = classmethod(lambda _, c: c.object is not None and c.object.name.startswith('Cube'))"
READS = (
    "filepath: bpy.props.StringProperty()\nfilename_ext = '{}'\npoll = classmethod(lambda _, c: not bpy.data.objects)"
)
MODAL = """
def invoke(self, context, event):
    if event.shift:
        behind_shift
    context.window_manager.modal_handler_add(self)
    return {"RUNNING_MODAL"}
def modal(self, context, event):
    if event.type == "G":
        behind_key
    return {"CANCELLED" if event.type == "ESC" else "RUNNING_MODAL"}
poll = classmethod(lambda _, context: not bpy.data.objects)
"""
PROPERTIES = """
def register():
    for each in classes: bpy.utils.register_class(each)
    bpy.types.Scene.expert = bpy.props.BoolProperty()
def unregister():
    for each in classes: bpy.utils.unregister_class(each)
    del bpy.types.Scene.expert
"""
# What has to hold before each operator comes to its mistake.
NEEDS = {
    "shapes": "context.object.data.shape_keys and context.object.active_shape_key_index",
    "both": "len(context.selected_objects) > 2 and context.object.modifiers",
    "suffix": "context.object.name.endswith('_high')",
    "setting": "context.scene.expert",
    "sync": "context.scene.tool_settings.use_keyframe_insert_auto",
    "earlier": "'sample_rig' in context.scene",
}


def behind(name, test, more=ON_A_MESH):
    return operator(name, f"if {test}:\n            behind_{name}", more)


def operators_step(*arguments):
    report = witness_json("check-addon", *arguments, "--operators")[1]
    return results_by_name(report, -1)["operators"], report["notes"]


def test_what_a_branch_needs_is_found_and_each_failure_is_shrunk(tmp_path):
    folder, source = sample(
        tmp_path,
        *(behind(*each) for each in NEEDS.items()),
        behind("import_sample", "open(self.filepath).read() == 'from the tests'", READS.format(".tally")),
        behind("import_model", "'vt ' in open(self.filepath).read()", READS.format(".obj")),
        operator("create", "context.scene['sample_rig'] = 1", ON_A_MESH),
        operator("grab", "pass", MODAL),
        end=REGISTER + PROPERTIES,
    )
    write_files(folder, {"tests/data/one.tally": "from the tests"})
    step, notes = operators_step(folder)
    names = [*NEEDS, "import_sample", "import_model", "shift", "key"]
    assert lines_of(step) == [place_of(source, f"behind_{name}") for name in names]
    assert [each["scenes"][0] for each in step["diagnostics"]][:6] == [
        "mesh+shape-keys",
        "mesh+modifiers+three-objects",
        "mesh+named _high",
        "mesh with Scene.expert = True",
        "mesh with Scene.tool_settings.use_keyframe_insert_auto = '<another>'",
        "mesh after sample.create",
    ]
    assert step["warnings"] == []
    assert any(re.fullmatch(r"Ran \d+ of \d+ statements \(\d+%\)\.", each) for each in notes)
    assert operators_step(folder)[0]["faults"] == step["faults"]
    assert operators_step(folder, "--effort", "0")[0]["faults"] == []


def test_a_case_found_on_the_oldest_blender_is_replayed_on_the_newer(tmp_path):
    removes = "del context.scene['part']\n        {4: 'old'}[bpy.app.version[0]]"
    folder, source = sample(
        tmp_path, operator("add", "context.scene['part'] = 1", ON_A_MESH), operator("remove", removes, ON_A_MESH)
    )
    step, _ = operators_step(folder, "--blender", OLD, "--blender", NEW)
    assert lines_of(step) == [place_of(source, "{4: 'old'}")]
    assert "after sample.add" in step["faults"][0] and "but works on 4.5" in step["faults"][0]


@pytest.mark.parametrize("blender", [OLD, NEW])
def test_every_ingredient_changes_the_scene(blender, tmp_path):
    script = """
        import bpy
        from witness.worker.compare import rna, values
        from witness.worker.exercise import ingredients, scenes

        def reading(names):
            bpy.ops.wm.read_homefile(use_empty=True)
            scenes.STOCK["mesh-edit"].build()
            ingredients.add_to_scene(names)
            bpy.ops.object.mode_set(mode="OBJECT")
            return rna.read_file()

        plain, names = reading([]), [*ingredients.INGREDIENTS, "named _low"]
        assert not [*values.mismatches(plain, reading([]))]
        same = [name for name in names if not [*values.mismatches(plain, reading([name]))]]
        assert same == ["one-selected"], same  # In Edit Mode that is so already.
        reading([name for name, each in ingredients.INGREDIENTS.items() if not each.takes_away])
    """
    done = witness("try", write_files(tmp_path, {"each.py": script}) / "each.py", "--blender", blender)
    assert done.returncode == 0, done.stdout
