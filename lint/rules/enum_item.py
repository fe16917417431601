"""An enum item that a target version lacks."""

from ...api_record.masks import EVERY
from ...port.names import respell_text
from ...port.recipes import by_entry
from ...port.spot import Spot, need
from ..explain import neighbours
from ..rule import Rule

_ICONS = {"SEQUENCE_COLOR_": "STRIP_COLOR_", "STRIP_COLOR_": "SEQUENCE_COLOR_", "ZOOMIN": "ADD", "ZOOMOUT": "REMOVE"}


def rewrite(spot: Spot) -> None:
    failure = spot.missed
    if not failure.slot.endswith("(icon)"):
        return by_entry(spot)
    icons = neighbours(failure)
    others = [failure.name.replace(old, new) for old, new in _ICONS.items() if failure.name.startswith(old)]
    if others and not spot.fails & ~icons.get(others[0], 0):
        return respell_text(spot, failure.written, failure.name, others[0], icons[others[0]])
    need(failure.known)  # An icon that no version has is a mistake, and one that some have is only an ornament.
    return respell_text(spot, failure.written, failure.name, "NONE", EVERY & ~failure.known)


RULE = Rule(
    name="enum-item",
    severity="error",
    summary="Use only the enum items that every target version has.",
    reason="""
        An item that a version does not list raises TypeError, whether it is assigned or passed as an argument.
    """,
    bad="""
        import bpy

        bpy.context.scene.render.engine = "BLENDER_EEVEE_NEXT"
    """,
    good="""
        import bpy

        bpy.context.scene.render.engine = "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT"
    """,
    witness="swatch-grid",
    idiom="eevee_id",
    rewrite=rewrite,
)
