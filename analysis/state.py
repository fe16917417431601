"""Where the walk through a project is: its variables, and the releases that can get there."""

import ast
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from .definitions import Function, OwnClass, OwnModule, Scope
from .index import ProjectIndex
from .project import Project
from .registry import Registry
from .trace import Call, FailedLookup, Site, Trace
from .values import UNKNOWN, Atom, Const, Value, const, follows_version, is_none, join, restrict, tentative

_BASES = {"KeyError": "LookupError", "IndexError": "LookupError", "ModuleNotFoundError": "ImportError"}
_make = tuple.__new__  # Builds a named tuple in half the time of its own constructor.


class Branch(NamedTuple):
    variables: dict[str, Value]
    live: int
    is_tainted: bool
    has_ended: bool
    looks_ahead: bool


class TryGuard:
    """An `except`, or the like, and the releases on which something in its block raises."""

    def __init__(self, names: Iterable[str], depth: int) -> None:
        self.names, self.depth = set(names), depth
        self.is_broad = not self.names.isdisjoint(("Exception", "BaseException"))
        self.failed = 0

    def takes(self, raised: str) -> bool:
        return self.is_broad or raised in self.names or _BASES.get(raised) in self.names


class Walk:
    """`live` is the releases that reach this line.

    `is_tainted` is set under a version test that could not be followed, and `looks_ahead` under one that is about a
    Blender still to come.
    """

    expressions: dict[type, Callable[["Walk", Any], Value]]
    statements: dict[type, Callable[["Walk", Any], None]]
    trace: Trace
    scope: Scope

    def __init__(self, project: Project, target: int) -> None:
        self.project, self.target = project, target
        self.registry = Registry(project.known)
        self.index = ProjectIndex()
        self.modules: dict[Path | None, OwnModule] = {}
        self.module_of: dict[Trace, OwnModule] = {}
        self.unfinished_imports: list[tuple[Scope, str, OwnModule, str]] = []
        self.import_depth = 0

        self.functions: dict[ast.AST, Function] = {}
        self.lambdas: dict[ast.AST, ast.FunctionDef] = {}
        self.methods: dict[str, list[Function]] = {}  # By name.
        self.callees: dict[ast.AST, dict[Function, int]] = {}  # What each call reaches, and on which releases.
        self.members_named_on: dict[str, int] = {}
        self.unfollowed_members: set[str] = set()
        self.waiting: list[Function] = []  # Named on a release that no walk of theirs has covered.
        self.skipped: dict[ast.stmt, tuple[Trace, ast.stmt]] = {}  # Blocks that a constant ruled out, first to last.
        self.decisions = 0
        self.carried: dict[ast.AST, tuple[int, set[str]]] = {}  # By loop: how often it was walked again, and for what.
        self.options = OwnClass([])  # What argparse gives.

        self.live = target
        self.is_tainted = self.has_ended = self.looks_ahead = False
        self.try_guards: tuple[TryGuard, ...] = ()
        self.loops: tuple[ast.AST, ...] = ()
        self.jumps: list[tuple[bool, Branch]] = []  # Each `break` (true) and `continue` of the innermost loop.
        self.returns: list[tuple[Value, int]] = []
        self.yields: list[Value] = []
        self.call: Call | None = None
        self.depth = 0
        self.is_first_walk = True
        self.fuel = 0  # How many lines of small helpers the present call may still have walked again.
        self.is_in_annotation = False
        self.is_for_typing = False  # Under `if TYPE_CHECKING`, where an import loads nothing.
        self.held: list[tuple[FailedLookup, int]] | None = None

    def evaluate(self, node: ast.expr) -> Value:
        kind = node.__class__
        value = const(node.value) if kind is ast.Constant else self.expressions[kind](self, node)  # type: ignore[attr-defined]
        if value is not UNKNOWN:
            self.trace.values[node] = value
        elif self.loops or not self.is_first_walk:  # It may have been known on an earlier walk.
            self.trace.values.pop(node, None)
        return value

    def run(self, body: list[ast.stmt]) -> None:
        statements = self.statements
        for statement in body:
            if self.has_ended:
                self.skipped[statement] = (self.trace, body[-1])
                return
            statements[statement.__class__](self, statement)

    def skip(self, body: list[ast.stmt]) -> None:
        """A constant has ruled this block out."""
        self.decisions += 1
        if body:
            self.skipped[body[0]] = (self.trace, body[-1])

    def site(self, node: ast.AST) -> Site:
        live = 0 if self.is_tainted else self.live
        return _make(Site, (node, self.scope.node, self.loops, live, self.try_guards != (), self.looks_ahead))

    def note(self, node: ast.AST) -> None:
        """Keep a piece of code for the rules."""
        self.trace.sites[node.__class__].append(self.site(node))

    def count(self, node: ast.AST, is_resolved: bool) -> None:
        if self.live:
            (self.trace.resolved if is_resolved and not self.is_tainted else self.trace.unresolved).add(node)

    def note_attribute(self, node: ast.AST, name: str, is_resolved: bool) -> None:
        trace = self.trace
        if self.live:
            (trace.resolved if is_resolved and not self.is_tainted else trace.unresolved).add(node)
        if node.__class__ is ast.Attribute:
            trace.attributes[name].append(self.site(node))

    def fail(self, failure: FailedLookup, fails: int) -> None:
        if not (fails := fails & self.live):
            return
        if self.held is not None:
            self.held.append((failure, fails))
            return
        for guard in reversed(self.try_guards):
            if failure.raises and guard.takes(failure.raises):
                if failure.known or not failure.is_open:
                    guard.failed |= fails
                    self.live &= ~fails
                return
        if not self.is_tainted:
            self.trace.failures.append(failure._replace(fails=fails, scope=self.scope.node, call=self.call))

    def each_alternative(self, value: Value, use: Callable[[Atom, int], Value]) -> Value:
        """Use each thing that a value may be. The use fails only on the releases where it does for all of them."""
        if len(value) == 1:
            return restrict(use(*value[0]), value[0][1]) or UNKNOWN
        outer, held = self.held, []  # type: ignore[var-annotated]
        self.held, works, values = held, 0, []
        for atom, mask in value:
            before = len(held)
            values.append(restrict(use(atom, mask), mask))
            if not is_none(atom):
                for _, fails in held[before:]:
                    mask &= ~fails
                works |= mask
        self.held = outer
        for failure, fails in held:
            self.fail(failure, fails & ~works)
        return join(values)

    def declares(self, name: str) -> bool:
        """Whether a class or a command line of the project's own has a member of this name."""
        return name in self.registry.members or name in self.index.fields

    def can_repeat(self, node: ast.stmt | ast.expr, times: int = 1) -> bool:
        return self.trace.spend(times * ((node.end_lineno or node.lineno) - node.lineno + 1))

    def look_up(self, name: str) -> Value | None:
        scope: Scope | None = self.scope
        while scope is not None:
            if (value := scope.variables.get(name)) is not None:
                return value
            scope = scope.parent
        return None

    def bind(self, name: str, value: Value) -> None:
        scope = self.scope
        if scope.paths and name in scope.paths:
            self.forget_paths(name)
        if name in self.trace.index.outer_names:
            value = tentative(value)
            if name in scope.outer_names:
                self._bind_outside(name, value)
        scope.variables[name] = value

    def _bind_outside(self, name: str, value: Value) -> None:
        outer = self.scope.parent
        while outer is not None and name not in outer.variables and outer.parent is not None:
            outer = outer.parent
        if outer is not None:
            outer.variables[name] = self.stored_over(outer.variables.get(name, ()), value)

    def stored_over(self, before: Value, value: Value) -> Value:
        """What a variable holds that several functions assign to. A choice by version replaces its placeholder."""
        is_chosen = follows_version(value, self.live) or (self.live != self.target and isinstance(value[0][0], Const))
        return join((restrict(before, ~self.live) if is_chosen else before, restrict(value, self.live)))

    def narrow(self, facts: Iterable[tuple[str, Value]]) -> None:
        """Take note of what variables, or dotted paths, are now known to be."""
        scope = self.scope
        for path, value in facts:
            scope.variables[path] = value
            if "." in path:
                scope.paths = scope.paths or {}
                for name in (path.partition(".")[0], f".{path.rpartition('.')[2]}"):
                    scope.paths.setdefault(name, set()).add(path)

    def forget_paths(self, name: str) -> None:
        """Those that start with this variable, or end in this `.attribute`."""
        for path in (self.scope.paths or {}).get(name, ()):
            self.scope.variables.pop(path, None)

    def here(self) -> Branch:
        return _make(Branch, (self.scope.variables, self.live, self.is_tainted, self.has_ended, self.looks_ahead))

    def restore(self, start: Branch) -> None:
        self.scope.variables, self.live, self.is_tainted, self.has_ended, self.looks_ahead = start

    def enter(self, start: Branch, live: int, is_tainted: bool = False) -> None:
        """Begin one of the ways on from `start`, which stays as it is."""
        self.scope.variables = start.variables.copy()
        self.live, self.is_tainted, self.has_ended, self.looks_ahead = (
            live,
            is_tainted or start.is_tainted,
            False,
            start.looks_ahead,
        )

    def merge(self, start: Branch, ends: list[Branch]) -> None:
        going = [end for end in ends if not end.has_ended]
        self.has_ended = not going
        self.is_tainted, self.looks_ahead = start.is_tainted, start.looks_ahead
        if len(going) < len(ends):  # After `if <version test>: return`, the rest is still under that test.
            self.is_tainted = start.is_tainted or all(end.is_tainted for end in going)
            self.looks_ahead = start.looks_ahead or all(end.looks_ahead for end in going)
        if len(going) < 2:
            self.scope.variables, self.live = (going or ends)[0][:2]
            return
        live = 0
        for end in going:
            live |= end.live
        variables = going[0].variables
        changed: set[str] = set()
        for end in going[1:]:
            others = end.variables
            if others != variables:  # Most branches bind nothing.
                changed.update([name for name, value in others.items() if variables.get(name) is not value])
                changed.update(variables.keys() - others.keys())
        if changed:
            variables = variables.copy()
            for name in changed:
                held = [(end.variables.get(name) or self._outside(name), end.live) for end in going]
                if "." in name and not all(value for value, _ in held):
                    variables.pop(name, None)
                else:
                    variables[name] = join([value if own == live else restrict(value, own) for value, own in held])
        self.scope.variables, self.live = variables, live

    def _outside(self, name: str) -> Value:
        scope = self.scope.parent
        while scope is not None and name not in scope.variables:
            scope = scope.parent
        return scope.variables[name] if scope else ()
