"""Small extensions for the tests of `check-addon` and `test`."""

import textwrap

from support import results_by_name, witness_json, write_files

MANIFEST = """
schema_version = "1.0.0"
id = "sample"
version = "1.0.0"
name = "Sample"
tagline = "A sample"
maintainer = "Tests"
type = "add-on"
blender_version_min = "4.2.0"
license = ["SPDX:GPL-3.0-or-later"]
"""
EMPTY = "def register(): ...\ndef unregister(): ...\n"


def addon(folder, code, manifest=MANIFEST):
    return write_files(folder / "sample", {"blender_manifest.toml": manifest, "__init__.py": code})


def check(folder, *options):
    code, report = witness_json("check-addon", folder, *options)
    return code, results_by_name(report)


def failed(results):
    return [name for name, result in results.items() if result["status"] not in ("pass", "skip")]


REGISTER = """
classes = [each for each in list(globals().values()) if isinstance(each, type) and each.__module__ == __name__]
register, unregister = bpy.utils.register_classes_factory(classes)
"""


def panel(name, body, space="VIEW_3D", more=""):
    return f"""
class SAMPLE_PT_{name}(bpy.types.Panel):
    bl_label, bl_space_type, bl_region_type = "Sample", "{space}", "UI"
    {more}
    def draw(self, context):
        {body}
"""


def operator(name, body, more=""):
    return f"""
class SAMPLE_OT_{name}(bpy.types.Operator):
    bl_idname, bl_label = "sample.{name}", "Sample"
{textwrap.indent(textwrap.dedent(more), "    ")}
    def execute(self, context):
        {body}
        return {{"FINISHED"}}
"""


def sample(tmp_path, *parts, end=REGISTER):
    """Lint is kept out of it, so that only running finds the faults."""
    source = "import bpy, os  # witness: ignore-file\n" + "".join(parts) + end
    return addon(tmp_path, source), source


def place_of(source, text):
    return f"__init__.py:{next(n for n, line in enumerate(source.splitlines(), 1) if text in line)}:"


def lines_of(result, kind="faults"):
    return [each.partition(" ")[0] for each in result[kind]]
