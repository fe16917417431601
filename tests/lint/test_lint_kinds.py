"""What is, and what is not, a custom property, a node of Blender's, or a field of a known type."""

import pytest
from lint_support import found, lint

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
