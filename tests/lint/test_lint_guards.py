"""What the linter must understand, and where it must stay quiet."""

import pytest
from lint_support import found, lint
from support import NEWEST_VERSION, write_files

from witness.api_record.masks import spans
from witness.lint.paths import lint_paths

START = "import bpy, sys\naction = bpy.data.actions.new('Walk')\n"
# Code around `action.fcurves`, which went in 5.0, and the versions that still break.
GUARDS = {
    "action.fcurves": f"5.0-{NEWEST_VERSION}",
    "if bpy.app.version < (5, 0): action.fcurves": "",
    "if bpy.app.version < (5, 2, 0): action.fcurves": "5.0-5.1",
    "if bpy.app.version >= (4, 5): action.fcurves": f"5.0-{NEWEST_VERSION}",
    "if bpy.app.version <= (5, 0, 1): action.fcurves": "5.0",
    "if (4, 2) <= bpy.app.version[:2] < (5, 1): action.fcurves": "5.0",
    "old = bpy.app.version[0] == 4\nif old: action.fcurves": "",
    "old = bpy.app.version[0] == 4\nif not old: action.fcurves": f"5.0-{NEWEST_VERSION}",
    "from bpy.app import version as v\nv < (5,) and action.fcurves": "",
    "def f():\n if bpy.app.version >= (5, 1): return\n action.fcurves": "5.0",
    "for a in bpy.data.actions:\n if bpy.app.version >= (5, 0): continue\n a.fcurves": "",
    "assert bpy.app.version < (5, 0)\naction.fcurves": "",
    "if bpy.app.version >= (5, 0): sys.exit()\naction.fcurves": "",
    "def f(): action.fcurves\nif bpy.app.version < (5, 0): f()": "",
    "def f(): action.fcurves\ndef g(): pass\nrun = f if bpy.app.version < (5, 0) else g": "",
    "def before(*v): return bpy.app.version < v\nif before(5, 1): action.fcurves": "5.0",
    "before = lambda v: bpy.app.version < v\nif before((5, 1)): action.fcurves": "5.0",
    "{True: lambda: 0, False: lambda: action.fcurves}[bpy.app.version >= (5, 0)]()": "",
    "def quietly(f):\n try: f()\n except Exception: pass\nquietly(lambda: action.fcurves)": "",
    "if hasattr(action, 'fcurves'): action.fcurves\nelse: print(action.name)": "",
    "if hasattr(action, 'name'): action.fcurves": f"5.0-{NEWEST_VERSION}",
    "if not hasattr(action, 'slots'): action.fcurves": "",
    "if hasattr(action, 'slots'): action.fcurves": f"5.0-{NEWEST_VERSION}",
    "if not hasattr(bpy.types, 'ActionSlot'): action.fcurves": "",
    "getattr(action, 'fcurves', ())": "",
    "getattr(action, 'fcurves')": f"5.0-{NEWEST_VERSION}",
    "try: action.fcurves\nexcept AttributeError: pass": "",
    "try: action.fcurves\nexcept KeyError: pass": f"5.0-{NEWEST_VERSION}",
    "try: action.fcurves\nexcept Exception: raise": f"5.0-{NEWEST_VERSION}",
    "try: action.slots\nexcept AttributeError: action.fcurves": "",
    "def f():\n if hasattr(action, 'layers') and action.layers: return action.layers\n return action.fcurves": "",
    "def f():\n if bpy.app.version >= (5, 0) and not action.users: return\n action.fcurves": f"5.0-{NEWEST_VERSION}",
    "if bpy.app.version >= (5, 0) and action.users: print(action.name)\naction.fcurves": f"5.0-{NEWEST_VERSION}",
    "from helpers import has\nif has(action, 'fcurves'): action.fcurves": "",
    "if float(bpy.app.version_string[:3]) < 5: action.fcurves": "",
}
QUIET = [
    "def area(mesh): return len(mesh.faces) + mesh.volume",
    "class Clip:\n fcurves = ()\ndef count(action): return action.fcurves",
    "import argparse\np = argparse.ArgumentParser()\np.add_argument('--use-bloom')\nprint(p.parse_args().use_bloom)",
    "def size(it, is_mesh): return it.vertices if is_mesh else it.splines\nsize(bpy.data.meshes[0], True)",
    "bpy.ops.another_addon.run(speed=2)",
    "bpy.context.scene.render.engine = 'LUXCORE'",
    "bpy.context.scene.render.engine = 'BLENDER_EEVEE' if sys.argv else 'BLENDER_EEVEE_NEXT'",
    "bpy.data.curves.new('C', 'CURVE').fill_mode = 'BOTH'",
    "bpy.context.button_operator",
    "@lambda f: f\ndef decorated(): ...",
    "class Prop:\n def set_scale(self): ...\ndef grow(prop: bpy.types.Object): prop.set_scale()",
    "bpy.types.Object.mood = bpy.props.IntProperty()\nbpy.context.object.mood = 1",
    "readers = {'a': bpy.ops.wm.obj_import, 'b': bpy.ops.import_scene.fbx}\nreaders[sys.argv[1]](axis_up='Y')",
    "for key in ('name', 'fcurves'):\n if key == 'fcurves': continue\n getattr(action, key)",
    "any(mesh.uv_layers or mesh.color_attributes for mesh in bpy.data.meshes)",
]
WRONG = {
    "bpy.context.active_objects": "Did you mean active_object?",
    "bpy.data.meshes[0].vertexes": "Did you mean vertices?",
    "bpy.ops.mesh.primitive_cube_add(radius=1)": "The argument radius",
    "bpy.ops.mesh.primitive_box_add()": "Did you mean primitive_",
    "bpy.context.object.modifiers.new('S', 'SUBDIVISION')": '"SUBDIVISION"',
    "bpy.context.object.modifiers.new('S', 'SUBSURF').level = 2": "Did you mean levels?",
    "def f(settings): settings.use_gtao = True": "use_raytracing",
    "def f(t): t.new('ShaderNodeTexMusgrave')": "ShaderNodeTexNoise",
    "def f(bsdf): bsdf.inputs['Clearcoat']": "Coat Weight",
    "def f(m): m['Socket_2'] = 1": "modifier.properties.inputs",
    "def f(action):\n fcurves = action.fcurves": "channelbag",
    "def f(p):\n p.add_argument('-e', '--engine', default='BLENDER_EEVEE')\n"
    " bpy.context.scene.render.engine = p.parse_args().engine": "BLENDER_EEVEE_NEXT",
    "from bpy_extras import nothing_here": "bpy_extras.nothing_here",
}


@pytest.mark.parametrize("code", GUARDS)
def test_a_guard_leaves_exactly_the_versions_that_it_lets_through(code):
    assert found(START + code) == [f"attribute {GUARDS[code]}"] * bool(GUARDS[code])


@pytest.mark.parametrize("code", QUIET)
def test_no_error_where_it_cannot_tell(code):
    assert [each.message for each in lint(START + code).findings if each.severity == "error"] == []


@pytest.mark.parametrize("code", WRONG)
def test_an_error_says_what_to_write(code):
    (finding,) = lint(START + code).findings
    assert finding.severity == "error"
    assert WRONG[code] in f"{finding.message} {finding.replacement}"


def test_uses_that_cannot_be_followed_are_counted():
    report = lint("import bpy\nbpy.data.objects\ndef f(thing): thing.wobble.twice")
    assert (report.resolved, report.unresolved, report.findings) == (3, 2, [])


def test_newer_syntax_breaks_only_the_older_python_and_the_rest_is_still_checked():
    code = "type Name = str\ndef first[T](items: list[T]): ...\nimport bgl\n"
    assert found(code) == ["syntax 4.2-5.0", f"import 5.0-{NEWEST_VERSION}"]
    assert found(code, "5.2") == ["import 5.2"]


def test_other_files_of_the_project_register_properties_and_hold_guards(tmp_path):
    files = {
        "__init__.py": "bl_info = {}  # witness: ignore\n",
        "setup.py": "import bpy\nbpy.types.Scene.mood = bpy.props.IntProperty()\nNEW = bpy.app.version >= (5, 1)\n",
        "deep/er/use.py": """\
            import bpy
            from ...setup import NEW
            bpy.context.scene.mood
            bpy.context.scene.moon
            if not NEW: bpy.data.actions[0].fcurves
        """,
    }
    report = lint_paths([write_files(tmp_path, files) / "deep" / "er" / "use.py"])
    assert [(each.line, spans(each.mask)) for each in report.findings] == [(4, f"4.2-{NEWEST_VERSION}"), (5, "5.0")]
