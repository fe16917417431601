"""How values are followed, and how sure a finding is. Each case is a lesson from real add-ons, in our own words."""

import pytest
from lint_support import found, lint, lint_extension
from support import NEWEST_VERSION, witness

from witness.api_record.masks import spans

START = """import bpy, bmesh
action, material, scene = bpy.data.actions[0], bpy.data.materials[0], bpy.context.scene
tree = bpy.data.node_groups.new("Wax", "ShaderNodeTree")
"""
NEW = "bpy.app.version >= (5, 0)"

SILENT = {
    "a helper makes the node that it is asked for": """
def make(kind):
    return tree.nodes.new(kind)
make("ShaderNodeMath").operation = "ADD"
make("ShaderNodeTexImage").image = None""",
    "a guard at the caller": f"""
def curves(it):
    return it.fcurves
if not {NEW}:
    curves(action)""",
    "a guard in a class attribute": f"""
class Blender:
    has_slots_only = {NEW}
if not Blender.has_slots_only:
    action.fcurves""",
    "a guard in a property": f"""
class Tool:
    @property
    def is_old(self):
        return not {NEW}
    def run(self):
        if self.is_old:
            action.fcurves
Tool().run()""",
    "a guard in a factory": f"""
class Old:
    def curves(self):
        return action.fcurves
class New:
    def curves(self):
        return []
(New if {NEW} else Old)().curves()""",
    "a test that can never hold": "if bpy.app.version < (2, 80):\n scene.objects.active = None",
    "a name that an alias registers": "S = bpy.types.Scene\nS.mood = bpy.props.IntProperty()\nscene.mood",
    "a name that a parameter registers": """
def add(owner, name):
    setattr(owner, name, bpy.props.IntProperty())
add(bpy.types.Scene, "mood")
scene.mood""",
    "a name that a class's own register adds": """
class Mood(bpy.types.PropertyGroup):
    @staticmethod
    def register():
        bpy.types.Scene.mood = bpy.props.PointerProperty(type=Mood)
scene.mood""",
    "an operator with a constant for its name": """
NAME = "object.tally"
class Tally(bpy.types.Operator):
    bl_idname = NAME
bpy.ops.object.tally()""",
    "a polyfill": f"""
if {NEW}:
    bpy.types.Action.fcurves = property(lambda self: [])
action.fcurves""",
    "an annotation that names the wrong type": "def f(rig: bpy.types.Armature):\n rig.pose",
    "a guess that a class of its own explains": """
class Part:
    def hide(self): ...
def f(obj):
    obj.hide()""",
    "an except sees what its try had bound": """
it = material
try:
    it = tree.nodes.new("ShaderNodeMath")
    int("x")
except ValueError:
    it.operation""",
    "each member of a union counts": "(material if scene.frame_current else action).frame_range",
    "types that the caller tells apart": """
def remove(data, kind):
    if kind.lower() == scene.name:
        bpy.data.armatures.remove(data)
remove(bpy.data.meshes.new("M"), scene.name)""",
    "a node that is still to come": "def f(node: bpy.types.Node):\n node.gabor_type",
    "properties that a decorator converts": """
@annotated
class Mood(bpy.types.PropertyGroup):
    level = bpy.props.IntProperty()""",
    "a fallback for an older Blender's data": """
rig = scene.objects[0].data
if getattr(rig, "collections", None) is None:
    rig.edit_bones[0].layers""",
    "what only a Blender with a window has": "bpy.context.keymap, bpy.context.preferences.inputs.ndof_deadzone",
    "an older name that a tree still takes": "tree.nodes.new('ShaderNodeBsdfGlossy').inputs['Color']",
    "a keyword that is not documented": "bpy.props.IntProperty(attr='size')",
    "an enum of the person's own names": "bpy.ops.object.data_transfer(layers_select_src='Skin')",
    "an orientation of the person's own": "bpy.context.scene.transform_orientation_slots[0].type = 'Ramp'",
    "a group to transfer": "bpy.context.object.modifiers.new('', 'DATA_TRANSFER').layers_vgroup_select_src = 'Skin'",
    "an AOV in the viewport": "bpy.context.scene.display.shading.render_pass = 'Wear'",
    "an asset library of the person's own": "bpy.context.workspace.asset_library_reference = 'Studio'",
    "a name that the code asks for first": "face = bmesh.new().faces[0]\nface.inner if hasattr(face, 'inner') else 0",
    "a name that moved, asked of its new owner first": """
def pick(things):
    for bone in things:
        if hasattr(bone, "select"): bone.select = True
        else: bone.bone.select = True""",
    "two definitions, chosen by a property of a compiled class": """
if hasattr(bmesh.types.BMesh, "uv_select_sync_valid"):
    def curves(it): return it.layers
else:
    def curves(it): return it.fcurves
curves(action)""",
    "a definition under a test that cannot be worked out": """
if bpy.app.version_string.startswith("4"):
    def curves(it): return it.fcurves
    def show(): print(curves(action))
if __debug__: curves(action)""",
    "a fallback for before 4.2, under a variable from getattr": """
sockets = getattr(tree, "interface", None)
if sockets: sockets.new_socket("Wax")
else: tree.inputs.new("NodeSocketFloat", "Wax")""",
    "a branch for an engine that is long gone": "if scene.render.engine == 'BLENDER_GAME': action.fcurves",
    "a value for each type of socket": """
def fill(socket):
    if socket.type == "RGBA": socket.default_value = 1, 0, 0, 1
    else: socket.default_value = 1, 0, 0
fill(tree.nodes.new("ShaderNodeEmission").inputs["Color"])
fill(tree.nodes.new("ShaderNodeBsdfDiffuse").inputs["Normal"])""",
    "a submodule that is imported somewhere": """
import gpu_extras, bpy_extras
from gpu_extras.batch import batch_for_shader
from bpy_extras import (
    mesh_utils,
)
gpu_extras.batch, bpy_extras.mesh_utils, bpy_extras.io_utils""",
    "a branch for a list's grid": """
class L(bpy.types.UIList):
    def draw_item(self, context, layout, data, item, icon, active, name):
        if self.layout_type == "GRID": ...""",
}

FOUND = {
    "a loop's second turn": (
        "it = None\nfor each in bpy.data.objects:\n if it: it.fcurves\n it = each.animation_data.action",
        [f"attribute 5.0-{NEWEST_VERSION}"],
    ),
    "a helper's result follows its arguments": (
        "def same(it): return it\nsame(material).shadow_method\nsame(action).fcurves",
        [f"attribute 4.3-{NEWEST_VERSION}", f"attribute 5.0-{NEWEST_VERSION}"],
    ),
    "narrowed by type": (
        "def f(nodes):\n for n in nodes:\n  if n.type == 'OUTPUT_FILE': n.base_path",
        [f"attribute 5.0-{NEWEST_VERSION}"],
    ),
    "narrowed in a comprehension": (
        "def f(things): return [a.groups for a in things if isinstance(a, bpy.types.Action)]",
        [f"attribute 5.0-{NEWEST_VERSION}"],
    ),
    "under a hasattr of another name": (
        "def f(it):\n if hasattr(it, 'mute'): action.fcurves",
        [f"attribute 5.0-{NEWEST_VERSION}"],
    ),
    "in the wrong branch of its hasattr": (
        "if not hasattr(action, 'fcurves'): action.fcurves",
        [f"attribute 5.0-{NEWEST_VERSION}"],
    ),
    "in the wrong one of two definitions": (
        "if hasattr(bmesh.types.BMesh, 'uv_select_sync_valid'):\n def f(): action.fcurves\nelse:\n def f(): pass\nf()",
        [f"attribute 5.0-{NEWEST_VERSION}"],
    ),
    "under a getattr of another name": (
        "if getattr(tree, 'description', None): tree.inputs",
        [f"attribute 4.2-{NEWEST_VERSION}"],
    ),
    "in a branch for an add-on's engine": (
        "if scene.render.engine == 'WAX': action.fcurves",
        [f"attribute 5.0-{NEWEST_VERSION}"],
    ),
    "under a test that says nothing of the socket's type": (
        "it = tree.nodes.new('ShaderNodeEmission').inputs['Color']\nif not it.is_linked: it.default_value = 1, 0, 0",
        [f"value-shape 4.2-{NEWEST_VERSION}"],
    ),
    "inferred from its use": (
        "def f(it):\n it.frame_range, it.pose_markers\n it.fcurves",
        [f"attribute 5.0-{NEWEST_VERSION}"],
    ),
    "one fault does not hide the next": (
        "post = scene.node_tree\npost.nodes.new('CompositorNodeGamma')",
        [f"attribute 5.0-{NEWEST_VERSION}", f"node-type 5.0-{NEWEST_VERSION}"],
    ),
    "a handler that only reports is no guard": (
        "import traceback\ntry:\n action.fcurves\nexcept Exception:\n traceback.print_exc()",
        [f"attribute 5.0-{NEWEST_VERSION}"],
    ),
    "a member that only some kinds have is no test of the version": (
        "if not hasattr(scene.objects[0].modifiers[0], 'levels'):\n action.fcurves",
        [f"attribute 5.0-{NEWEST_VERSION}"],
    ),
    "a short word in a list is no test of the version": (
        "def f(wanted):\n if 'MESH' in wanted: action.fcurves",
        [f"attribute 5.0-{NEWEST_VERSION}"],
    ),
    "a member of a type's successor": ("bpy.data.meshes[0].attributes.domain_size('POINT')", ["attribute 4.2"]),
    "the data of a Grease Pencil object": (
        "scene.objects[0].data.layers[0].frames[0].frame_number = 2",
        [f"read-only 4.3-{NEWEST_VERSION}"],
    ),
    "a property group took any attribute": (
        "bpy.data.lights[0].cycles.cast_shadow = True",
        [f"attribute 5.0-{NEWEST_VERSION}"],
    ),
    "a getter is called on its class": (
        "def read(self): return self['n']\nclass P(bpy.types.AddonPreferences):\n n: bpy.props.IntProperty(get=read)",
        [f"preferences-subscript 5.0-{NEWEST_VERSION}"],
    ),
    "a property of Rigify's": (
        "def f(it): it['rigify_type'], it.custom_shape",
        [f"registered-subscript 5.0-{NEWEST_VERSION}"],
    ),
    "an item that is gone": ("scene.objects[0].type == 'GPENCIL'", [f"enum-comparison 4.5-{NEWEST_VERSION}"]),
}


@pytest.mark.parametrize("name", SILENT)
def test_sound_code_has_no_finding(name):
    assert [each.message for each in lint(START + SILENT[name]).findings] == []


@pytest.mark.parametrize("name", FOUND)
def test_a_fault_is_found_for_exactly_its_versions(name):
    code, expected = FOUND[name]
    assert found(START + code) == expected


@pytest.mark.parametrize(
    ("code", "severity", "reason"),
    [
        ("bpy.data.lights.new('L', 'SUN').spot_size", "error", ""),
        ("def f(light: 'bpy.types.SunLight | None'): light.spot_size", "warning", "only declared"),
        ("def f(it: bpy.types.Mesh): it.vertexes", "warning", "only declared"),
        ("def f(it: bpy.types.Action): it.fcurves", "error", ""),
        ("def f(old_action): old_action.fcurves", "error", "guessed from a name"),
    ],
)
def test_a_name_that_never_was_needs_a_proved_type_and_one_that_went_needs_less(code, severity, reason):
    (finding,) = lint(START + code).findings
    assert finding.severity == severity
    assert reason in finding.message


def test_a_fault_in_another_file_is_reported_there_with_the_call_that_led_to_it():
    files = {
        "__init__.py": "import bpy\nfrom .keys import clear\ndef register():\n    clear(bpy.data.actions[0])\n",
        "keys.py": "def clear(it):\n    it.groups.new('Arm')\n",
    }
    (finding,) = lint_extension(files).findings
    assert (finding.path, finding.line, spans(finding.mask)) == ("keys.py", 2, f"5.0-{NEWEST_VERSION}")
    assert [line for _, line in finding.calls] == [4]


def test_a_name_that_is_passed_in_is_reported_where_it_is_spelled():
    files = {
        "__init__.py": "from .nodes import add\ndef register():\n    add('ShaderNodeSeparateRGB')\n",
        "nodes.py": "import bpy\ndef add(kind):\n    return bpy.data.materials[0].node_tree.nodes.new(kind)\n",
    }
    assert [(each.path, each.line) for each in lint_extension(files).findings] == [("__init__.py", 3)]


def test_a_file_is_held_to_the_versions_that_import_it_and_typing_imports_nothing():
    files = {
        "__init__.py": f"import bpy, typing\nif not {NEW}:\n    from . import old\nif typing.TYPE_CHECKING:\n"
        "    from . import late\n",
        "old.py": "import bgl\n",
        "late.py": "import bgl\n",
    }
    assert [each.path for each in lint_extension(files).findings] == ["late.py"]


def test_a_file_that_nothing_imports_and_that_is_named_for_an_older_blender_is_left_alone():
    files = {"__init__.py": "", "rigs/b3_6/arm.py": "import bpy, bgl\n", "rigs/b4_0/arm.py": "import bpy, bgl\n"}
    assert [each.path for each in lint_extension(files).findings] == ["rigs/b4_0/arm.py"]


def test_the_next_major_version_warns_only_where_it_is_asked_for(tmp_path):
    (tmp_path / "clay.py").write_text('import bpy\nbpy.data.materials.new("Clay").use_nodes = True\n')
    ahead = witness("lint", tmp_path, "--target", "4.5-6.0")
    assert ahead.returncode == 0
    assert "Material.use_nodes is to be removed in 6.0" in ahead.stdout
    today = witness("lint", tmp_path, "--target", f"4.5-{NEWEST_VERSION}", "--strict")
    assert today.returncode == 0
    assert "Material.use_nodes" not in today.stdout
    assert "6.0" in today.stdout


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(("name", "rules"), [("'wax'", []), ("1", ["value-shape"])])
def test_a_helpers_value_is_judged_against_the_socket_of_the_same_call(name, rules, step):
    code = """import bpy
nodes = bpy.data.node_groups.new("Wax", "GeometryNodeTree").nodes
def feed(socket, value):
    socket.default_value = value
"""
    calls = [
        f"feed(nodes.new('GeometryNodeStoreNamedAttribute').inputs['Name'], {name})\n",
        "feed(nodes.new('ShaderNodeVectorMath').inputs[0], (0, 0, 1))\n",
    ]
    assert [each.rule for each in lint(code + "".join(calls[::step])).findings] == rules


@pytest.mark.parametrize(("is_called", "expected"), [(False, []), (True, [f"5.0-{NEWEST_VERSION}"])])
def test_a_class_that_only_dead_code_chooses_by_version_is_as_dead_as_that_code(is_called, expected):
    code = f"""{START}
class Slots:
    def __len__(self):
        return len(action.slots) + len(action.fcurves)
def slots():
    return Slots() if {NEW} else ()
if {is_called}:
    slots()"""
    assert [spans(each.mask) for each in lint(code).findings] == expected
