"""Edits to a file's text that leave every other byte alone."""

import re
from collections.abc import Iterable

from ..analysis.sources import Source
from ..lint.findings import Splice

# Like Python's parser, and unlike `splitlines`, it does not break at a form feed.
_LINE_ENDS = re.compile(r"(?<=\n)|(?<=\r)(?!\n)")


def newline_of(text: str) -> str:
    return found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"


def spliced(source: Source, splices: Iterable[Splice]) -> tuple[Source, list[int]]:
    """The new text, and by the number of each of its lines, that of the line it came from."""
    text, newline = source.original, newline_of(source.original)
    starts = [0, 0]
    for line in _LINE_ENDS.split(text):
        starts.append(starts[-1] + len(line))
    pieces, origins, done = [], [0, 1], (1, 0)
    for start, end, new in sorted(splices):
        pieces += [text[starts[done[0]] + done[1] : starts[start[0]] + start[1]], new.replace("\n", newline)]
        origins += range(done[0] + 1, start[0] + 1)
        origins += (min(start[0] + step + 1, end[0]) for step in range(new.count("\n")))
        if not end[1] and (new.endswith("\n") or not (new or start[1])):
            origins[-1] = end[0]
        done = end
    origins += range(done[0] + 1, len(starts))
    return source._replace(original="".join(pieces) + text[starts[done[0]] + done[1] :]), origins
