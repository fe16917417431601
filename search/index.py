"""The index, which holds all that decides an answer, and the few lines that read it.

The site gets the same index as JSON, and `reports/gallery/search.js` reads it as `Index.find` does.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import cache
from typing import Any

from . import errors
from .topics import Topic, all_topics

MOST_ANSWERS = 6
_LONGEST_QUERY = 4000  # Of a longer text only the end is read, since that is where a traceback has its error.
_SHARE_OF_WORDS = 0.6
# What a terminal or a web page does to an error on its way here.
_CLEANINGS = (("\x1b\\[[0-9;]*m", ""), ("[\u2018\u2019]", "'"), ("[\u201c\u201d]", '"'), ("[\\s\u00a0\u202f]+", " "))
_WORD = r"\w+"
_ENDING = r"(?<=[a-z]{3})(?:ing|ed|es|s|e)$"
_NAME = r"(?=\b(\w+\.\w+|[a-z]\w*_\w+))"
_BEFORE_THE_MESSAGE = r"^[\s\S]*error:"
_FILLER = """a an and are at be blender bpy but by can do does doesn for from get how i in is it its longer mean my no
not of on or python s t that the this to use was what when where why with work"""
_BY_ERROR, _BY_NAME, _IN_TITLE, _IN_NAME, _IN_TEXT = 200, 40, 3, 2, 1


class Index:
    def __init__(self) -> None:
        self.topics = all_topics()
        self.wordings = errors.wordings()
        self.filler = sorted({_stem(word) for word in _FILLER.split()})
        self.terms: dict[str, dict[int, int]] = defaultdict(dict)  # Each with its weight for a topic, by its place.
        words = [dict(_words_of(topic)) for topic in self.topics]
        holders = Counter(word for each in words for word in each)
        for place, topic in enumerate(self.topics):
            for word, weight in words[place].items():
                self.terms[word][place] = weight * round(math.log2(len(self.topics) / holders[word]))
            for term, weight in _names_of(topic):
                self.terms[term.lower()][place] = weight

    def find(self, query: str) -> list[Topic]:
        """The best first. An error is answered by what it names alone, a name by itself, and words by most of them."""
        text = _cleaned(query)
        errors = self._errors(text)
        names = [f"={name}" if "." not in name else name for name in re.findall(_NAME, text, re.ASCII)]
        words, gist = (self._words(each) for each in (text, re.sub(_BEFORE_THE_MESSAGE, "", text)))
        scores: Counter[int] = Counter()
        for term in {*errors, *names, *words}:
            scores.update(self.terms.get(term, {}))
        chosen = list(self._holders(errors or names))
        if not (chosen or errors):
            chosen = [place for place, count in self._holders(gist).items() if count >= _SHARE_OF_WORDS * len(gist)]
        best: dict[object, Topic] = {}
        for place in sorted(chosen, key=lambda place: (-scores[place], place)):
            best.setdefault(self.topics[place].advice or place, self.topics[place])
        return list(best.values())[:MOST_ANSWERS]

    def explain(self, error: str) -> list[Topic]:
        """As `find`, but only where the error names something, for an answer that nobody asked for."""
        return self.find(error) if self._errors(_cleaned(error)) else []

    def to_json(self) -> dict[str, Any]:
        advice = {each: place for place, each in enumerate(dict.fromkeys(t.advice for t in self.topics if t.advice))}
        patterns = {"word": _WORD, "ending": _ENDING, "name": _NAME, "beforeTheMessage": _BEFORE_THE_MESSAGE}
        limits = {"mostAnswers": MOST_ANSWERS, "longestQuery": _LONGEST_QUERY, "shareOfWords": _SHARE_OF_WORDS}
        return {
            **patterns,
            **limits,
            "cleanings": _CLEANINGS,
            "filler": self.filler,
            "wordings": self.wordings,
            "advice": list(map(asdict, advice)),
            "topics": [[each.title, each.kind, each.versions, advice.get(each.advice)] for each in self.topics],  # type: ignore[arg-type]
            "terms": [[term, *weights.items()] for term, weights in self.terms.items()],
        }

    def _errors(self, text: str) -> list[str]:
        found = ((each, term) for wording, term in self.wordings for each in re.finditer(wording, text, re.ASCII))
        return [each.expand(term.replace("$", "\\")) for each, term in found]

    def _words(self, text: str) -> set[str]:
        return set(map(_stem, re.findall(_WORD, text, re.ASCII))).difference(self.filler)

    def _holders(self, terms: Iterable[str]) -> Counter[int]:
        return Counter(place for term in set(terms) for place in self.terms.get(term, ()))


@cache
def the_index() -> Index:
    return Index()


def find(query: str) -> list[Topic]:
    return the_index().find(query)


def _cleaned(query: str) -> str:
    text = query[-_LONGEST_QUERY:].lower()
    for pattern, replacement in _CLEANINGS:
        text = re.sub(pattern, replacement, text)
    return text


def _stem(word: str) -> str:
    return re.sub(_ENDING, "", word)


def _words_of(topic: Topic) -> Iterator[tuple[str, int]]:
    """The weightier last. A name with no advice is found only by its own spelling."""
    if topic.advice is None:
        yield _stem(topic.key.name.lower() if topic.key else ""), _IN_TEXT
        return
    for text, weight in ((topic.text, _IN_TEXT), (topic.title, _IN_NAME if topic.key else _IN_TITLE)):
        parts = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text)
        yield from ((_stem(word), weight) for word in re.findall(_WORD, f"{text} {parts}".lower(), re.ASCII))
    if topic.key:
        yield _stem(topic.key.name.lower()), _IN_TITLE + 1


def _names_of(topic: Topic) -> Iterator[tuple[str, int]]:
    """`=` marks a whole name, apart from the same letters as a word."""
    for name in re.findall(_NAME, topic.text.lower(), re.ASCII):
        yield name if "." in name else f"={name}", _IN_TITLE
    if topic.kind in ("lint rule", "packaging"):
        yield f"rule:{topic.title}", _BY_ERROR * 3 // 2
    if topic.key:
        factor = 2 if topic.advice and topic.kind != "deprecated" else 1
        yield f"={topic.key.name}", _BY_NAME * factor
        if topic.key.slot and topic.key.owner.startswith("bpy.ops."):  # Its error names no operator; its traceback may.
            yield f"{topic.key.owner.rpartition('.')[2]}.{topic.key.slot.partition('(')[0]}", _BY_NAME
        yield from ((term, _BY_ERROR * factor) for term in errors.terms_of(topic.key))
