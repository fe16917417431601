"""Prepared assets as one HTML file: for each its gates, and its pictures before and after."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..pipeline.prepare.report import PrepareGate
from .audit_html import page
from .matrix import escape
from .prepare_console import summary

_CAPTIONS = {
    "before": "What went in",
    "after": "What the engine gets",
    "difference": "Where they differ, in red",
}


def render(assets: Sequence[Mapping[str, Any]], pictures: Mapping[str, Mapping[str, str]]) -> str:
    """`assets` are as in `--json`, and `pictures` go by their paths."""
    sections = [_section(index, asset, pictures.get(asset["path"], {})) for index, asset in enumerate(assets)]
    links = [_title(asset, f"#asset-{index}") for index, asset in enumerate(assets)]
    return page("Witness prepare", summary([asset["status"] for asset in assets]), links, sections)


def _title(asset: Mapping[str, Any], link: str = "") -> str:
    name = f'<a href="{link}">{escape(asset["path"])}</a>' if link else escape(asset["path"])
    return f'<b class="{asset["status"]}">{asset["status"]}</b> {name}'


def _section(index: int, asset: Mapping[str, Any], pictures: Mapping[str, str]) -> str:
    heading = f'<section id="asset-{index}"><h2>{_title(asset)}</h2>'
    if asset["status"] == "error":
        return f"{heading}<p>{escape(asset['message'])}</p></section>"
    gates = [PrepareGate(**each) for each in asset["gates"]]
    figures = "".join(
        f'<figure><img src="data:image/png;base64,{escape(pictures[name])}" alt="{caption}, from six sides">'
        f"<figcaption><small>{caption}</small></figcaption></figure>"
        for name, caption in _CAPTIONS.items()
    )
    lines = [f'<li><b class="fail">fail</b> {escape(gate)}</li>' for gate in gates if not gate.ok]
    lines += [f"<li>{escape(note)}</li>" for note in asset["notes"]]
    passed = [f"<div>{escape(gate)}</div>" for gate in gates if gate.ok]
    worst = f" The picture differs most at {escape(asset['worst_part'])}." if asset["worst_part"] else ""
    return (
        f"{heading}<p>{asset['source_triangles']:,} triangles became {asset['lods'][0]['triangles']:,}, in "
        f'{escape(asset["folder"])}.{worst}</p><div class="sides">{figures}</div><ul>{"".join(lines)}</ul>'
        f"<details><summary>{len(passed)} gates passed</summary>{''.join(passed)}</details></section>"
    )
