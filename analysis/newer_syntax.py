"""Reads the syntax of Python 3.12 and 3.13 on 3.11, so that the analysis does not depend on the Python that runs it.

What is new is replaced by a stand-in that leaves all other code at its line and column. Type parameters are dropped.
The fields of f-strings are parsed on their own, and put back into the tree.
"""

import ast
import re
from typing import NamedTuple

_OPENING = r"(?P<prefix>(?<!\w)[a-zA-Z]{1,2})?(?P<quote>'''|\"\"\"|['\"])"
_IN_CODE = re.compile(rf"#.*|{_OPENING}")
_IN_FIELD = re.compile(rf"#.*|{_OPENING}|[!=<>]=|[][(){{}}!:=]")
_AFTER_EXPRESSION = re.compile(r"(=(?:\s|#.*)*)?(?:!([rsa])(?:\s|#.*)*)?(?=[:}])")
_BRACKETS = r"\[(?:[^][]|\[(?:[^][]|\[[^][]*\])*\])+\]"
_ALIAS = re.compile(rf"(?m)^([ \t]*)(type +)(\w+)( *{_BRACKETS})?(?= *=)")
_GENERIC = re.compile(rf"(?m)^([ \t]*(?:async +)?(?:def|class) +\w+ *)({_BRACKETS} *)([(:])")


class _Field(NamedTuple):
    """`{expression!conversion:specification}`, by its places in the text. `inner` are those of the specification."""

    start: int
    expression_end: int
    end: int
    is_plain: bool
    inner: "list[_Field]"


def parse(text: str) -> ast.Module:
    """Raises SyntaxError for what no Python takes."""
    reader = _Reader(text)
    lowered, fields = reader.lowered(0, len(text))
    lowered = _ALIAS.sub(lambda found: f"{found[1]}{found[3]}{_gap(found[2] + (found[4] or ''))}", lowered)
    lowered = _GENERIC.sub(lambda found: f"{found[1]}{_gap(found[2])}{found[3]}", lowered)
    tree = ast.parse(lowered)
    reader.restore(tree, fields)
    return tree


def _gap(text: str) -> str:
    """Nothing, over the same lines and as many columns. The tree counts those in bytes."""
    return "\\\n" * text.count("\n") + " " * len(text.rpartition("\n")[2].encode())


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self._counted, self._line = 0, 1

    def lowered(self, start: int, end: int) -> tuple[str, list[_Field]]:
        """A stretch of code with `{0}` for each field of its f-strings, and those fields in order."""
        text, parts, fields, place = self.text, [], [], start
        while found := _IN_CODE.search(text, place, end):
            place, own = self._string(found) if found["quote"] else (found.end(), [])
            if own:
                edges = [found.start(), *(edge for each in own for edge in (each.start, each.end)), place]
                stand_in = "{0}".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
                parts += [text[start : found.start()], _padded(stand_in, text[found.start() : place])]
                fields += own
                start = place
        return "".join([*parts, text[start:end]]), fields

    def restore(self, tree: ast.AST, fields: list[_Field]) -> None:
        strings = [node for node in ast.walk(tree) if isinstance(node, ast.JoinedStr)]
        strings.sort(key=lambda node: (node.lineno, node.col_offset))
        holes = [part for node in strings for part in node.values if isinstance(part, ast.FormattedValue)]
        for hole, field in zip(holes, fields, strict=True):
            self._fill(hole, field)

    def _fill(self, hole: ast.FormattedValue, field: _Field) -> ast.FormattedValue:
        code, fields = self.lowered(field.start + 1, field.expression_end)
        line, column = self._position(field.start)
        try:
            hole.value = ast.parse(f"({code})", mode="eval").body
        except SyntaxError as error:
            raise self._error(f"f-string: {error.msg}", field.start) from None
        for node in ast.walk(hole.value):
            if isinstance(node, ast.expr | ast.arg | ast.keyword):
                node.col_offset += column if node.lineno == 1 else 0
                node.end_col_offset = (node.end_col_offset or 0) + (column if node.end_lineno == 1 else 0)
        self.restore(ast.increment_lineno(hole.value, line - 1), fields)
        if not field.is_plain:  # How the value is formatted is not kept, only that it is.
            inner = [ast.copy_location(ast.FormattedValue(hole.value, -1, None), hole) for _ in field.inner]
            hole.format_spec = ast.copy_location(ast.JoinedStr(list(map(self._fill, inner, field.inner))), hole)
        return hole

    def _string(self, opening: re.Match[str]) -> tuple[int, list[_Field]]:
        """Where a string ends, and its fields."""
        prefix, quote = (opening["prefix"] or "").lower(), opening["quote"]
        stops = r"(?s)\\."
        if prefix in ("f", "rf", "fr"):
            stops = r"(?s)\\[^{}]|\{\{?" if "r" in prefix else r"(?s)\\N\{[^}]*\}|\\[^{}]|\{\{?"
        pattern = re.compile(rf"{stops}|{quote}|\n")
        fields: list[_Field] = []
        place = opening.end()
        while (found := pattern.search(self.text, place)) and (found[0] != "\n" or len(quote) > 1):
            place = found.end()
            if found[0] == quote:
                return place, fields
            if found[0] == "{":
                fields.append(self._field(found.start()))
                place = fields[-1].end
        raise self._error("unterminated string literal", opening.start())

    def _field(self, start: int) -> _Field:
        text, place, depth = self.text, start + 1, 0
        while (found := _IN_FIELD.search(text, place)) and (depth or found[0] not in ("}", "!", ":", "=")):
            place = self._string(found)[0] if found["quote"] else found.end()
            depth += (found[0] in ("(", "[", "{")) - (found[0] in (")", "]", "}"))
        if found is None or not (tail := _AFTER_EXPRESSION.match(text, found.start())):
            raise self._error("f-string: expecting '}'", start)
        if not text[start + 1 : found.start()].strip():
            raise self._error("f-string: empty expression not allowed", start)
        inner, place = [], tail.end()
        while place < len(text) and text[place] != "}":
            if text[place] == "{":
                inner.append(self._field(place))
            place = inner[-1].end if text[place] == "{" else place + 1
        if place == len(text):
            raise self._error("f-string: expecting '}'", start)
        return _Field(start, found.start(), place + 1, found[0] == "}", inner)

    def _position(self, place: int) -> tuple[int, int]:
        """Places are asked for in order, so each line is counted once."""
        if place < self._counted:
            self._counted, self._line = 0, 1
        self._line += self.text.count("\n", self._counted, place)
        self._counted = place
        return self._line, len(self.text[self.text.rfind("\n", 0, place) + 1 : place].encode())

    def _error(self, message: str, place: int) -> SyntaxError:
        return SyntaxError(message, ("", self._position(place)[0], place - self.text.rfind("\n", 0, place), ""))


def _padded(stand_in: str, string: str) -> str:
    """It ends where the string does. An empty string after the padding takes the expression's end there too."""
    lines = string.count("\n") - stand_in.count("\n")
    width = len(string.rpartition("\n")[2].encode()) - (0 if lines else len(stand_in.rpartition("\n")[2].encode()))
    return stand_in + "\\\n" * lines + ('""'.rjust(width) if lines or width > 2 else " " * width)
