"""The code that runs when an add-on is enabled: its imports and its `register`, as the analysis followed them."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from operator import and_
from pathlib import Path

from ...analysis import first_load
from ...analysis.definitions import Function, OwnClass
from ...analysis.modules import LISTS_MODULES
from ...analysis.program import Program
from ...analysis.statements import exception_names
from ...analysis.trace import Trace, TryGuard, last_name
from ...api_record.masks import EVERY
from ...lint.places import line_and_column

_IMPORTS_BY_NAME = ("import_module", "__import__")


class Enabling:
    """The code that must run; with `every_branch`, the code that may."""

    def __init__(self, program: Program, entry: Path, every_branch: bool = False) -> None:
        self._program, self._every_branch = program, every_branch
        self._run_on: dict[ast.AST, int] = defaultdict(int)
        self._places: dict[tuple[Trace, int, int], int] = defaultdict(int)
        self._import_live: dict[ast.AST, int] = defaultdict(int)
        for trace in program.module_of:
            for site in (*trace.sites[ast.Import], *trace.sites[ast.ImportFrom]):
                self._import_live[site.node] |= site.live
        self._waiting: list[tuple[Trace, ast.AST, int]] = []
        self._load(entry, EVERY)
        while self._waiting:
            self._run(*self._waiting.pop())

    def releases_at(self, trace: Trace, line: int, column: int) -> int:
        """Those on which enabling gets to a place."""
        return self._places[trace, line, column]

    def releases_loading(self, trace: Trace) -> int:
        return self._run_on[trace.tree]

    def _load(self, path: Path | None, mask: int) -> None:
        module = self._program.modules.get(path) if path else None
        if module is not None and module.trace is not None:
            self._waiting.append((module.trace, module.trace.tree, mask & module.trace.reach))
            self._call(module.scope.variables.get("register", ()), mask & module.trace.reach)

    def _call(self, value: tuple[tuple[object, int], ...], mask: int) -> None:
        self._waiting += [(atom.trace, atom.node, mask & on) for atom, on in value if isinstance(atom, Function)]

    def _run(self, trace: Trace, scope: ast.AST, mask: int) -> None:
        if not mask & ~self._run_on[scope]:
            return
        self._run_on[scope] |= mask
        waiting: list[tuple[ast.AST, int]] = [(each, mask) for each in getattr(scope, "body", [])]
        while waiting:
            node, live = waiting.pop()
            waiting += [(part, live & on) for part, on in self._parts_of(trace, node) if live & on]
            # A finding at a `def` is about calling it.
            if hasattr(node, "lineno") and not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
                self._places[trace, *line_and_column(node, trace.lines)] |= live
            self._call(tuple(self._program.callees.get(node, {}).items()), live)
            if isinstance(node, ast.ClassDef) and isinstance(cls := next(iter(trace.atoms(node)), None), OwnClass):
                self._call(cls.members.get("register", ()) if cls.api_base else (), live)
            for path in self._imported_by(trace, node):
                self._load(path, live & self._import_live.get(node, EVERY if isinstance(node, ast.Call) else 0))

    def _parts_of(self, trace: Trace, node: ast.AST) -> list[tuple[ast.AST, int]]:
        """What runs with a node, and on which releases."""
        parts: list[ast.AST]
        match node:
            case ast.If(test, body, orelse) | ast.While(test, body, orelse):
                yes, no = self._taken(trace, test, True), self._taken(trace, test, False)
                return [(test, EVERY), *((each, yes) for each in body), *((each, no) for each in orelse)]
            case ast.IfExp(test, if_true, if_false):
                return [
                    (test, EVERY),
                    (if_true, self._taken(trace, test, True)),
                    (if_false, self._taken(trace, test, False)),
                ]
            case ast.BoolOp(operator, operands):
                going_on = (self._taken(trace, each, isinstance(operator, ast.And)) for each in operands[:-1])
                return list(zip(operands, accumulate(going_on, and_, initial=EVERY), strict=True))
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                parts = [*getattr(node, "decorator_list", ()), *node.args.defaults]
            case ast.Try() if any(map(_swallows_all, node.handlers)):
                parts = [*node.finalbody]
            case ast.Try():
                parts = [*node.body, *node.orelse, *node.finalbody]
            case ast.Match() if not self._every_branch:
                parts = [node.subject]
            case _:
                parts = list(ast.iter_child_nodes(node))
        return [(each, EVERY) for each in parts]

    def _taken(self, trace: Trace, test: ast.expr, outcome: bool) -> int:
        if self._every_branch:
            return first_load.outcomes(trace, test).may_be(outcome)
        return first_load.outcomes(trace, test, has_window=True).must_be(outcome)

    def _imported_by(self, trace: Trace, node: ast.AST) -> Iterator[Path | None]:
        project = self._program.project
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = (getattr(node, "module", None) or "").split(".")
            for parts in ([*filter(None, start), *alias.name.split(".")] for alias in node.names):
                names = (".".join(parts[: count + 1]) for count in range(len(parts)))
                yield from (project.file_of(name, getattr(node, "level", 0), trace.path) for name in names)
        elif isinstance(node, ast.Call) and last_name(node) in LISTS_MODULES:
            yield from self._package_modules()
        elif isinstance(node, ast.Call) and last_name(node) in _IMPORTS_BY_NAME:  # Often in a loop over their names.
            constants = (each.value for each in ast.walk(trace.tree) if isinstance(each, ast.Constant))
            spelled = {each.rpartition(".")[2] for each in constants if isinstance(each, str)}
            for path in self._package_modules():
                if (path.parent.name if path.stem == "__init__" else path.stem) in spelled:
                    yield path

    def _package_modules(self) -> Iterator[Path]:
        """Those with an `__init__.py` in each folder on the way."""
        root, modules = self._program.project.root, self._program.modules
        for path in filter(None, modules) if root else ():
            if all(each / "__init__.py" in modules for each in path.parents if root and each.is_relative_to(root)):
                yield path


def _swallows_all(handler: ast.ExceptHandler) -> bool:
    """What a narrower handler catches, the linter has not reported."""
    return TryGuard(exception_names(handler.type), 0).is_broad and not isinstance(handler.body[-1], ast.Raise)
