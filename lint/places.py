"""Where in a file a finding points, and the edit that would mend it there."""

import ast
from collections.abc import Iterator

from ..analysis.trace import Call, FailedLookup
from ..analysis.values import GUESSED
from .findings import Rewrite, Splice


def start_of(node: ast.AST) -> tuple[int, int]:
    """Where a traceback points: for an attribute or a method's call, at its name. The column counts bytes."""
    named = node.func if isinstance(node, ast.Call) else node
    if isinstance(named, ast.Attribute) and named.end_lineno and named.end_col_offset:
        return named.end_lineno, max(named.end_col_offset - len(named.attr.encode()), 0)
    return getattr(node, "lineno", 1), getattr(node, "col_offset", 0)


def line_and_column(node: ast.AST, lines: list[str]) -> tuple[int, int]:
    line, offset = start_of(node)
    return line, len(lines[line - 1].encode("utf-8", "replace")[:offset].decode("utf-8", "replace")) + 1


def chain_of(call: Call | None) -> Iterator[Call]:
    while call is not None:
        yield call
        call = call.outer


def spelled_in(node: ast.AST, name: str) -> ast.AST | None:
    """The argument of a call, or the key, that spells a name out."""
    given = [*getattr(node, "args", ()), *getattr(node, "keywords", ()), getattr(node, "slice", None)]
    for each in given if isinstance(node, (ast.Call, ast.Subscript)) else ():
        for part in ast.walk(each) if each is not None else ():
            if (isinstance(part, ast.Constant) and part.value == name) or getattr(part, "arg", None) == name:
                return part
    return None


def rename_for(failure: FailedLookup, other: str, lines: list[str]) -> Rewrite | None:
    """Only where the name is spelled out at the place of the failure."""
    node, old = failure.written, failure.name
    if not other or failure.evidence is GUESSED or not isinstance(node, ast.Attribute | ast.Constant | ast.keyword):
        return None
    line, column = line_and_column(node, lines)
    if isinstance(node, ast.Constant):
        column += 1
    elif failure.kind == "operator":
        old = f"{failure.owner.removeprefix('bpy.ops.')}.{old}"
        column -= len(old) - len(failure.name)
    is_same = not isinstance(node, ast.Constant) or node.value == old
    is_there = is_same and column > 0 and lines[line - 1].startswith(old, column - 1)
    return Rewrite((Splice((line, column - 1), (line, column - 1 + len(old)), other),)) if is_there else None
