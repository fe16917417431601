"""The code that runs whenever an add-on is enabled: its imports and its `register`, less what a condition guards."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ...analysis.definitions import Function, OwnClass
from ...analysis.state import Walk
from ...analysis.trace import Trace, last_name
from ...api_record.masks import EVERY
from ...lint.places import line_and_column

# The linter has decided such a test for each release, or it asks for a name that has just been imported.
_SETTLED_TEST = re.compile(r"version|hasattr|locals\(\)|not bpy\.app\.background", re.IGNORECASE)
_LISTS_MODULES = ("iter_modules", "walk_packages")
_IMPORTS_BY_NAME = ("import_module", "__import__")


class Enabling:
    """With `every_branch`, it is the code that may run."""

    def __init__(self, walk: Walk, entry: Path, every_branch: bool = False) -> None:
        self._walk, self._every_branch = walk, every_branch
        self._run_on: dict[ast.AST, int] = defaultdict(int)
        self._places: dict[tuple[Trace, int, int], int] = defaultdict(int)
        self._waiting: list[tuple[Trace, ast.AST, int]] = []
        self._load(entry, EVERY)
        while self._waiting:
            self._run(*self._waiting.pop())

    def releases_at(self, trace: Trace, line: int, column: int) -> int:
        """Those on which enabling gets to a place. A file that does not parse stops it anywhere."""
        if trace.unreadable or (trace.too_new and trace.too_new.line == line):
            return self._run_on[trace.tree]
        return self._places[trace, line, column]

    def loads(self, trace: Trace) -> bool:
        return bool(self._run_on[trace.tree])

    def _load(self, path: Path | None, mask: int) -> None:
        module = self._walk.modules.get(path) if path else None
        if module is not None and module.trace is not None:
            self._waiting.append((module.trace, module.trace.tree, mask & module.trace.reach))
            self._call(module.scope.variables.get("register", ()), mask & module.trace.reach)

    def _call(self, value: tuple[tuple[object, int], ...], mask: int) -> None:
        self._waiting += [(atom.trace, atom.node, mask & on) for atom, on in value if isinstance(atom, Function)]

    def _run(self, trace: Trace, scope: ast.AST, mask: int) -> None:
        if not mask & ~self._run_on[scope]:
            return
        self._run_on[scope] |= mask
        imports = {site.node: site.live for kind in (ast.Import, ast.ImportFrom) for site in trace.sites[kind]}
        reloading = reload_branches(trace.tree) if scope is trace.tree else {}
        for node in _run_in(getattr(scope, "body", []), self._every_branch, reloading):
            if hasattr(node, "lineno"):
                self._places[trace, *line_and_column(node, trace.lines)] |= mask
            self._call(tuple(self._walk.callees.get(node, {}).items()), mask)
            if isinstance(node, ast.ClassDef) and isinstance(cls := next(iter(trace.atoms(node)), None), OwnClass):
                self._call(cls.members.get("register", ()) if cls.api_base else (), mask)
            for path in self._imported_by(trace, node):
                self._load(path, mask & imports.get(node, EVERY * isinstance(node, ast.Call)))

    def _imported_by(self, trace: Trace, node: ast.AST) -> Iterator[Path | None]:
        project = self._walk.project
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = (getattr(node, "module", None) or "").split(".")
            for parts in ([*filter(None, start), *alias.name.split(".")] for alias in node.names):
                names = (".".join(parts[: count + 1]) for count in range(len(parts)))
                yield from (project.file_of(name, getattr(node, "level", 0), trace.path) for name in names)
        elif isinstance(node, ast.Call) and project.root and last_name(node) in _LISTS_MODULES + _IMPORTS_BY_NAME:
            for path in filter(None, self._walk.modules):
                folders = [each for each in path.parents if each.is_relative_to(project.root)]
                name = path.parent.name if path.stem == "__init__" else path.stem
                is_named = last_name(node) in _LISTS_MODULES or re.search(
                    rf"[\"'.]{re.escape(name)}[\"']", trace.source
                )
                if is_named and all(each / "__init__.py" in self._walk.modules for each in folders):
                    yield path


def reload_branches(module: ast.Module) -> dict[ast.AST, list[ast.stmt]]:
    """Each `if "bpy" in locals():`, with the statements that run only when the module is loaded a second time."""
    branches: dict[ast.AST, list[ast.stmt]] = {}
    bound: set[str] = set()
    for statement in module.body:
        match statement:
            case ast.If(ast.Compare(ast.Constant(name), [ast.In() | ast.NotIn() as sense], [ast.Call() as holder])):
                if last_name(holder) in ("locals", "globals", "dir") and name not in bound:
                    branches[statement] = statement.body if isinstance(sense, ast.In) else statement.orelse
            case ast.Import() | ast.ImportFrom():
                bound |= {each.asname or each.name.partition(".")[0] for each in statement.names}
    return branches


def _run_in(body: list[ast.AST], every_branch: bool, reloading: dict[ast.AST, list[ast.stmt]]) -> Iterator[ast.AST]:
    """The nodes in it that are run whatever the scene and the settings are, or with some."""
    waiting = [*body]
    while waiting:
        inner: list[ast.AST]
        match node := waiting.pop():
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                waiting += [*getattr(node, "decorator_list", ()), *node.args.defaults]
                continue
            case ast.If() if node in reloading:
                inner = [*(node.orelse if reloading[node] is node.body else node.body)]
            case ast.If() if ast.unparse(node.test) == "__name__ == '__main__'":
                inner = [*node.orelse]
            case ast.If() | ast.IfExp() | ast.While() | ast.BoolOp() | ast.Match() if every_branch:
                inner = list(ast.iter_child_nodes(node))
            case ast.If() | ast.IfExp() | ast.While() if not _SETTLED_TEST.search(ast.unparse(node.test)):
                inner = [node.test]
            case ast.Try() if any(map(_swallows_all, node.handlers)):
                inner = [*node.finalbody]
            case ast.Try():
                inner = [*node.body, *node.orelse, *node.finalbody]
            case ast.BoolOp():
                inner = [node.values[0]]
            case ast.Match():
                inner = [node.subject]
            case _:
                inner = list(ast.iter_child_nodes(node))
        yield node
        waiting += inner


def _swallows_all(handler: ast.ExceptHandler) -> bool:
    """What a narrower handler catches, the linter has not reported."""
    is_broad = handler.type is None or "Exception" in ast.unparse(handler.type)
    return is_broad and not isinstance(handler.body[-1], ast.Raise)
