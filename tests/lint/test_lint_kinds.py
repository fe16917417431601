"""What is, and what is not, a custom property, a node of Blender's, or a field of a known type."""

import pytest
from lint_support import found, lint, run_on
from support import MAIN_VERSIONS, NEWEST_VERSION

from witness.lint.rules.path_template import VARIABLES

START = "import bpy, json\nscene = bpy.context.scene\nbpy.types.Scene.grit = bpy.props.IntProperty()\n"
SILENT = {
    "a key that nothing registers": '"dust" in scene, scene.get("dust"), scene["dust"]',
    "a name among a collection's": '"grit" in scene.objects, scene.objects["grit"]',
    "a property group still takes a subscript": """
class Paper(bpy.types.PropertyGroup):
    size: bpy.props.IntProperty()
    def read(self):
        return "size" in self and self["size"]""",
    "a getter and a setter keep a custom property": """
def read(self): return self.get("size", 0)
def write(self, value): self["size"] = value
bpy.types.Scene.size = bpy.props.IntProperty(get=read, set=write)
"size" in scene and scene["size"]""",
    "preferences with their own get": """
class Options(bpy.types.AddonPreferences):
    def get(self, name): return getattr(self, name)
    def draw(self, context): self.get("size")""",
    "the list of add-ons is no preferences": '"a" in bpy.context.preferences.addons.keys()',
    "a saved dictionary with Rigify's key": """
def kind(text):
    for bone in json.loads(text):
        print(bone["rigify_type"], bone.get("rigify_parameters"))""",
    "curves that are added afterwards only where there are no slots": """
scene.animation_data_create().action = take = bpy.data.actions.new("Take")
if bpy.app.version < (4, 4):
    take.fcurves.new("gravity")""",
    "an exec at the top level, or of a name that the function has": """
exec("a = 1"); eval("a")
def f(b):
    exec("b = 1"); eval("b")""",
    "a channelbag that is tested": """
def curve(action, slot):
    from bpy_extras.anim_utils import action_get_channelbag_for_slot
    bag = action_get_channelbag_for_slot(action, slot)
    return bag and bag.fcurves.new("location")
if bpy.app.version >= (5, 0):
    curve(None, None)""",
    "a path's own variables": 'scene.render.filepath = "//{blend_name}/{{a}}{fps:##}" + "{}".format(f())',
    "an own node's socket": """
class Velvet(bpy.types.Node):
    def draw_label(self):
        return self.inputs["Clearcoat"].name""",
}


@pytest.mark.parametrize("code", SILENT.values(), ids=SILENT)
def test_no_finding(code):
    assert found(START + code) == []


@pytest.mark.parametrize("test", ['"grit" in scene', 'scene.get("grit")'])
def test_a_question_for_a_registered_key_is_flagged_and_not_the_line_that_it_spares(test):
    (finding,) = lint(f'{START}if {test}:\n    del scene["grit"]').findings
    assert (finding.line, finding.rule, finding.severity) == (4, "registered-subscript", "warning")


TYPES = """
import dataclasses, bpy
from dataclasses import dataclass, field
from typing import ClassVar, Mapping, TypedDict
from bpy.types import Action
from elsewhere import unknown
walk = bpy.data.actions[0]
"""
CLIP = "@dataclass\nclass Clip:\n    take: Action\n"
BOX = "class Box:\n    def __init__(self):\n        self.held = {}\n    def fill(self):\n        {}\n"
BOX += "box = Box()\nbox.fill()\n"
# Each ends by asking an action for what went in 5.0.
FOLLOWED = {
    "an annotation, where the argument is unknown": f"{CLIP}Clip(unknown()).take.groups",
    "an annotation of a base": f"{CLIP}@dataclass\nclass Loop(Clip):\n    times: int\nLoop(unknown(), 2).take.groups",
    "a later class": f"@dataclass\nclass Job:\n    clip: 'Clip'\n{CLIP}def f(job: Job): job.clip.take.groups",
    "a copy": f"{CLIP}def f(clip: Clip): dataclasses.replace(clip).take.groups",
    "a list that is added to": """
@dataclass
class Reel:
    takes: list[Action] = field(default_factory=list)
def f(reel: Reel):
    reel.takes.append(unknown())
    reel.takes[0].groups""",
    "__post_init__": """
@dataclass
class Clip:
    given: object
    def __post_init__(self):
        self.take = self.given
Clip(walk).take.groups""",
    "an annotation in a method": """
class Clip:
    def __init__(self):
        self.take: Action = unknown()
    def swap(self):
        self.take = unknown()
clip = Clip()
clip.swap()
clip.take.groups""",
    "a class variable": "class Clip:\n    take: ClassVar[Action]\nClip.take.groups",
    "a mapping": "def f(takes: Mapping[str, Action]): takes[unknown()].groups",
    "a typed dictionary": "class Clip(TypedDict):\n    take: Action\ndef f(clip: Clip): clip['take'].groups",
    "a list in a field": BOX.format("[]", "self.held.append(walk)") + "box.held[0].groups",
    "a set in a field": BOX.format("set()", "self.held.add(walk)") + "for each in box.held: each.groups",
    "a dictionary in a field": BOX.format("{}", "self.held[unknown()] = walk") + "box.held[unknown()].groups",
}


@pytest.mark.parametrize("code", FOLLOWED.values(), ids=FOLLOWED)
def test_a_type_is_followed_through(code):
    assert found(TYPES + code) == [f"attribute 5.0-{NEWEST_VERSION}"]


def test_a_list_that_also_holds_something_unknown_has_no_type():
    code = BOX.format("[]", "self.held.append(unknown()); self.held.append(walk)") + "box.held[0].groups"
    assert found(TYPES + code) == []


def test_a_fields_first_text_may_be_a_placeholder():
    code = BOX.format("'unset'", "self.held = 'Roughness'")
    code += "bpy.data.materials[0].node_tree.nodes.new('ShaderNodeBsdfDiffuse').inputs[Box().held]"
    assert found(TYPES + code) == []


def test_a_method_of_several_types_fails_only_if_it_does_for_all_even_beside_an_unknown_one():
    layer = "(unknown() if bpy.app.version >= (5, 0) else bpy.data.meshes[0].attributes[0])"
    code = f"layer = {layer} if unknown() else bpy.data.meshes[0].attributes[0]\nlayer.data.foreach_get('%s', [])"
    assert found(TYPES + code % "vector") == []
    assert found(TYPES + code % "vectors") == ["attribute 4.2-4.5"]


@pytest.mark.parametrize("version", MAIN_VERSIONS)
def test_a_render_refuses_just_the_paths_that_are_flagged(version):
    render = """import bpy, os
scene = bpy.context.scene
scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
scene.render.resolution_x = scene.render.resolution_y = 4
scene.camera = bpy.data.objects.new("Eye", bpy.data.cameras.new("Eye"))
scene.collection.objects.link(scene.camera)
scene.render.filepath = os.path.join(os.getcwd(), "a{%s}")
bpy.ops.render.render(write_still=True)"""
    scripts = {name: render % name for name in (*VARIABLES, "kettle", "{kettle}")}
    flagged = {name: any(version in each.versions for each in lint(code).findings) for name, code in scripts.items()}
    assert {name: bool(error) for name, error in run_on(version, scripts).items()} == flagged
