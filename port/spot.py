"""The place of one finding, and the ways in which a rewrite can change it."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeVar

from ..analysis.trace import FailedLookup, Trace
from ..api_record.masks import EVERY
from ..lint.explain import version_test
from . import helpers
from .edits import Change, Position, Splice
from .layout import Layout

_SIMPLE = (ast.Expr, ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Delete, ast.Return, ast.ImportFrom)
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Module)
# In these a conditional expression needs no brackets of its own.
_ROOMY = (ast.Assign, ast.AnnAssign, ast.Return, ast.Call, ast.keyword, ast.List, ast.Set, ast.Expr)
_VERSION_TESTS = {
    version_test(mask): mask
    for place in range(1, EVERY.bit_length())
    for mask in (EVERY >> place, EVERY ^ EVERY >> place)
}
_Node = TypeVar("_Node")


class Unfit(Exception):
    """The code is not of a shape that the rewrite can mend safely."""


def need(condition: object) -> None:
    if not condition:
        raise Unfit


def as_a(kind: type[_Node], node: object) -> _Node:
    if not isinstance(node, kind):
        raise Unfit
    return node


@dataclass
class Spot:
    """`fails` is the releases that break here, of those in `target`. `failure` is there if a name was not found.

    `claimed` is what the changes for the file's earlier findings remove, or take along.
    """

    trace: Trace
    layout: Layout
    node: ast.AST
    target: int
    fails: int
    failure: FailedLookup | None
    claimed: set[ast.AST]
    _splices: list[Splice] = field(default_factory=list)
    _helpers: set[str] = field(default_factory=set)
    _imports: set[str] = field(default_factory=set)

    def change_by(self, rewrite: "Rewrite") -> Change | None:
        try:
            need(self.node in self.layout.parents)  # Not one that the linter made up for `getattr` or `setattr`.
            self.target &= self._guard()
            rewrite(self)
        except Unfit:
            return None
        change = Change(tuple(self._splices), frozenset(self._helpers), frozenset(self._imports))
        return change if change.splices else None

    def _guard(self) -> int:
        """The releases that get past the plain tests of the version around it, such as an earlier round wrote."""
        versions = EVERY
        for node, holder in pairwise(self.layout.around(self.node)):
            if isinstance(holder, ast.If) and node is not holder.test:
                holds = _VERSION_TESTS.get(self.layout.text(holder.test))
                versions &= EVERY if holds is None else holds if node in holder.body else ~holds
        return versions

    @property
    def missed(self) -> FailedLookup:
        return as_a(FailedLookup, self.failure)

    @property
    def statement(self) -> ast.stmt:
        return next(each for each in self.layout.around(self.node) if isinstance(each, ast.stmt))

    @property
    def scope(self) -> ast.AST:
        return next(each for each in self.layout.around(self.node)[1:] if isinstance(each, _SCOPES))

    def parent(self, node: ast.AST | None = None) -> ast.AST | None:
        return self.layout.parents.get(node or self.node)

    def assigned(self, target: ast.AST) -> ast.expr:
        """The value, where the statement does nothing but give one to `target`."""
        statement = as_a(ast.Assign, self.parent(target))
        need(statement.targets == [target])
        return statement.value

    def code(self, template: str, **parts: str) -> str:
        """Our own code in the file's quotes, with the helpers and modules that it names at hand."""
        for name in re.findall(r"(?<![\w.{])(\w+)\(", template):
            if name in helpers.definitions():
                need(not helpers.clashes(self.layout, [name]))
                self._helpers.add(name)
        for module in re.findall(r"(?<![\w.{])(bpy|gpu|importlib)\.", template):
            self.import_(f"import {module}")
        return template.replace('"', self.layout.quote).format(**parts)

    def import_(self, statement: str) -> None:
        self._imports.add(statement)

    def test(self, versions: int) -> str:
        return self.code(version_test(versions))

    def splice(self, start: Position, end: Position, text: str) -> None:
        old = self.layout.between(start, end)
        need(old.count("#") <= text.count("#"))  # No comment is lost.
        self._splices.append(Splice(start, end, text))

    def replace(self, node: ast.AST, text: str) -> None:
        need(node in self.layout.parents)
        if any(isinstance(each, ast.JoinedStr) for each in self.layout.around(node)[1:]):
            # Before Python 3.12 an f-string cannot hold its own quotes, and places in a long one are not exact.
            old, whole = self.layout.text(node), [e for e in self.layout.around(node) if isinstance(e, ast.JoinedStr)]
            need(old == ast.unparse(node) and "\n" not in self.layout.text(whole[-1]) + text)
            need(all(old.count(quote) == text.count(quote) for quote in "'\""))
        self.splice(self.layout.start(node), self.layout.end(node), text)

    def rename(self, node: ast.Attribute, name: str) -> None:
        self.replace(node, self.layout.text(node).removesuffix(node.attr) + name)

    def choose(self, node: ast.AST, new: str, versions: int) -> None:
        """`new` for an expression on those versions: outright if the target has no others."""
        if not self.target & ~versions:
            return self.replace(node, new)
        holder, text = self.parent(node), f"{new} if {self.test(versions)} else {self.layout.text(node)}"
        is_roomy = isinstance(holder, _ROOMY) and node is not getattr(holder, "func", None)
        is_key = isinstance(holder, ast.Subscript) and node is holder.slice
        return self.replace(node, text if (is_roomy or is_key) and "\n" not in text else f"({text})")

    def statement_with(self, *replacements: tuple[ast.AST, str]) -> str:
        """The text of the statement, with some of its parts written otherwise."""
        done, text = self.layout.start(self.statement), ""
        for node, new in sorted(replacements, key=lambda each: self.layout.start(each[0])):
            text += self.layout.between(done, self.layout.start(node)) + new
            done = self.layout.end(node)
        return text + self.layout.between(done, self.layout.end(self.statement))

    def fork(self, new: str, versions: int) -> None:
        """Another statement on those versions, or none if `new` is empty."""
        old = self.layout.text(self.statement)
        if not self.target & ~versions:
            self.replace(self.statement, new) if new else self.remove(self.statement)
        elif new:
            self.nest((f"if {self.test(versions)}:", new), ("else:", old))
        else:
            self.nest((f"if {self.test(EVERY & ~versions)}:", old))

    def nest(self, *blocks: tuple[str, str]) -> None:
        """Put blocks, each a header and a statement, in the statement's place."""
        layout, statement = self.layout, self.statement
        need(isinstance(statement, _SIMPLE))
        texts = (each for each in ast.walk(statement) if isinstance(each, ast.Constant | ast.JoinedStr))
        need(not any(re.search(r"(?s)(\"\"\"|''').*\n|\\\n", layout.text(each)) for each in texts))
        block, unit = layout.block_of(statement), layout.indent_unit
        start, end, before, after = layout.start(statement), layout.end(statement), "", ""
        indent = layout.indent_of(block[0])
        if not layout.starts_line(block[0]):  # It follows its `if` on one line.
            need(len(block) == 1)
            indent += unit
        if not layout.starts_line(statement):
            before, start = f"\n{indent}", (start[0], len(layout.lines[start[0] - 1][: start[1]].rstrip(" \t;")))
        if separator := re.match(r"\s*;\s*(?=[^\s#])", layout.after(statement)):
            after, end = f"\n{indent}", (end[0], end[1] + separator.end())
        nested = (f"{header}\n{indent}{body}".replace("\n", f"\n{unit}") for header, body in blocks)
        self.splice(start, end, before + f"\n{indent}".join(nested) + after)

    def remove(self, statement: ast.stmt) -> None:
        """A comment on its line stays. The last statement of a block gives way to `pass` if no other would stay."""
        layout = self.layout
        block, rest = layout.block_of(statement), layout.after(statement).strip()
        first, last = layout.start(statement)[0], layout.end(statement)[0]
        is_needed = statement is block[-1] and all(each in self.claimed for each in block[:-1])
        if (
            (is_needed and self.parent(statement) is not layout.tree)
            or not layout.starts_line(statement)
            or rest[:1] == ";"
        ):
            self.replace(statement, "pass")
        elif rest or last == len(layout.lines):
            self.splice(layout.start(statement), (last, len(layout.lines[last - 1].rstrip()) - len(rest)), "")
        else:
            self.splice((first, 0), (last + 1, 0), "")
        self.claimed.add(statement)


Rewrite = Callable[[Spot], None]
