"""A submodule that is used, though nothing imports it."""

from collections.abc import Iterator

from ...analysis.trace import Trace
from ...analysis.values import Module
from ..rule import Rule, Violation

# Those that some release does not import as it starts.
LOADED_ON_REQUEST = {
    "bpy.utils": ("previews",),
    "bpy_extras": ("anim_utils", "image_utils", "mesh_utils", "node_shader_utils", "view3d_utils"),
    "gpu_extras": ("batch", "presets"),
}


def check(trace: Trace) -> Iterator[Violation]:
    for package, names in LOADED_ON_REQUEST.items():
        for name in names:
            for site, node in trace.uses(name):
                is_meant = any(isinstance(each, Module) and each.name == package for each in trace.atoms(node.value))
                if is_meant and not site.catches("AttributeError") and name not in trace.project.imported:
                    yield Violation(site, f"Nothing imports {package}.{name}", f"Add `import {package}.{name}`.")


RULE = Rule(
    name="submodule-import",
    severity="warning",
    summary="Import a submodule, such as `bpy.utils.previews`, before you use it.",
    reason="""
        Importing its package does not load it. The code works only while Blender or another add-on happens to have
        imported it, and which of them Blender does differs between versions.
    """,
    bad="""
        import bpy

        icons = bpy.utils.previews.new()
        bpy.utils.previews.remove(icons)
    """,
    good="""
        import bpy.utils.previews

        icons = bpy.utils.previews.new()
        bpy.utils.previews.remove(icons)
    """,
    check=check,
    raises=tuple(
        f"'{package}' has no attribute '{name}'" for package, names in LOADED_ON_REQUEST.items() for name in names
    ),
)
