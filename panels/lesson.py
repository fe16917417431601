"""What the selected witness teaches, without a run."""

import re
from functools import lru_cache
from typing import Any

import bpy

from ..api_record.masks import mask_of, spans
from ..core.description import WitnessInfo
from . import icons
from .advice import draw_code, draw_links
from .selected import OfSelected
from .text import INDENT, paragraph


class WITNESS_PT_lesson(OfSelected, bpy.types.Panel):
    bl_label = "Lesson"
    bl_order = 3

    @classmethod
    def has_content(cls, info: WitnessInfo) -> bool:
        return not info.problem

    def draw(self, context: Any) -> None:
        layout, info = self.layout, context.window_manager.witness.selected()
        for block in filter(str.strip, re.split(r"\n\s*\n", info.lesson)):
            if block.startswith("  "):
                draw_code(layout, re.sub(r"(?m)^ {4}", "", block))
            else:
                paragraph(layout, context, block)
        examples, snippets, guide = _ways_to_write(info.name)
        for example in examples:
            draw_code(layout, example)
        draw_links(layout, "", snippets, guide)
        differences = _differences(info)
        for versions, text in differences:
            paragraph(layout, context, f"{versions}: {text}", icons.badge("warning"))
        if not differences:
            paragraph(layout, context, "The same on every version.", INDENT, quiet=True)


def _differences(info: WitnessInfo) -> list[tuple[str, str]]:
    found = [(f"Needs {info.versions}", info.versions_reason)] if info.versions else []
    for falsifier in info.falsifiers:
        found += [(f"Breaks on {spans(mask_of(versions))}", text) for versions, text in falsifier.by_version()]
    for gate in info.gates:
        if len(cases := re.findall(r"(?:^|; )(?:== )?(.+?) on ([<>=\d][<>=\d. or-]*)(?=;|$)", gate.bound)) > 1:
            found.append((gate.text, "; ".join(f"{value} on {spans(mask_of(where))}" for value, where in cases)))
    return found


@lru_cache(maxsize=128)
def _ways_to_write(name: str) -> tuple[list[str], tuple[str, ...], str]:
    from ..guides.lessons import ways_to_write

    return ways_to_write(name)
