"""What a search can answer with, gathered from the replacements, the API record, the rules, witnesses and guides."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from ..api_record import changes, record, replacements
from ..api_record.masks import EVERY, NEXT_MAJOR, labels_of, spans, union
from ..api_record.replacements import Entry, Key
from ..core.description import dashed
from ..core.paths import CATALOGUE_FOLDER
from ..core.versions import PYTHON_OF, RELEASES
from ..guides.guide import all_guides, guide_for
from ..guides.snippets import all_snippets
from ..lint.linter import lint_text
from ..lint.rule import Rule
from ..lint.rules import all_rules
from . import query

# Their findings are single names, and each of those is a topic of its own.
_RULES_FOR_NAMES = ("attribute", "enum-item", "import", "keyword", "node-type", "operator", "socket", "ui-name")


@dataclass(frozen=True)
class Advice:
    """`example` is code that runs on every version. The last three are names."""

    write: str = ""
    example: str = ""
    witness: str = ""
    snippet: str = ""
    guide: str = ""


@dataclass(frozen=True)
class Topic:
    """`versions` is a sentence, and `breaks` the releases that it is about. `text` is what plain words are found in.

    `key` is set for a name of the API. Topics with the same advice answer a search only once.
    """

    title: str
    kind: str
    versions: str = ""
    advice: Advice | None = None
    breaks: int = 0
    key: Key | None = None
    text: str = ""
    within: int = EVERY  # The releases that have what holds the name.


def all_topics() -> list[Topic]:
    return [*curated(), *rules(), _wheels(), *_witnesses(), *_guides(), *_snippets(), *deprecations(), *recorded()]


def availability(mask: int, within: int = EVERY) -> str:
    """From which version a name is there, or is gone."""
    missing = within & ~mask
    if not mask:
        return f"Missing on every version, {spans(EVERY)}"
    if not missing:
        return f"In {spans(mask)}"
    if mask < missing & -missing:
        return f"Gone from {labels_of(missing)[0]}; it is in {spans(mask)}"
    if missing < mask & -mask:
        return f"New in {labels_of(mask)[0]}; missing on {spans(missing)}"
    return f"Only in {spans(mask)}"


@cache
def curated() -> list[Topic]:
    """Each name in the table of replacements, and its other spelling, which an older Blender lacks."""
    topics = []
    for entry in replacements.entries():
        names = [*entry.names, *entry.renamed]
        others = [new.join(old.rsplit(Key.parse(old).name, 1)) for old, new in entry.renamed.items() if "." not in new]
        advice = advice_of(entry)
        for name in dict.fromkeys([*names, *others]):
            answer = query.describe(name)[0]
            is_about_arguments = answer.mask == EVERY  # Such as `blf.size()`, whose arguments changed.
            mask, kind = 0 if is_about_arguments else answer.mask, answer.kind if answer.mask else "name"
            versions = f"Called differently before {RELEASES[0]}" if is_about_arguments else availability(mask)
            topics.append(Topic(name, kind, versions, advice, EVERY & ~mask, Key.parse(name), entry.write))
    return topics


def advice_of(entry: Entry) -> Advice:
    names = [Key.parse(each).name for each in (*entry.names, *entry.renamed)]
    return _advice(entry.write, entry.new, entry.witness, entry.idiom, names)


@cache
def recorded() -> list[Topic]:
    """Every other name that came or went."""
    listed = {each.key for each in curated()}
    return [
        Topic(
            each.name,
            each.kind,
            availability(each.mask, each.within),
            None,
            each.within & ~each.mask,
            each.key,
            within=each.within,
        )
        for each in changes.varying_names()
        if each.key not in listed
    ]


@cache
def deprecations() -> list[Topic]:
    topics = []
    for name in sorted(record.deprecated_names()):
        for owner in record.owners_of(name):
            if (mark := record.deprecation(owner, name)) and mark.version.release <= NEXT_MAJOR:
                if not record.mask_of_members(record.members(owner, name)) >> len(RELEASES) - 1:
                    continue  # It went before its time.
                versions = f"To be removed in {NEXT_MAJOR}"
                advice = Advice(f"Blender says: {mark.note}") if mark.note else None
                topics.append(Topic(f"{owner}.{name}", "deprecated", versions, advice, key=Key(owner, "", name)))
    return sorted(topics, key=lambda topic: topic.title)


@cache
def rules() -> list[Topic]:
    return [_rule(each) for each in all_rules().values() if each.name not in (*_RULES_FOR_NAMES, "deprecated")]


def _rule(rule: Rule) -> Topic:
    breaks = EVERY
    if not rule.extension:
        breaks = union(each.mask for each in lint_text(rule.bad).findings)
    versions = "On every version" if breaks == EVERY else f"On {spans(breaks)}"
    advice = _advice(f"{rule.summary} {rule.reason}", rule.good, rule.witness, rule.idiom, [])
    return Topic(rule.name, "lint rule", versions, advice, breaks, text=advice.write)


def _wheels() -> Topic:
    masks: dict[str, int] = {}
    for place, release in enumerate(RELEASES):
        masks[PYTHON_OF[release]] = masks.get(PYTHON_OF[release], 0) | 1 << place
    versions = "; ".join(f"Python {python} on {spans(mask)}" for python, mask in masks.items())
    write = (
        "A compiled wheel that an extension bundles loads only in the Python that it was built for. "
        f"Its maintainer must list one for each of Python {' and '.join(masks)} under `wheels` in the manifest."
    )
    breaks = EVERY & ~masks[PYTHON_OF[RELEASES[0]]]
    return Topic("wheel", "packaging", versions, Advice(write, guide="migrating-from-bl-info"), breaks, text=write)


def _witnesses() -> Iterator[Topic]:
    """From their docstrings, since importing one would need a Blender."""
    for path in sorted(CATALOGUE_FOLDER.glob("*/[!_]*.py")):
        classes = [each for each in ast.parse(path.read_bytes()).body if isinstance(each, ast.ClassDef)]
        text = next(
            ast.get_docstring(each) or "" for each in classes if each.name.lower() == path.stem.replace("_", "")
        )
        name, claim = dashed(path.stem), " ".join(text.partition("\n\n")[0].split())
        yield Topic(name, "witness", advice=_advice(claim, "", name, "", []), text=text)


def _guides() -> Iterator[Topic]:
    for name, guide in all_guides().items():
        advice = Advice(guide.description.partition(" Use ")[0], guide=name)
        yield Topic(guide.title, "guide", advice=advice, text=f"{guide.description} {name}")


def _snippets() -> Iterator[Topic]:
    for name, snippet in all_snippets().items():
        functions = " ".join(re.findall(r"(?m)^def (\w+)", snippet.source))
        advice = Advice(snippet.summary, snippet=name)
        yield Topic(name, "snippet", advice=advice, text=f"{snippet.summary} {functions}")


def _advice(write: str, example: str, witness: str, idiom: str, names: Sequence[str]) -> Advice:
    return Advice(write, example.strip(), witness, idiom.replace("_", "-"), guide_for(witness, idiom, names))


def unchanged(text: str) -> list[Topic]:
    """For a name that is in no index, because it is in every release."""
    answers = query.describe(text) if query.is_name(text) else []
    return [Topic(each.name, each.kind, availability(each.mask)) for each in answers[:1]]
