"""The version matrix as Markdown, for a host that shows no HTML pages."""

import re
from collections.abc import Iterator, Sequence

from ...core.results import Status
from ...core.text import printable
from ..matrix_rows import BREAKS, Cell, VersionDifference
from .entries import Entry
from .evidence import Evidence
from .overview_pages import totals

_SIGNS = {Status.PASS: "✅", Status.SKIP: "skip"}
_OPENING = """# Version matrix

Every witness on Blender {blenders}. {totals}

`scripts/refresh_gallery.py` writes this page from the reports in [matrix/](matrix). In the [gallery](gallery.md)
each cell opens to its measured values.

## Spellings and habits that break

💥 marks a version where it was run, and failed. Elsewhere it works or cannot arise.
"""


def render(entries: Sequence[Entry], evidence: Evidence) -> str:
    """For a page in a folder at the repository's root."""
    columns = evidence.checked.runs
    entries = sorted(entries, key=lambda entry: entry.info.name)
    releases = [str(run.version.release) for run in columns]
    mistakes = [[*names, *_marks(change)] for names, change in _changes(entries, mistakes=True)]
    answers = [[*names, "<br>".join(_answers(change, releases))] for names, change in _changes(entries, mistakes=False)]
    checks = [[_link(entry), *map(_cell, entry.row.cells)] for entry in entries]
    lines = [
        _OPENING.format(blenders=_text(", ".join(run.title for run in columns)), totals=totals(evidence)),
        *_table(["Witness", "Mistake", *releases], mistakes),
        "\n## The same code, another answer\n",
        *_table(["Witness", "Gate", "Answer"], answers),
        "\n## Every witness\n\nBeside a pass stands the number of falsifiers that were caught there.\n",
        *_table(["Witness", *releases], checks),
    ]
    return "\n".join(lines) + "\n"


def _changes(entries: Sequence[Entry], mistakes: bool) -> Iterator[tuple[list[str], VersionDifference]]:
    """Each with the cells that name it. A witness is named on its first line only."""
    for entry in entries:
        for place, change in enumerate(each for each in entry.row.changes() if each.is_mistake == mistakes):
            yield ["" if place else _link(entry), _text(change.text)], change


def _marks(change: VersionDifference) -> list[str]:
    return ["💥" if word == BREAKS else word for word in change.words]


def _answers(change: VersionDifference, releases: Sequence[str]) -> Iterator[str]:
    start = 0
    for width, word in change.spans:
        versions = " to ".join(dict.fromkeys((releases[start], releases[start + width - 1])))
        start += width
        if word:
            yield f"**{versions}:** {_text(word)}"


def _cell(cell: Cell | None) -> str:
    if cell is None:
        return "not run"
    if cell.missed:
        return f"❌ {len(cell.missed)} not caught"
    caught = sum(result.caught for result in cell.falsified.values())
    return f"{_SIGNS.get(cell.outcome, f'❌ {cell.word}')} {caught or ''}".strip()


def _link(entry: Entry) -> str:
    return f"[{entry.info.name}](../{entry.source})"


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    return [f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows]]


def _text(text: str) -> str:
    """Escaped, but for what stands between backticks."""
    special = r"(`[^`|]+`)|[\\`*\[\]<>|&~$]|\b_|_\b"
    return re.sub(special, lambda found: found[1] or "\\" + found[0], " ".join(printable(text).split()))
