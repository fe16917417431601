"""What breaks between any two versions. Every item is on the page, and the script shows those of the chosen two."""

import itertools
from collections.abc import Iterator, Sequence

from ...api_record.masks import EVERY, FORECAST, labels_of, spans
from ...core.versions import DEFAULT_RELEASE, LTS_RELEASES, RELEASES
from ...search import topics
from ...search.topics import Advice, Topic
from ..matrix import escape, prose
from ..matrix_rows import BREAKS, VersionDifference
from . import markup
from .entries import Entry
from .evidence import Evidence

_PITCH = "The names that went, with what to write, and the code that still runs but does something else."


def render(entries: Sequence[Entry], evidence: Evidence) -> str:
    pages = {entry.info.name: entry.page for entry in entries}
    chosen = (
        str(max(each for each in LTS_RELEASES if each < DEFAULT_RELEASE)),
        str(DEFAULT_RELEASE),
    )
    varying = [each for each in topics.curated() if each.breaks != EVERY]
    cards = "".join(_card(list(names), pages) for _, names in itertools.groupby(varying, lambda topic: topic.advice))
    rules = "".join(_rule(each, pages) for each in topics.rules() if each.breaks != EVERY)
    changes = "".join(item for entry in entries for item in _changes(entry))
    versions = markup.two_versions(labels_of(EVERY), chosen)
    body = (
        f'<article><div class="intro"><h1>What breaks</h1><p>{_PITCH}</p></div>{versions}'
        + _section("Removed names", f'<ul class="answers">{cards}</ul>')
        + _section("Other removed names", "".join(_by_kind(topics.recorded())))
        + _section("Changed behaviour", f'<ul class="answers">{changes}{rules}</ul>')
        + f'<h2 id="deprecated">To be removed in {spans(FORECAST)}</h2>{_deprecations()}</article>'
    )
    return markup.page("breaks.html", "What breaks · Witness", _PITCH, body)


def _section(title: str, html: str) -> str:
    return f'<section data-group><h2>{title} <small class="number"></small></h2>{html}</section>\n'


def _where(topic: Topic) -> str:
    """A member of a type that is itself missing is left to the type."""
    flags = (
        "1" if topic.breaks >> place & 1 else "0" if topic.within >> place & 1 else "-"
        for place in range(len(RELEASES))
    )
    return f' data-breaks="{"".join(flags)}"'


def _name(topic: Topic) -> str:
    return f"<li{_where(topic)}><code>{escape(topic.title)}</code> <small>{escape(topic.versions)}</small></li>"


def _advice(advice: Advice, pages: dict[str, str]) -> str:
    links = {
        f"Witness: {advice.witness}": pages.get(advice.witness),
        f"Snippet: {advice.snippet}": advice.snippet and f"snippets.html#{advice.snippet}",
        f"Guide: {advice.guide}": advice.guide and f"guides/{advice.guide}.html",
    }
    chips = "".join(f'<a class="chip" href="{escape(to)}">{escape(label)}</a>' for label, to in links.items() if to)
    code = f"<details><summary>What to write</summary>{markup.example(advice.example)}</details>"
    return f'<p>{prose(advice.write)}</p>{code}<div class="chips">{chips}</div>'


def _card(names: Sequence[Topic], pages: dict[str, str]) -> str:
    advice = _advice(names[0].advice or Advice(), pages)
    return (
        f'<li class="answer" data-group="optional"><ul class="names">{"".join(map(_name, names))}</ul>{advice}</li>\n'
    )


def _rule(topic: Topic, pages: dict[str, str]) -> str:
    heading = f"<h3>{escape(topic.title)} <small>{escape(topic.versions)}</small></h3>"
    return f'<li class="answer"{_where(topic)}>{heading}{_advice(topic.advice or Advice(), pages)}</li>\n'


def _by_kind(names: Sequence[Topic]) -> Iterator[str]:
    ordered = sorted(names, key=lambda topic: (topic.kind, topic.title))
    for kind, group in itertools.groupby(ordered, lambda topic: topic.kind):
        summary = f'<summary>{escape(kind[0].upper() + kind[1:])} <small class="number"></small></summary>'
        yield f'<details data-group="optional">{summary}<ul class="names">{"".join(map(_name, group))}</ul></details>\n'


def _changes(entry: Entry) -> Iterator[str]:
    link = f'<a class="chip" href="{escape(entry.page)}">Witness: {escape(entry.info.name)}</a>'
    for change in entry.row.changes():
        words = _by_release(entry, change)
        said = {word: spans(sum(1 << n for n, each in enumerate(words) if each == word)) for word in words if word}
        if change.is_mistake:
            flags = "".join("-" if word is None else str(int(word == BREAKS)) for word in words)
            where, told = f'data-breaks="{flags}"', f"Breaks on {said.get(BREAKS, 'none')}"
        else:
            where = f'data-eras="{"".join(str(list(said).index(word)) if word else "-" for word in words)}"'
            told = "; ".join(f"<code>{escape(word)}</code> on {versions}" for word, versions in said.items())
        yield f'<li class="answer" {where}><h3>{prose(change.text)}</h3><p>{told}</p>{link}</li>\n'


def _by_release(entry: Entry, change: VersionDifference) -> list[str | None]:
    """None where the witness measured nothing."""
    columns = zip(entry.row.columns, entry.row.cells, change.words, strict=True)
    words = {run.version.release: word for run, cell, word in columns if cell and cell.result.gates}
    return [words.get(release) for release in RELEASES]


def _deprecations() -> str:
    items = (
        f"<li><code>{escape(each.title)}</code> <small>{escape(each.advice.write if each.advice else '')}</small></li>"
        for each in topics.deprecations()
    )
    command = markup.command(f"witness lint . --target {RELEASES[-1]}-{spans(FORECAST)}")
    return (
        f'<p>Blender {RELEASES[-1]} marks these. {command} finds their uses.</p><ul class="names">{"".join(items)}</ul>'
    )
