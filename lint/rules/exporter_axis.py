"""An exporter given another exporter's axis keyword, or axes that its format does not have."""

from collections.abc import Iterator

from ...analysis.trace import Trace
from ..rule import Rule, Violation

_KEYWORDS = {
    "export_scene.gltf": ("export_yup",),
    "export_scene.fbx": ("axis_forward", "axis_up"),
    **dict.fromkeys(("wm.obj_export", "wm.ply_export", "wm.stl_export"), ("forward_axis", "up_axis")),
    "wm.usd_export": ("convert_orientation", "export_global_forward_selection", "export_global_up_selection"),
}
_ANY_AXIS_KEYWORD = {keyword for keywords in _KEYWORDS.values() for keyword in keywords}


def check(trace: Trace) -> Iterator[Violation]:
    for path, site, call in trace.calls(*_KEYWORDS):
        own = _KEYWORDS.get(path, ())
        for keyword in call.keywords if own and not site.catches("TypeError") else ():
            if keyword.arg in _ANY_AXIS_KEYWORD and keyword.arg not in own:
                yield Violation(
                    site, f"{keyword.arg} belongs to another exporter", f"bpy.ops.{path} takes {', '.join(own)}."
                )
            elif keyword.arg == "export_yup" and getattr(keyword.value, "value", None) is False:
                yield Violation(site, "A glTF file that is not Y-up arrives lying down", "Leave export_yup at True.")


RULE = Rule(
    name="exporter-axis",
    severity="warning",
    summary="Set the axes with the exporter's own keywords.",
    reason="""
        Each exporter spells them differently: `export_yup` for glTF, `axis_forward` and `axis_up` for FBX,
        `forward_axis` and `up_axis` for OBJ, PLY and STL. A glTF file is Y-up by definition, so with
        `export_yup=False` a model arrives lying down.
    """,
    bad="""
        import bpy

        bpy.ops.export_scene.gltf(filepath=bpy.app.tempdir + "mast.glb", export_yup=False)
    """,
    good="""
        import bpy

        bpy.ops.export_scene.gltf(filepath=bpy.app.tempdir + "mast.glb", export_yup=True)
    """,
    witness="export-preset-axis",
    idiom="engine_export",
    check=check,
)
