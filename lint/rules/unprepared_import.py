"""An imported mesh that is exported or decimated as it came."""

import re
from collections.abc import Iterator

from ...analysis.trace import Trace
from ..rule import Rule, Violation

_IMPORTS = re.compile(r"import_scene\.|wm\.(obj|fbx|ply|stl|usd)_import")
_EXPORTS = re.compile(r"export_scene\.|wm\.(obj|usd)_export")
# The work may be done by a helper in another file, so any word for it counts.
_SCALE_APPLIED = re.compile(r"transform_apply|^transform$|(apply|freeze|bake)\w*(transform|scale)")
_CLEANED = re.compile(r"remove_doubles|merge_by_distance|weld|clean")


def check(trace: Trace) -> Iterator[Violation]:
    paths = list(trace.operators)  # In the order of their first calls.
    first = next((place for place, path in enumerate(paths) if _IMPORTS.match(path)), None)
    if first is None:
        return
    if not any(map(_SCALE_APPLIED.search, trace.index.called)):
        advice = "Call bpy.ops.object.transform_apply(scale=True), or mesh.transform(matrix), first."
        for path in filter(_EXPORTS.match, paths[first:]):
            for site in trace.operators[path]:
                yield Violation(site, "An imported mesh is exported with its scale unapplied", advice)
    if not (
        any(map(_CLEANED.search, trace.index.called)) or trace.index.has("WELD") or trace.index.has("merge_vertices")
    ):
        sites = [
            site
            for site, _ in trace.uses("new", "ObjectModifiers")
            if trace.is_a(trace.parent(site), "DecimateModifier")
        ]
        for path, site, call in trace.calls("mesh.decimate", "object.modifier_add"):
            if path == "mesh.decimate" or any(getattr(each.value, "value", "") == "DECIMATE" for each in call.keywords):
                sites.append(site)
        for site in sites:
            yield Violation(
                site, "An imported mesh is decimated uncleaned", "Weld it first, with bmesh.ops.remove_doubles."
            )


RULE = Rule(
    name="unprepared-import",
    severity="warning",
    summary="Apply an imported mesh's scale before you export it, and weld it before you decimate it.",
    reason="""
        Importers leave unit conversion in the object's scale, which then reaches the engine as a scaled node. They
        also split vertices along seams, and Decimate tears a mesh open there.
    """,
    bad="""
        import bpy


        def convert(source, target):
            bpy.ops.import_scene.fbx(filepath=source)
            bpy.ops.export_scene.gltf(filepath=target)
    """,
    good="""
        import bpy


        def convert(source, target):
            bpy.ops.import_scene.fbx(filepath=source)
            bpy.ops.object.transform_apply(location=False, rotation=True, scale=True)
            bpy.ops.export_scene.gltf(filepath=target)
    """,
    witness="unapplied-scale-gltf",
    idiom="apply_transform",
    check=check,
)
