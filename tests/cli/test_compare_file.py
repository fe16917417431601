"""`compare shot.blend` says what a newer Blender makes of a file, and only reads it."""

import shutil
from xml.etree import ElementTree

import pytest
from support import ALL_VERSIONS, call, wheel_python, witness, witness_json

OLD, NEW = "4.5", "5.2"
BOTH = ("--blender", NEW, "--blender", OLD)
MAKING = """
import os, sys, bpy

def start():
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    bpy.context.scene.render.resolution_y = 200  # A flat picture is quick to render.
    return bpy.data.objects["Cube"]

def save(name, **options):
    bpy.ops.wm.save_as_mainfile(filepath=os.path.join(sys.argv[1], name), **options)

def script(name, code, is_registered=False):
    text = bpy.data.texts.new(name)
    text.write(code)
    text.use_module = is_registered

def empty(name):
    bpy.context.collection.objects.link(made := bpy.data.objects.new(name, None))
    return made

prop = start()
prop.name, prop.hide_viewport = "Prop", True
tree = prop.modifiers.new("Nodes", "NODES").node_group = bpy.data.node_groups.new("Ball", "GeometryNodeTree")
tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
ball, store = tree.nodes.new("GeometryNodeMeshUVSphere"), tree.nodes.new("GeometryNodeStoreNamedAttribute")
store.inputs["Name"].default_value = "heat"
tree.links.new(ball.outputs["Mesh"], store.inputs["Geometry"])
tree.links.new(ball.outputs["UV Map"], store.inputs["Value"])  # Which leaves a hidden UV map, named by lot.
tree.links.new(store.outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
save("parts/props.blend")

cube = start()
with bpy.data.libraries.load(os.path.join(sys.argv[1], "parts", "props.blend"), link=True) as (_, wanted):
    wanted.objects = ["Prop"]
bpy.context.collection.objects.link(wanted.objects[0])
cube.modifiers.new("Row", "ARRAY")
cube.modifiers.new("Ripple", "WAVE")
cube.modifiers.new("Cuts", "TRIANGULATE")
cube.hide_viewport = True
bpy.ops.mesh.primitive_cube_add(location=(0, 0, 9))
bpy.context.object.modifiers.new("Hole", "BOOLEAN").object = cube  # In 5.2 it adds material slots that no face has.
empty("Follower").constraints.new("COPY_SCALE").target = cube
bpy.data.objects["Follower"].constraints.new("LIMIT_LOCATION").use_min_x = True
save("calm.blend")
bpy.ops.file.make_paths_relative()
save("calm.blend", compress=True)
cube.modifiers["Ripple"].height = 2
bpy.data.objects["Follower"].constraints[1].min_x = 1
bpy.data.objects["Light"].data.energy = 0
bpy.context.scene.frame_end = 90  # Both are still read at the same frames.
save("edited.blend")

start().modifiers.new("Soft Edges", "BEVEL")
variable = (curve := empty("Dial").driver_add("location", 0)).driver.variables.new()
variable.targets[0].id_type, variable.targets[0].id = "SCENE", bpy.context.scene
variable.targets[0].data_path, curve.driver.expression = "eevee.gtao_distance", "var"
empty("Steady").driver_add("location", 1).driver.expression = "frame / 10"
script("rig.py", "import bpy\\nbpy.data.actions.new('Walk').fcurves")
script("Notes", "To do")
save("shot.blend")

start()
bpy.context.scene["setting"], bpy.context.scene["part"] = "gtao_distance", "fcurves"  # Which lint cannot see.
empty("Shaky").driver_add("location", 0).driver.expression = "shake()"
script("shake.py", "import bpy, random\\nbpy.app.driver_namespace['shake'] = random.random\\n"
       "getattr(bpy.context.scene.eevee, bpy.context.scene['setting'])", True)
script("tidy.py", "import bpy\\ngetattr(bpy.data.actions.new('Walk'), bpy.context.scene['part'])")
script("save.py", "import bpy\\nbpy.ops.wm.save_mainfile()")
save("scripted.blend")
os._exit(0)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files") / "my é"
    (folder / "parts").mkdir(parents=True)
    done = call([wheel_python(OLD), "-c", MAKING, folder])
    assert (folder / "scripted.blend").exists(), done.stdout + done.stderr
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def by_case(report):
    return {each["case"]: each for each in report["differences"]}


def test_it_names_the_object_its_modifier_the_driver_and_the_script(folder, tmp_path):
    before, page, junit = contents(folder), tmp_path / "page.html", tmp_path / "junit.xml"
    code, report = witness_json("compare", folder / "shot.blend", *BOTH, "--html", page, "--junit", junit)
    found, driver = by_case(report), 'the driver on location X of object "Dial"'
    assert (code, report["verdict"]) == (1, "differs")
    assert list(found) == [driver, 'object "Cube"', 'object "Dial"', 'script "rig.py"']
    assert "eevee.gtao_distance, which is gone" in found[driver]["remarks"][0]
    assert found['object "Cube"']["first_to_differ"] == 'modifier "Soft Edges"'
    assert (found['script "rig.py"']["line"], "fcurves" in found['script "rig.py"']["remarks"][0]) == (2, True)
    assert {(each["changed_by"], each["blender"][:3]) for each in found.values()} == {("blender", NEW)}
    assert page.read_text("utf-8").count("<img") == 2
    assert len(ElementTree.parse(junit).findall(".//failure")) == 3
    assert contents(folder) == before


def test_a_file_with_a_relative_library_is_the_same_and_a_missing_library_is_named(folder, tmp_path):
    moved = shutil.copytree(folder, tmp_path / "moved")
    done = witness("compare", "calm.blend", *BOTH, cwd=moved)
    assert (done.returncode, "The same as itself on 4.5" in done.stdout, "6 objects" in done.stdout) == (0, True, True)
    assert "nstable" not in done.stdout
    (moved / "parts" / "props.blend").unlink()
    code, report = witness_json("compare", moved / "calm.blend", "--blender", OLD)
    assert (code, report["verdict"]) == (2, "partly")
    (gap,) = report["gaps"]
    assert 'props.blend is missing or damaged, and with it "Prop"' in gap


@pytest.mark.thorough
def test_an_edit_is_traced_to_its_modifier_and_constraint_and_shows_in_the_render(folder):
    code, report = witness_json(
        "compare", folder / "edited.blend", "--against", folder / "calm.blend", "--blender", OLD
    )
    assert code == 1
    assert {case: each["first_to_differ"] for case, each in by_case(report).items()} == {
        'object "Cube"': 'modifier "Ripple"',
        'object "Follower"': 'constraint "Limit Location"',
        "the render": "",
    }


@pytest.mark.thorough
def test_scripts_do_not_run_unasked_and_strict_fails_for_that(folder):
    code, report = witness_json("compare", folder / "scripted.blend", *BOTH, "--strict")
    assert (code, report["verdict"], report["differences"], report["unstable"]) == (1, "partly", [], [])
    assert any(each.startswith("Python drivers were only read") and "Shaky" in each for each in report["notes"])


@pytest.mark.thorough
@pytest.mark.linux("Landlock")
def test_scripts_run_when_asked_cannot_save_and_chance_is_not_blamed(folder):
    before = contents(folder)
    code, report = witness_json("compare", folder / "scripted.blend", *BOTH, "--run-scripts")
    found = {case: (each["line"], "AttributeError" in each["remarks"][0]) for case, each in by_case(report).items()}
    assert (code, found) == (1, {'script "shake.py"': (3, True), 'script "tidy.py"': (2, True)})
    assert 'object "Shaky" differs from run to run' in report["unstable"]
    assert contents(folder) == before


def test_a_newer_or_damaged_file_is_refused_with_the_cause(folder, tmp_path):
    def refusal(path, *options, blender=OLD):
        done = witness("compare", path, "--blender", blender, *options)
        assert (done.returncode, "Traceback" in done.stderr) == (2, False)
        return done.stderr

    newer, cut = tmp_path / "newer.blend", tmp_path / "cut.blend"
    saving = "import bpy, os, sys; bpy.ops.wm.save_as_mainfile(filepath=sys.argv[1], compress=True); os._exit(0)"
    call([wheel_python(NEW), "-c", saving, newer])
    for version in (ALL_VERSIONS[0], OLD):  # The first cannot open it at all.
        assert "it was saved by Blender 5.2" in refusal(newer, blender=version)
    for name, cause in (("calm.blend", "it is damaged"), ("shot.blend", "is truncated")):
        cut.write_bytes((folder / name).read_bytes()[:30_000])
        assert cause in refusal(cut)
    assert "no such file" in refusal(tmp_path / "absent.blend")
    assert "--since is for an add-on" in refusal(folder / "calm.blend", "--since", "HEAD")
    assert "--run-scripts is for a .blend" in refusal(tmp_path, "--run-scripts")
