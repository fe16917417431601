"""What to write, and where to read more: for an answer and for a witness alike."""

import re
from typing import Any

from ..props.board import board

_MOST_LINES = 10


def draw_code(layout: Any, code: str) -> None:
    """A line is never wrapped, since that would change it. The tooltip of Copy has them whole."""
    column = layout.column(align=True)
    lines = [line for line in re.sub(r'(?s)""".*?"""', "", code).splitlines() if line.strip()]
    box = column.box().column(align=True)
    box.scale_y = 0.8
    for line in [*lines[:_MOST_LINES], "..."] if len(lines) > _MOST_LINES else lines:
        box.label(text=line, translate=False)
    column.operator("witness_ui.copy_text", icon="COPYDOWN").content = code


def draw_links(layout: Any, witness: str = "", snippets: tuple[str, ...] = (), guide: str = "") -> None:
    column = layout.column(align=True)
    links = [("show_witness", witness if witness in board.witnesses else "", "CHECKMARK")]
    links += [*(("open_snippet", name, "TEXT") for name in snippets), ("open_guide", guide, "HELP")]
    for operator, name, icon in links:
        if name:
            kind = operator.partition("_")[2].title()
            column.operator(f"witness_ui.{operator}", text=f"{kind}: {name}", icon=icon, translate=False).name = name
