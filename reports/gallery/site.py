"""The files of a site, but for its stills."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from ...guides.guide import all_guides
from ...search.index import the_index
from . import breaks_page, guide_pages, overview_pages, witness_page
from .entries import Entry, gallery_json, page_name
from .evidence import Evidence

_HERE = Path(__file__).parent
_ASSETS = {
    "site.css": [_HERE.parent / "matrix.css", _HERE / "site.css"],
    "site.js": [_HERE / "site.js", _HERE / "search.js", _HERE.parent / "matrix.js"],
    "icon.svg": [_HERE / "icon.svg"],
}


def _index(entries: Sequence[Entry], evidence: Evidence) -> str:
    index = the_index().to_json() | {"witnesses": [entry.info.name for entry in entries if entry.built_in]}
    return f"window.witnessIndex = {json.dumps(index, separators=(',', ':'))};\n"


_OVERVIEWS = {
    "index.html": overview_pages.grid,
    "matrix.html": overview_pages.version_matrix,
    "breaks.html": breaks_page.render,
    "guides.html": guide_pages.listing,
    "snippets.html": guide_pages.snippets,
    "index.js": _index,
    "gallery.json": gallery_json,
}


def file_names(witnesses: Iterable[str]) -> list[str]:
    """What `files` will give, so that a folder can be refused before any work."""
    return [*_ASSETS, *_OVERVIEWS, *map(guide_pages.page_of, all_guides()), *map(page_name, witnesses)]


def files(entries: Sequence[Entry], evidence: Evidence) -> dict[str, str]:
    names = {entry.info.name for entry in entries}
    return (
        {name: "".join(part.read_text("utf-8") for part in parts) for name, parts in _ASSETS.items()}
        | {name: render(entries, evidence) for name, render in _OVERVIEWS.items()}
        | {guide_pages.page_of(name): guide_pages.render(guide, names) for name, guide in all_guides().items()}
        | {entry.page: witness_page.render(entry) for entry in entries}
    )
