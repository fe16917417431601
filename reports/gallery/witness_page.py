"""A witness's own page: its still, lesson, gates, falsifiers, commands and source."""

import importlib.util
import shlex
from pathlib import Path
from urllib.parse import urlencode

from ...core.bounds import show
from ...core.description import FalsifierInfo, GateInfo, dashed
from ...core.paths import PACKAGE_ROOT
from ...core.results import Run, Status
from ...core.versions import DEFAULT_RELEASE
from .. import matrix
from ..matrix import escape, prose
from ..matrix_rows import Cell
from ..wording import cause, verdict
from . import markup
from .entries import Entry
from .overview_pages import LEGEND
from .sources import imported_by

_ROOT = "../../"


def render(entry: Entry) -> str:
    info = entry.info
    run, cell = _shown_cell(entry)
    measured = f"Measured on {run.title}" if run else "Measured"
    gates = markup.table(["Exit", "Gate", "Expected", measured], (_gate(gate, cell) for gate in info.gates))
    falsifiers = markup.table(
        ["Mistake", "Trips", "Result"], (_falsifier(entry, each, cell) for each in info.falsifiers)
    )
    versions = matrix.table(entry.row.columns, [entry.row]) + (LEGEND if entry.row.changes() else "")
    sections = {
        "Versions": versions,
        "Gates": gates,
        "Falsifiers": falsifiers,
        "Run it": _commands(entry) + _parameters(entry),
        "Source": _source(entry),
    }
    body = _opening(entry) + "".join(f"<h2>{title}</h2>\n{html}\n" for title, html in sections.items() if html)
    return markup.page(entry.page, f"{info.name} · Witness", info.claim, f"<article>{body}</article>")


def _shown_cell(entry: Entry) -> tuple[Run | None, Cell | None]:
    """The Blender whose values the tables give: the default release, or else the newest that measured any."""
    row = entry.row
    pairs = [(run, cell) for run, cell in zip(row.columns, row.cells, strict=True) if cell and cell.result.gates]
    usual = [pair for pair in pairs if pair[0].version.release == DEFAULT_RELEASE]
    return (usual or pairs)[-1] if pairs else (None, None)


def _opening(entry: Entry) -> str:
    info = entry.info
    tags = "".join(f'<a class="chip" href="{_ROOT}index.html#{_tag_query(tag)}">{escape(tag)}</a>' for tag in info.tags)
    needs = f"Needs Blender {info.versions}: {info.versions_reason}."
    figure = (
        f'<figure><img src="{_ROOT}{escape(entry.still)}" alt="{escape(info.still)}" width="800" height="500">'
        f'<figcaption aria-hidden="true">{escape(info.still)}</figcaption></figure>'
    )
    return (
        f'<div class="opening"><div><h1>{escape(info.name)}</h1><p class="claim">{prose(info.claim)}</p>'
        + markup.paragraphs(info.lesson)
        + (f'<p class="note">{escape(needs)}</p>' if info.versions else "")
        + f'<div class="chips">{tags}</div></div>{figure if entry.still else ""}</div>\n'
    )


def _tag_query(tag: str) -> str:
    return urlencode({"tag": tag}, errors="replace")


def _remark(*texts: object) -> str:
    return f"<small>{escape(text)}</small>" if (text := ", ".join(filter(None, map(str, texts)))) else ""


def _gate(gate: GateInfo, cell: Cell | None) -> list[str]:
    sentinel = "sentinel: only a change in Blender trips it" if gate.sentinel else ""
    text = prose(gate.text) + _remark(gate.scope, sentinel)
    if (reading := cell.gate(gate.name) if cell else None) is None:
        bound = gate.bound.replace("...", "a computed value")
        return [str(gate.code), text, f"<code>{escape(bound)}</code>", _remark("not measured")]
    value = f'<code class="{"pass" if reading.ok else "fail"}">{escape(show(reading.value))}</code>'
    return [str(gate.code), text, f"<code>{escape(reading.expected)}</code>", value + _remark(reading.note)]


def _falsifier(entry: Entry, falsifier: FalsifierInfo, shown: Cell | None) -> list[str]:
    gate = next(gate for gate in entry.info.gates if gate.name == falsifier.trips)
    text = prose(falsifier.text) + _remark(f"--{falsifier.name}", falsifier.scope)
    tried = [
        (cell is shown, run, result)
        for run, cell in zip(entry.row.columns, entry.row.cells, strict=True)
        if cell and (result := cell.falsified.get(falsifier.name)) and result.status is not Status.SKIP
    ]
    outcome = _remark("not run")
    if tried:
        # A miss anywhere is the news; otherwise the Blender of the gates' table, or the newest.
        _, run, result = max(reversed(tried), key=lambda each: (not each[2].caught, each[0]))
        tripped = result.failed_gate if result.caught else None
        outcome = f'<span class="{"pass" if tripped else "fail"}">{verdict(result)} on {escape(run.title)}</span><br>'
        outcome += matrix.reading(tripped) if tripped else escape(cause(result))
    return [text, prose(gate.text) + _remark(f"exit {gate.code}"), outcome]


def _commands(entry: Entry) -> str:
    info = entry.info
    name = shlex.quote(info.name if entry.built_in else f"{entry.source}::{info.name}")
    commands = {"Check it": f"witness run {name} --verbose"}
    if releases := dict.fromkeys(str(run.version.release) for run in entry.row.columns):
        commands["On each Blender of the matrix"] = f"witness run {name} --blender {' --blender '.join(releases)}"
    if info.falsifiers:
        first = next((each for each in info.falsifiers if not str(each.scope)), info.falsifiers[0])
        commands["Make one mistake on purpose"] = f"witness run {name} --falsifier {first.name}"
        commands["Make each in turn"] = f"witness falsify {name}"
    if info.still:
        commands["Render the picture"] = f"witness run {name} --output {info.name}.png"
    commands["With the extension installed"] = f"blender --command witness run {name}"
    lines = "".join(
        f'<dt>{purpose}</dt><dd>{markup.command(command)}<button class="chip copy" hidden>Copy</button></dd>'
        for purpose, command in commands.items()
    )
    return f'<dl class="commands">{lines}</dl>'


def _parameters(entry: Entry) -> str:
    rows = (
        [f"<code>--{escape(dashed(each.name))}</code>", *map(escape, (each.help, each.allowed(), show(each.default)))]
        for each in entry.info.params
    )
    return markup.table(["Parameter", "Sets", "Takes", "Default"], rows)


def _source(entry: Entry) -> str:
    """The witness's file, then folded, the base that it derives from and the idioms that it calls."""
    path = Path(entry.info.path)
    folders = (PACKAGE_ROOT / "idioms", *([path.parent] if entry.built_in else []))
    folded = "".join(
        f"<details><summary><code>{escape(file.relative_to(PACKAGE_ROOT).as_posix())}</code></summary>"
        f"{_listing(file)}</details>"
        for file in imported_by(path)
        if file.parent in folders and file.stem != "__init__"
    )
    return f"<p><code>{escape(entry.source)}</code></p>{_listing(path)}{folded}"


def _listing(path: Path) -> str:
    return markup.python(importlib.util.decode_source(path.read_bytes()))
