"""Wrapped text. A Blender label is one line, and loses its middle when it is too long."""

import functools
from typing import Any

import blf

# At an interface scale of 1: the tabs with the panel's margins, and an icon.
_MARGINS = 58
_ICON = 22


def room(context: Any) -> float:
    """The width that a sidebar has for text, at an interface scale of 1."""
    return context.region.width / (context.preferences.system.ui_scale or 1.0) - _MARGINS


def paragraph(
    layout: Any, context: Any, text: str, icon: int = 0, inset: int = 0, quiet: bool = False, width: float = 0
) -> None:
    """`icon` goes before the first line, and the rest are indented to match. `inset` is room taken by boxes.

    `width` is for a pop-up, whose room is not its region's.
    """
    preferences = context.preferences
    scale = preferences.system.ui_scale or 1.0
    width = ((width or room(context)) - inset - (_ICON if icon else 0)) * scale
    column = layout.column(align=True)
    column.scale_y = 0.8
    column.active = not quiet
    for index, line in enumerate(_lines(text, width, preferences.ui_styles[0].widget.points * scale)):
        if not icon:
            column.label(text=line, translate=False)
        elif index or icon < 0:
            column.label(text=line, icon="BLANK1", translate=False)
        else:
            column.label(text=line, icon_value=icon, translate=False)


# As `icon`, indents every line and shows none.
INDENT = -1


@functools.lru_cache(maxsize=512)
def _lines(text: str, width: float, points: float) -> list[str]:
    def fits(line: str) -> bool:
        return len(line) < 2 or blf.dimensions(0, line)[0] <= width

    blf.size(0, points)
    lines: list[str] = []
    for word in text.replace("`", "").split():
        if lines and fits(f"{lines[-1]} {word}"):
            lines[-1] += f" {word}"
            continue
        while not fits(word):
            cut = next(length for length in range(2, len(word) + 1) if not fits(word[:length])) - 1
            # Between the names of a dotted path where it can be, and only else inside a name.
            ends = (max(word.rfind(mark, 1, cut) for mark in marks) + 1 for marks in ("./\\([", "_-"))
            cut = next(filter(None, ends), cut)
            lines.append(word[:cut])
            word = word[cut:]
        lines.append(word)
    return lines
