"""The version matrix in HTML: checks against Blenders, where a cell opens to its values. It reads with no script."""

import html
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from ..core.bounds import show
from ..core.results import GateResult, Report, Result, Run, Status
from ..core.text import printable
from .matrix_rows import BREAKS, NOT_CAUGHT, Cell, Row, VersionDifference, rows_of
from .wording import cause, evidence, summary, verdict

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Witness report</title>
<link rel="icon" href="data:,">
<style>{style}</style>
<script type="module">{script}</script>
</head>
<body>
<main>
<h1>Witness report</h1>
<p>{summary}. Open a cell for its values.</p>
{notes}{table}
{failures}</main>
</body>
</html>
"""
_LOG_LINES = 25
_CHANGE_STYLES = {BREAKS: "breaks", NOT_CAUGHT: "missed"}


def render(report: Report) -> str:
    """A report as one file."""
    style, script = (Path(__file__).with_name(name).read_text("utf-8") for name in ("matrix.css", "matrix.js"))
    line = summary(report, report.results()) + (", then interrupted" if report.interrupted else "")
    rows = rows_of(report)
    warnings = dict.fromkeys(f"Warning: {warning}" for result in report.results() for warning in result.warnings)
    notes = "".join(f'<p class="note">{escape(note)}</p>\n' for note in [*report.remarks, *warnings])
    return _PAGE.format(
        style=style,
        script=script,
        summary=escape(line),
        notes=notes,
        table=table(report.runs, rows),
        failures=_failures(rows),
    )


def escape(text: object) -> str:
    return html.escape(printable(str(text)))


def prose(text: str) -> str:
    """What stands between backticks is code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def table(
    columns: Sequence[Run],
    rows: Sequence[Row],
    heading: Callable[[Row], str] = lambda row: escape(row.title),
    attributes: Callable[[Row], str] = lambda row: "",
) -> str:
    """`heading` gives the HTML that names a row, and `attributes` those of its group of lines."""
    head = "".join(f'<th scope="col">{escape(run.title)}</th>' for run in columns)
    groups = []
    for number, row in enumerate(rows):
        cells = "".join(_cell(row, column, f"cell-{number}-{column}") for column in range(len(columns)))
        lines = [f'<tr><th scope="row">{heading(row)}</th>{cells}</tr>']
        lines += [_change(row, change, f"bar-{number}-{place}") for place, change in enumerate(row.changes())]
        groups.append(f"<tbody{attributes(row)}>{''.join(lines)}</tbody>\n")
    return (
        '<div class="matrix" role="region" aria-label="Version matrix" tabindex="0">'
        f'<table style="--columns:{len(columns)}">'
        f'<thead><tr><th scope="col">Check</th>{head}</tr></thead>\n{"".join(groups)}</table></div>'
    )


def reading(gate: GateResult) -> str:
    note = f" <small>({escape(gate.note)})</small>" if gate.note else ""
    return f"<b>{escape(show(gate.value))}</b> against <code>{escape(gate.expected)}</code>{note}"


def _change(row: Row, change: VersionDifference, anchor: str) -> str:
    cells, era, start = [], 0, 0
    for width, word in change.spans:
        style = _CHANGE_STYLES.get(word, "absent") if change.is_mistake else f"era-{era % 2}"
        bar = f'<span class="span {style}">{escape(word)}</span>' if word else ""
        if change.is_mistake and word in _CHANGE_STYLES:
            errors = _errors(row, change.falsifier, range(start, start + width))
            title = f"{change.text.replace('`', '')}, from {row.columns[start].title}"
            bar = _opening(f"span {style}", word, title, f"{anchor}-{start}", errors)
        cells.append(f'<td colspan="{width}" style="--span:{width}" data-word="{escape(word)}">{bar}</td>')
        era, start = era + bool(word), start + width
    return f'<tr class="change"><th scope="row">{prose(change.text)}</th>{"".join(cells)}</tr>'


def _errors(row: Row, falsifier: str, columns: range) -> str:
    """What the mistake led to, once for all the Blenders on which that is the same."""
    blenders: dict[str, list[str]] = {}
    for column in columns:
        cell = row.cells[column]
        assert cell is not None
        result = cell.falsified[falsifier]
        gate = result.failed_gate
        what = f"{prose(row.gate_text(gate))}: {reading(gate)}" if gate and result.caught else escape(cause(result))
        blenders.setdefault(what, []).append(escape(row.columns[column].title))
    return "".join(f"<p><b>{', '.join(titles)}</b><br>{what}</p>" for what, titles in blenders.items())


def _opening(classes: str, word: str, title: str, anchor: str, body_html: str) -> str:
    """A button, and the dialog that it opens."""
    word, title = escape(word), escape(title)
    return (
        f'<button class="{classes}" commandfor="{anchor}" command="show-modal" aria-haspopup="dialog" '
        f'aria-label="{word}: {title}">{word}</button><dialog class="values" id="{anchor}" aria-label="{title}">'
        f'<header><b>{title}</b><button commandfor="{anchor}" command="close">Close</button></header>'
        f"{body_html}</dialog>"
    )


def _cell(row: Row, column: int, anchor: str) -> str:
    if (cell := row.cells[column]) is None:
        return '<td class="absent">not run</td>'
    where = f"{row.title} on {row.columns[column].title}"
    style, word = cell.outcome.value, cell.word
    if cell.sound and cell.missed:
        style, word = Status.FAIL.value, f"{len(cell.missed)} not caught"
    return f'<td data-word="{escape(word)}">{_opening(f"cell {style}", word, where, anchor, _values(row, cell))}</td>'


def _values(row: Row, cell: Cell) -> str:
    result = cell.result
    gates = "".join(
        f'<li class="{"held" if gate.ok else "tripped"}">{prose(row.gate_text(gate))}<br>{reading(gate)}</li>'
        for gate in result.gates
    )
    parts = [f"<ul>{gates}</ul>"] if gates else []
    if cell.outcome is Status.SKIP:
        parts.append(f"<p>Skipped: {escape(result.message)}</p>")
    elif not cell.sound or result.faults:
        parts.append(f"<pre>{escape(evidence(result, _LOG_LINES))}</pre>")
    parts += [f"<p>Warning: {escape(str(warning))}</p>" for warning in result.warnings]
    if mistakes := [_falsified(row, each) for each in cell.falsified.values() if each.status is not Status.SKIP]:
        parts.append(f"<p><b>Mistakes made on purpose</b></p><ul>{''.join(mistakes)}</ul>")
    return "".join(parts) + (f"<small>{result.seconds:.2f} s</small>" if result.seconds else "")


def _falsified(row: Row, result: Result) -> str:
    gate = result.failed_gate
    what = reading(gate) if gate and result.caught else escape(cause(result))
    text = prose(row.falsifier_text(result.falsifier or ""))
    return f'<li class="{"held" if result.caught else "tripped"}">{text}<br>{verdict(result)}: {what}</li>'


def _failures(rows: Sequence[Row]) -> str:
    """In plain sight, so that they can be searched for and printed."""
    parts = [
        f'<h3><span class="{cell.outcome.value}">{cell.word}</span> {escape(row.title)} on {escape(run.title)}</h3>'
        f"<pre>{escape(evidence(cell.result, _LOG_LINES))}</pre>\n"
        for row in rows
        for run, cell in zip(row.columns, row.cells, strict=True)
        if cell and not cell.sound
    ]
    return f'<div class="failures"><h2>What went wrong</h2>\n{"".join(parts)}</div>\n' if parts else ""
