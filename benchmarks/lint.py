"""The linter's errors on the Python that ships with each Blender: lint.py [VERSION ...]. For add-ons, lint_addons.py.

An error counts as true only if it is in REAL, and the script there raises on that very Blender. It fails if more
than one line in 20,000 has a false error.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from witness.api_record.masks import EVERY, labels_of
from witness.runner import blenders

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ("addons_core", "startup/bl_ui", "startup/bl_operators")
REPORT = """
class Probe(bpy.types.Operator):
    bl_idname, bl_label = "wm.probe", "Probe"
    def execute(self, context):
        self.report({})
        return {{"FINISHED"}}
bpy.utils.register_class(Probe)
bpy.ops.wm.probe()
"""
OBJECT = 'bpy.data.objects.new("Probe", bpy.data.meshes.new("Probe"))'
CONTEXT = '[name for names in __import__("_bpy").context_members().values() for name in names].index("{}")'
# By the subject of a finding: the same mistake, on its own.
REAL = {
    'The item "Directory not set" of Operator.report(type)': REPORT.format('{"ERROR", "Directory not set"}, ""'),
    "The argument message of Operator.report": REPORT.format('{"ERROR"}'),
    'The item "WARN" of Operator.report(type)': REPORT.format('{"WARN"}, ""'),
    "Object.edit_bones": f"{OBJECT}.edit_bones",
    "Object.pose_library": f"{OBJECT}.pose_library",
    "NodesModifier": f'{OBJECT}.modifiers.new("Probe", "NODES").get("Socket_0")',
    "Material.shadow_method": 'bpy.data.materials.new("Probe").shadow_method',
    "UILayout.template_grease_pencil_modifiers": (
        'bpy.types.UILayout.bl_rna.functions["template_grease_pencil_modifiers"]'
    ),
    "UvSculpt.brush": 'bpy.types.UvSculpt.bl_rna.properties["brush"]',
    "PointCloud.gltf2_variant_default_materials": "bpy.data.pointclouds.new('Probe').gltf2_variant_default_materials",
    "PointCloud.gltf2_variant_mesh_data": "bpy.data.pointclouds.new('Probe').gltf2_variant_mesh_data",
    "The node CompositorNodeStabilize2D of a CompositorNodeTree": (
        'bpy.data.node_groups.new("Probe", "CompositorNodeTree").nodes.new("CompositorNodeStabilize2D")'
    ),
    "GPencilLayer.name": 'bpy.data.grease_pencils.new("Probe").layers.new("Probe").name',
    "GPencilLayer.use_onion_skinning": 'bpy.data.grease_pencils.new("Probe").layers.new("Probe").use_onion_skinning',
    "GreasePencilLayer.parent_type": 'bpy.types.GreasePencilLayer.bl_rna.properties["parent_type"]',
    # The interface of experimental features that a release is built without.
    "GreasePencilLayers.active_layer": 'bpy.data.grease_pencils.new("Probe").layers.active_layer',
    "Context.grease_pencil": CONTEXT.format("grease_pencil"),
    "Context.pointcloud": CONTEXT.format("pointcloud"),
    "UILayout.template_grease_pencil_layer_tree": (
        'bpy.types.UILayout.bl_rna.functions["template_grease_pencil_layer_tree"]'
    ),
    "ToolSettings.use_grease_pencil_multi_frame_editing": (
        "bpy.context.scene.tool_settings.use_grease_pencil_multi_frame_editing"
    ),
    "Action.is_action_layered": 'bpy.data.actions.new("Probe").is_action_layered',
    "Action.layers": 'bpy.data.actions.new("Probe").layers',
    "AnimData.action_binding": f"{OBJECT}.animation_data_create().action_binding",
    "Action.slots": 'bpy.data.actions.new("Probe").slots',
    "AnimData.action_slot": f"{OBJECT}.animation_data_create().action_slot",
    "AnimData.bindings": f"{OBJECT}.animation_data_create().bindings",
}


class Run(NamedTuple):
    """`seconds` is the CPU time of the whole command, and `memory` its peak, in the unit of `getrusage`."""

    report: dict[str, Any]
    seconds: float
    memory: int


def lint(*arguments: str | Path, folder: Path | None = None, checkout: Path = ROOT) -> Run:
    command = [sys.executable, str(checkout / "__main__.py"), "lint", *map(str, arguments), "--json", "-"]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if not (written := output.read()):
            sys.exit(f"{' '.join(command)} wrote no report:\n{errors.read().decode(errors='replace')}")
    return Run(json.loads(written), usage.ru_utime + usage.ru_stime, usage.ru_maxrss)


def raising(python: Path, subjects: set[str], folder: Path) -> set[str]:
    """Those of the subjects whose script in REAL raises."""
    scripts = {subject: f"import bpy\n{REAL[subject]}" for subject in subjects & REAL.keys()}
    (folder / "scripts.json").write_text(json.dumps(scripts), "utf-8")
    outcomes = folder / "outcomes.jsonl"
    outcomes.write_text("")
    runner = ROOT / "tests" / "fixtures" / "lint" / "run_scripts.py"
    command = [python, runner, folder / "scripts.json", outcomes]
    subprocess.run(command, capture_output=True, check=True, timeout=600)
    return {name for name, error in map(json.loads, outcomes.read_text("utf-8").splitlines()) if error}


def measure(version: str, folder: Path) -> bool:
    python = Path(blenders.resolve([version])[0].program)
    scripts = next(python.parent.parent.glob("[Ll]ib/**/site-packages/bpy/*/scripts"))
    report = lint(*(scripts / each for each in FOLDERS), "--target", version).report
    errors = [each for each in report["findings"] if each["severity"] == "error"]
    real = raising(python, {each["subject"] for each in errors}, folder)
    false = [each for each in errors if each["subject"] not in real]
    summary = report["summary"]
    lines, resolved = summary["lines"], summary["resolved"] / (summary["resolved"] + summary["unresolved"])
    print(
        f"{version}: {lines:,} lines, {resolved:.0%} of uses resolved; "
        f"{len(errors) - len(false)} true errors, {len(false)} false",
        flush=True,
    )
    for each in false:
        print(f"    {Path(each['path']).relative_to(scripts)}:{each['line']}: {each['message']}")
    return len(false) * 20_000 <= lines


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        met = [measure(version, Path(name)) for version in sys.argv[1:] or labels_of(EVERY)]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
