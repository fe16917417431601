"""`compare` holds an edit on every Blender to the original on the oldest, and says how much that proved."""

import json
import re
from xml.etree import ElementTree

import pytest
from addon_support import REGISTER, operator, panel, place_of, sample
from support import (
    ALL_VERSIONS,
    DEFAULT_VERSION,
    RECENT_LTS_VERSIONS,
    call,
    needs_git,
    results_by_name,
    witness,
    witness_json,
    write_files,
)

OLD, NEW = RECENT_LTS_VERSIONS[0], DEFAULT_VERSION
BOTH = ("--blender", NEW, "--blender", OLD)
ON_THE_CUBE = "poll = classmethod(lambda _, c: len(c.selected_objects) == 2 and c.object.name == 'Cube')"
EXPORTS = f"filepath: bpy.props.StringProperty()\nfilename_ext = '.txt'\n{ON_THE_CUBE}"
OWN_PROPERTIES = """
made = 0
def register():
    for each in classes: bpy.utils.register_class(each)
    bpy.types.Object.mood = bpy.types.WindowManager.mood = bpy.props.IntProperty()
def unregister():
    for each in classes: bpy.utils.unregister_class(each)
    del bpy.types.Object.mood, bpy.types.WindowManager.mood
"""

# Each is run with N at 1 and at 2. After the code, the words that must tell of that.
CHANGES = {
    "setting": ("context.object.modifiers.new('Row', 'ARRAY').count = N + 2", 'the count of modifier "Row" of object'),
    "key": (
        "o = context.object; o.location.x = N / 2; o.keyframe_insert('location', frame=10); o.location.x = 0; "
        "o.keyframe_insert('location', frame=1)",
        'the key at frame 10 of location X of action "CubeAction" is 1.0 now, and was 0.5',
    ),
    "vertex": ("context.object.data.vertices[3].co.z = N + 4", 'the position of vertex 3 of mesh "Cube"'),
    "uv": ("context.object.data.uv_layers[0].uv[5].vector.y = N + 2", 'UV map "UVMap" of corner 5'),
    "weight": ("context.object.vertex_groups[0].add([1], N / 4, 'REPLACE')", 'weight in "Group" of vertex 1'),
    "socket": (
        "context.object.active_material.node_tree.nodes['Principled BSDF'].inputs['Metallic'].default_value = N / 4",
        'the default_value of input "Metallic"',
    ),
    "custom": ("context.scene['notes'] = {'size': [0, N]}", 'custom property "notes"'),
    "own": ("context.object.mood = N", 'the mood of object "Cube"'),
    "stored": ("if N == 1: context.object.mood = context.object.mood", 'the state of mood of object "Cube"'),
    "bone": (
        "bpy.ops.object.armature_add(enter_editmode=True); context.object.data.edit_bones[0].tail.z = N",
        'the tail_local of bone "Bone"',
    ),
    "outside": ("context.window_manager.mood = N", "the mood of the window manager"),
    "unused": ("bpy.data.lights.new('Spare', 'SUN').energy = N", 'the energy of light "Spare"'),
    "pixel": ("bpy.data.images['Image'].pixels[40] = N / 4", 'image "Image"'),
    "selection": ("bpy.data.objects['Other'].select_set(N == 1)", 'the selection of object "Other"'),
    "mode": ("bpy.ops.object.mode_set(mode=['EDIT', 'OBJECT'][N - 1])", 'the mode of object "Cube"'),
    "file": ("open(self.filepath, 'w').write(f'size {N / 4}')", "line 1 of file \"chosen.txt\" is 'size 0.5' now"),
    "saved": (
        "bpy.data.libraries.write(self.filepath + '.blend', {bpy.data.texts.new('T' * N)}); "
        "bpy.data.batch_remove(bpy.data.texts)",
        'of file "chosen.txt.blend"',
    ),
    "counted": ("global made; made += 1; context.scene['id'] = made * N", 'custom property "id"'),
    "report": ("self.report({'INFO'}, f'{N} done')", "of the reports is 'Info: 2 done' now"),
    "result": ("if N == 2: return {'CANCELLED'}", "now it is cancelled, but in the original it finishes"),
    "error": ("[0, 0][N]", "now it raises IndexError"),
}


def compare(*arguments, **options):
    code, document = witness_json("compare", *arguments, **options)
    return code, document, {each["case"].partition(",")[0]: each for each in document["differences"]}


def numbered(code, number):
    return re.sub(r"\bN\b", str(number), code)


def with_n(tmp_path, number):
    parts = [
        operator(name, numbered(body, number), EXPORTS if "filepath" in body else ON_THE_CUBE)
        for name, (body, _) in CHANGES.items()
    ]
    parts.append(operator("poll", "pass", f"poll = classmethod(lambda _, c: {number} == 1 and not bpy.data.objects)"))
    parts.append(
        panel("grey", f"row = self.layout.row(); row.row().operator('sample.own'); row.enabled = {number} == 1")
    )
    parts.append(operator("untouched", "context.object.location.x += 1", ON_THE_CUBE))
    return sample(tmp_path / str(number), *parts, end=REGISTER + OWN_PROPERTIES)


@pytest.mark.parametrize("blender", [OLD, pytest.param(NEW, marks=pytest.mark.thorough)])
def test_whatever_a_person_would_notice_is_one_difference_at_its_line(blender, tmp_path):
    (before, _), (after, source) = with_n(tmp_path, 1), with_n(tmp_path, 2)
    code, document, found = compare(after, "--against", before, "--blender", blender)
    assert (code, document["verdict"], document["unstable"]) == (1, "differs", [])
    assert len(found) == len(document["differences"])
    assert found.keys() == {*(f"sample.{name}" for name in CHANGES), "sample.poll", "panel SAMPLE_PT_grey"}
    for name, (body, words) in CHANGES.items():
        each = found[f"sample.{name}"]
        assert words in each["sentence"]
        assert f"{each['path']}:{each['line']}:" == place_of(source, numbered(body, 2)), name
    assert "now its poll says no" in found["sample.poll"]["sentence"]
    assert "for sample.own() is 'greyed out' now" in found["panel SAMPLE_PT_grey"]["sentence"]


def test_an_unchanged_addon_is_the_same_on_a_newer_blender(tmp_path):
    code, document, _ = compare(with_n(tmp_path, 1)[0], *BOTH)
    assert (code, document["verdict"], document["differences"], document["unstable"]) == (0, "same", [], [])
    coverage = document["coverage"]
    assert (coverage["run"], coverage["changed"]) == (coverage["statements"], 0) and coverage["run"] > 2 * len(CHANGES)
    assert f"{coverage['run']} of {coverage['statements']} statements ran" in document["summary"]


@pytest.mark.parametrize("blenders", [ALL_VERSIONS[:1], pytest.param(ALL_VERSIONS[1:], marks=pytest.mark.thorough)])
def test_every_blender_reads_every_stock_scene(blenders, tmp_path):
    folder, _ = sample(
        tmp_path, operator("idle", "return {'CANCELLED'}", "poll = classmethod(lambda _, context: False)")
    )
    code, document, _ = compare(folder, *(f"--blender={each}" for each in blenders))
    assert (code, document["verdict"], document["gaps"]) == (0, "same", [])


def test_blender_is_told_from_the_edit_and_each_format_shows_it(tmp_path):
    shape = "context.object.shape_key_add(); context.object.shape_key_add(name='<Smile>')"
    parts = [
        operator("shape", shape, ON_THE_CUBE),
        operator("row", "context.object.modifiers.new('R', 'ARRAY')", ON_THE_CUBE),
    ]
    before, _ = sample(tmp_path / "before", *parts)
    longer = "'ARRAY').count = 5 if bpy.app.version >= (5, 0) else 2"
    after, _ = sample(tmp_path / "after", parts[0], parts[1].replace("'ARRAY')", longer))
    files = ["--html", tmp_path / "r.html", "--junit", tmp_path / "r.xml", "--json", tmp_path / "r.json"]
    done = witness("compare", after, "--against", before, *BOTH, *files, "--keep", cwd=tmp_path, GITHUB_ACTIONS="true")
    row, shaped = json.loads((tmp_path / "r.json").read_bytes())["differences"]
    assert (done.returncode, row["changed_by"], shaped["changed_by"]) == (1, "edit", "blender")
    assert (row["known_change"], shaped["known_change"]) == (
        "",
        "From 5.0, value of a new ShapeKey starts as 1.0, not 0.0.",
    )
    assert (row["expected"], row["got"], row["blenders"]) == ("2", "5", [row["blender"]])
    assert f"is 5 on {row['blender']}, and was 2 on {row['baseline']}" in done.stdout
    assert f"::error file=after/sample/__init__.py,line={row['line']}," in done.stdout
    page = (tmp_path / "r.html").read_text("utf-8")
    pictures = [each.partition('"')[0] for each in page.split("base64,")[1:]]
    assert (len(pictures), pictures[0] != pictures[1], "<Smile>" in page) == (4, True, False)
    failures = [each.get("name") for each in ElementTree.parse(tmp_path / "r.xml").iter("testcase") if len(each)]
    assert failures == ["sample.row", "sample.shape"]
    assert sorted(each.name for each in (tmp_path / "witness-compare").iterdir())[:2] == [
        "sample.row-scene-mesh.expected.blend",
        "sample.row-scene-mesh.got.blend",
    ]
    assert witness("report", tmp_path / "r.json").returncode == 1

    accept = '[compare]\naccept = ["sample.shape: the value of shape key", "sample.row: *", "sample.gone: *"]'
    write_files(after, {"witness.toml": accept})
    done = witness("compare", after, "--against", before, *BOTH)
    assert (done.returncode, "is known from an earlier run" in done.stdout) == (0, True), done.stdout
    assert "Accepted: sample.row: *" in done.stdout and "Nothing to accept for: sample.gone: *" in done.stdout


def test_what_is_unstable_or_never_ran_is_listed_and_not_proved(tmp_path):
    def parts(mark):
        return [
            operator("dice", f"context.object.location.x = int.from_bytes(os.urandom(2)) + {mark}", ON_THE_CUBE),
            operator("never", f"print({mark})", "poll = classmethod(lambda _, context: False)"),
            operator("order", f"bpy.data.meshes.new('M').from_pydata([(0, 0, 1), (0, 0, 2)][::{mark}], [], [])"),
        ]

    (before, _), (after, source) = sample(tmp_path / "before", *parts(1)), sample(tmp_path / "after", *parts(-1))
    code, document, _ = compare(after, "--against", before)
    assert (code, document["verdict"], document["differences"]) == (0, "partly", [])
    assert [each.partition(",")[0] for each in document["unstable"]] == ["sample.dice"]
    lines = [int(place_of(source, each).split(":")[1]) for each in ("urandom", "print(")]
    assert document["coverage"]["not_run"] == {"__init__.py": [[line, line] for line in lines]}
    assert (document["coverage"]["changed"], document["coverage"]["changed_run"]) == (3, 1)
    assert any(each.startswith("Only the form differs in sample.order") for each in document["notes"])
    assert "Not run, since its poll held in no scene: sample.never." in document["notes"]
    assert witness("compare", after, "--against", before, "--strict").returncode == 1


@needs_git
def test_a_use_script_reaches_more_and_the_original_comes_from_git(tmp_path):
    folder, source = sample(tmp_path, "def area(size):\n    return size * size\n")
    use = "import importlib, os\nprint(importlib.import_module('bl_ext.user_default.sample').area(3))\nos._exit(0)"
    write_files(tmp_path, {"tests/use.py": use})
    for command in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=A", "-c", "user.email=a@example.invalid", "commit", "-mA"],
    ):
        assert call(["git", *command], cwd=tmp_path).returncode == 0
    (folder / "__init__.py").write_text(source.replace("size * size", "size + size"))
    assert compare(folder, "--since", "HEAD")[1]["verdict"] == "partly"
    write_files(tmp_path, {"witness.toml": 'addon = "sample"\n[compare]\nuse = ["tests/use.py"]'})
    code, _, found = compare("--since", "HEAD", cwd=tmp_path)
    assert (code, found["use.py"]["expected"], found["use.py"]["got"], found["use.py"]["line"]) == (1, "'9'", "'6'", 3)
    done = witness("compare", folder, "--since", "no-such-ref")
    assert (done.returncode, "no such commit" in done.stderr) == (2, True)


def test_a_preference_that_one_case_sets_makes_no_other_unstable(tmp_path):
    preferences = """
class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__
    loud: bpy.props.BoolProperty()
"""
    sets = operator("a_set", "context.preferences.addons[__package__].preferences.loud = True", ON_THE_CUBE)
    before, after = (
        sample(
            tmp_path / each, preferences, sets, operator("b_move", f"context.object.location.x = {each}", ON_THE_CUBE)
        )[0]
        for each in "12"
    )
    _, document, found = compare(after, "--against", before)
    assert ([*found], document["unstable"]) == (["sample.b_move"], [])


def test_what_a_use_script_raises_hides_nothing_else(tmp_path):
    folder, _ = sample(
        tmp_path, operator("old", "{4: 'old'}[bpy.app.version[0]]", "poll = classmethod(lambda _, c: 'go' in c.scene)")
    )
    use = """
        import bpy, contextlib
        bpy.context.scene["go"] = bpy.app.version[0]
        with contextlib.suppress(RuntimeError): bpy.ops.sample.old()
    """
    _, document, _ = compare(folder, *BOTH, "--use", write_files(tmp_path, {"use.py": use}) / "use.py")
    assert [each["what"] for each in document["differences"]] == [
        "the outcome",
        'custom property "go" of scene "Scene"',
    ]


def test_a_script_is_compared_and_cannot_write_outside(tmp_path):
    code = "import bpy\nbpy.ops.mesh.primitive_cone_add(vertices={})\n"
    write_files(
        tmp_path, {"a.py": code.format(5), "b.py": code.format(6), "c.py": f"open({str(tmp_path / 'a.py')!r}, 'w')"}
    )
    _, document, found = compare(tmp_path / "b.py", "--against", tmp_path / "a.py")
    assert 'the number of vertices of mesh "Cone" is 7 now, and was 6' in found["b.py"]["sentence"]
    assert (found["b.py"]["line"], document["coverage"]["changed_run"]) == (2, 1)
    done = witness("compare", tmp_path / "c.py")
    assert (done.returncode, "writes outside" in done.stderr, (tmp_path / "a.py").read_text()) == (
        2,
        True,
        code.format(5),
    )


def test_an_original_that_does_not_run_is_said_and_an_edit_that_does_not_is_a_difference(tmp_path):
    sound, _ = sample(tmp_path / "sound", operator("move", "context.object.location.x = 1", ON_THE_CUBE))
    broken, _ = sample(tmp_path / "broken", "import no_such_module\n")
    code, document, _ = compare(sound, "--against", broken, *BOTH)
    assert (code, document["verdict"], document["coverage"]["changed_run"]) == (0, "partly", 0)
    assert document["notes"][0].startswith("The original does not run on 4.5")
    code, _, found = compare(broken, "--against", sound)
    assert (code, found["enabling"]["line"], "ModuleNotFoundError" in found["enabling"]["got"]) == (1, 2, True)


def test_check_addon_sees_an_importer_that_reads_the_same_file_otherwise(tmp_path):
    reads = "context.object.location.x = float(open(self.filepath).read()) * bpy.app.version[0]"
    folder, _ = sample(
        tmp_path,
        operator("export_it", "open(self.filepath, 'w').write('2')", EXPORTS),
        operator("import_it", reads, EXPORTS),
    )
    _, report = witness_json("check-addon", folder, "--operators", *BOTH)
    (warning,) = next(each for each in report["runs"][0]["results"] if each["witness"] == "operators")["warnings"]
    assert 'silent change in sample.import_it, scene mesh: the location of object "Cube" is (10.0, 0.0, 0.0)' in warning


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["missing"], "no such file or folder"),
        (["sample", "--against", "a.py"], "is a script, and the other is an add-on"),
        (["sample", "--against", "sample", "--since", "HEAD"], "give one"),
        (["sample", "--use", "missing.py"], "does not exist"),
        (["sample", "--use", "sample"], "cannot read the use script"),
        (["sample", "--use", "wide.py"], "saved as UTF-16"),
        (["a.py", "--use", "a.py"], "--use is for an add-on"),
        (["a.py", "--json", "a.py"], "will not write"),
    ],
)
def test_bad_usage_names_its_cause(arguments, said, tmp_path):
    sample(write_files(tmp_path, {"a.py": "print(1)", "wide.py": "print(1)".encode("utf-16")}))
    done = witness("compare", *arguments, cwd=tmp_path)
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr


def test_selected_bones_new_drivers_and_a_basis_are_the_same_on_both_blenders_unless_they_differ(tmp_path):
    posing = "poll = classmethod(lambda _, context: context.mode == 'POSE')"
    deselects = "bpy.ops.pose.select_all(action='DESELECT' if bpy.app.version >= (5, 0) else 'SELECT')"
    drives = "curve = context.object.driver_add('scale', 0); curve.driver.expression = '2'"
    folder, _ = sample(
        tmp_path,
        operator("lift", "for each in context.selected_pose_bones: each.scale.z = 2", posing),
        operator("drive", drives, posing),
        operator("base", "context.object.shape_key_add(name='Basis')", ON_THE_CUBE),
        operator("bend", f"{drives}; curve.keyframe_points.insert(0.5, 3)", posing),
        operator("deselect", deselects, posing),
    )
    report = witness_json("compare", folder, *BOTH, "--effort", "0")[1]
    found = {each["case"].partition(",")[0]: each["what"] for each in report["differences"]}
    assert found.keys() == {"sample.bend", "sample.deselect"}
    assert found["sample.deselect"] == 'the selection of bones in "Rig"'


def test_durations_undo_steps_odd_names_and_idle_defaults_make_no_difference(tmp_path):
    body = """import time
        bpy.ops.ed.undo_push(message="Before")
        context.object.scale.x = 2
        bpy.ops.ed.undo_push(message="After")
        bpy.ops.ed.undo()
        material = bpy.data.materials.new("Plain")
        material.use_nodes = True
        bpy.context.scene.view_layers.new("Second")
        bpy.context.scene["x"] = bpy.context.region.view2d.region_to_view(10, 10)[0] > 0
        self.report({"INFO"}, f"Done in {time.perf_counter():.6f} sec, as number {time.perf_counter_ns()}")"""
    fails = "{4: 'old'}[bpy.app.version[0]]"
    folder, _ = sample(tmp_path, operator("work", body, ON_THE_CUBE), operator("import", fails, ON_THE_CUBE))
    report = witness_json("compare", folder, *BOTH, "--effort", "0")[1]
    (difference,) = report["differences"]
    assert "getattr(bpy.ops.sample, 'import')()" in difference["script"]
    assert report["coverage"]["run"] == report["coverage"]["statements"] - 1  # The return after what raises.
    assert results_by_name(report)["sample.work"]["status"] == "pass"


def test_many_values_of_one_kind_do_not_hide_another_kind(tmp_path):
    code = "from bpy import data\nfor _ in range(9): data.cameras.new('C').lens = {0}\ndata.worlds[0].color.r = {0}\n"
    write_files(tmp_path, {"old.py": code.format(1), "new.py": code.format(2)})
    (found,) = witness_json("compare", tmp_path / "new.py", "--against", tmp_path / "old.py")[1]["differences"]
    assert 'the color of world "World"' in found["also"] and found["more"] > 3
