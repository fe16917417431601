"""Pictures with captions, two to a row."""

from collections.abc import Sequence
from typing import Any

from ..core.results import Picture
from . import icons


def draw_pictures(box: Any, context: Any, place: str, pictures: Sequence[Picture]) -> None:
    """`place` names where in the interface they are."""
    if not pictures:
        return
    grid = box.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    across = context.region.width / (context.preferences.system.ui_scale or 1.0) - 60
    for index, picture in enumerate(pictures):
        cell = grid.column(align=True)
        size = across / min(len(pictures), 2) / 20
        cell.template_icon(icons.picture(f"{place} {index}", picture), scale=min(size, 10))
        caption = cell.row()
        caption.alignment = "CENTER"
        caption.label(text=picture.label, translate=False)
