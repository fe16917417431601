"""Which names a project's text mentions and changes, which the walk must know before it gets to those lines.

It only ever makes the walk believe less, so a comment or a string that matches does no harm.
"""

import re
from collections import Counter

_WORD = re.compile(r"[^\W\d]\w*")
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*#.*")
_DEFINED = re.compile(r"def (\w+)")
_ASSIGNMENT = r"(?=(?:, *[\w.]+)* *(?::[^=\n]+|[-+|*])?=[^=])"
_STORED = re.compile(rf"\.(\w+){_ASSIGNMENT}")
_STORED_ON_SELF = re.compile(rf"(?:self|cls)\.(\w+){_ASSIGNMENT}(.*)")
_MUTATED = re.compile(
    r"\n[ \t]+(?:del )?(?:\w+\.)*(\w+)"
    r"(?:\[.*\] *[-+|]?=[^=]|\.(?:append|add|extend|insert|update|setdefault|pop|remove|discard|clear)\()"
)
_OUTER = re.compile(r"(?:global|nonlocal) +([\w, ]+)")
_SET_FROM_VERSION = re.compile(r"(\w+) *=[^=].*app\.version")
_QUOTED = re.compile(r"[\"'](\w+)[\"']")


def words_in(text: str) -> list[str]:
    return _WORD.findall(text)


class FileIndex:
    def __init__(self, text: str) -> None:
        self.outer_names = {name for names in _OUTER.findall(text) for name in words_in(names)}  # global, nonlocal
        stores = _STORED_ON_SELF.findall(text)
        self.stores_on_self = Counter(name for name, _ in stores)
        self.objects_on_self = Counter(name for name, rest in stores if not rest.rstrip().endswith("None"))
        # `self.fcurves = action.fcurves` says nothing against Blender's.
        self.fields = {name for name, rest in stores if f".{name}" not in rest}


class ProjectIndex:
    def __init__(self) -> None:
        self.stored: set[str] = set()  # Attributes that some line assigns to.
        self.mutated: set[str] = set()  # Lists and dictionaries that some block changes in place.
        self.fields: set[str] = set()
        self.version_flags: set[str] = set()  # Attributes and methods that tell the version, whatever they are on.
        self._texts: list[str] = []
        self._words: Counter[str] = Counter()
        self._counted = 0
        self._quoted: set[str] | None = None

    def add(self, text: str) -> FileIndex:
        file = FileIndex(text)
        self._texts.append(text)
        self.stored.update(_STORED.findall(text))
        self.mutated.update(_MUTATED.findall(text))
        self.fields |= file.fields
        if "app.version" in text:
            lines = (line for line in text.split("\n") if "app.version" in line and " if " not in line)
            flags = {found[1] for line in lines if (found := _SET_FROM_VERSION.search(line))}
            self.version_flags |= flags & (file.outer_names | file.stores_on_self.keys())
        return file

    def is_mentioned(self, function: str) -> bool:
        """Other than where it is defined, or on a line that is commented out."""
        for text in (_COMMENT_LINE.sub("", each) for each in self._texts[self._counted :]):
            self._words.update(words_in(text))
            self._words.subtract(_DEFINED.findall(text))
        self._counted = len(self._texts)
        return self._words[function] > 0

    def is_quoted(self, word: str) -> bool:
        if self._quoted is None:
            self._quoted = {each for text in self._texts for each in _QUOTED.findall(text)}
        return word in self._quoted
