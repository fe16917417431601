"""What following a file showed: the names that were missed, and the typed code that the rules look through."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .findings import Severity
from .flow.lookup import is_a
from .flow.values import UNKNOWN, Atom, Value
from .masks import EVERY
from .project import Project

_STORE = re.compile(r"(?:self|cls)\.(\w+)(?=(?:, *[\w.]+)* *(?::[^=\n]+|[-+|])?=[^=])")
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef)


class Miss(NamedTuple):
    """A name that the releases of `fails` lack, and those of `known` have.

    It was looked for in `owner`, and there in `slot`: a property, a function, or a side of a node. `node` is where
    Python would raise, and `written` where the name is spelled, which a fix may change.
    """

    rule: str
    node: ast.AST
    owner: str
    slot: str
    name: str
    known: int
    raises: str
    written: ast.AST | None = None
    fails: int = 0
    is_guess: bool = False
    is_open: bool = False  # If no release has it either, only the table of replacements can say that it is wrong.
    problem: str = ""  # In place of "does not exist".


class Site(NamedTuple):
    """A place in the code, with the function or module and the loops that it is in, and the releases that get there."""

    node: ast.AST
    scope: ast.AST
    loops: tuple[ast.AST, ...]
    live: int
    is_caught: bool


class Remark(NamedTuple):
    """What a rule has to say. It holds on those releases of `versions` that reach the site."""

    site: Site
    message: str
    replacement: str
    versions: int = EVERY
    severity: Severity | None = None  # In place of the rule's.


class Trace:
    def __init__(self, source: str, tree: ast.Module, path: Path | None, project: Project, target: int) -> None:
        self.source, self.tree, self.path, self.target = source, tree, path, target
        self.project = project
        self.misses: list[Miss] = []
        self.values: dict[ast.AST | None, Value] = {}
        self.resolved: set[ast.AST] = set()
        self.unresolved: set[ast.AST] = set()
        # Attributes of the API by name; calls of operators by path; other code by its class in `ast`.
        self.attributes: dict[str, list[Site]] = defaultdict(list)
        self.operators: dict[str, list[Site]] = defaultdict(list)
        self.writes: dict[str, list[tuple[Site, Value]]] = defaultdict(list)  # By attribute, with what it is given.
        self.called: dict[str, list[Site]] = defaultdict(list)  # Every call, by its last name.
        self.loose: dict[str, list[Site]] = defaultdict(list)  # Attributes of what is unknown or foreign, by name.
        self.sites: dict[type, list[Site]] = defaultdict(list)
        self._stores: Counter[str] | None = None
        self._parents: dict[ast.AST, dict[ast.AST, ast.AST]] = {}

    def stores_of(self, attribute: str) -> int:
        """How many times the text assigns to this attribute of `self` or `cls`."""
        if self._stores is None:
            self._stores = Counter(_STORE.findall(self.source))
        return self._stores[attribute]

    def atoms(self, node: ast.AST | None) -> list[Atom]:
        return [atom for atom, mask in self.values.get(node, UNKNOWN) if mask]

    def is_a(self, node: ast.AST | None, *types: str) -> bool:
        """Whether an expression is known to be of one of these types, and not just guessed."""
        return any(is_a(atom, each) and not atom.is_guess for atom in self.atoms(node) for each in types)  # type: ignore[attr-defined]

    def uses(self, name: str, *owners: str) -> Iterator[tuple[Site, ast.Attribute]]:
        """Each use of an attribute, on one of these types if any are given."""
        for site in self.attributes.get(name, ()):
            assert isinstance(site.node, ast.Attribute)
            if not owners or self.is_a(site.node.value, *owners):
                yield site, site.node

    def calls(self, *prefixes: str) -> Iterator[tuple[str, Site, ast.Call]]:
        """Each call of an operator whose path, such as `object.join`, starts so."""
        for path, sites in self.operators.items():
            if path.startswith(prefixes):
                yield from ((path, site, site.node) for site in sites if isinstance(site.node, ast.Call))

    def parents(self, scope: ast.AST) -> dict[ast.AST, ast.AST]:
        """Every node of a function or a module, but for the bodies of inner functions, with the node that holds it."""
        if scope not in self._parents:
            parents = self._parents[scope] = {}
            waiting = [scope]
            while waiting:
                holder = waiting.pop()
                for node in ast.iter_child_nodes(holder):
                    parents[node] = holder
                    if not isinstance(node, (ast.Name, ast.Constant, *_SCOPES)):
                        waiting.append(node)
        return self._parents[scope]

    def parent(self, site: Site, node: ast.AST | None = None) -> ast.AST | None:
        return self.parents(site.scope).get(node or site.node)

    def kept_as(self, site: Site, node: ast.AST) -> str | None:
        """The variable that an expression is assigned to."""
        holder = self.parent(site, node)
        targets = holder.targets if isinstance(holder, ast.Assign) else [getattr(holder, "target", None)]
        is_value = isinstance(holder, ast.Assign | ast.AnnAssign) and holder.value is node
        return targets[0].id if is_value and len(targets) == 1 and isinstance(targets[0], ast.Name) else None

    def reads(self, scope: ast.AST, variable: str) -> list[ast.Name]:
        """Where a variable is named in a scope, in the order of the lines."""
        names = [node for node in self.parents(scope) if isinstance(node, ast.Name) and node.id == variable]
        return sorted(names, key=place_of)


def place_of(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 1), getattr(node, "col_offset", 0)


def last_name(node: ast.AST | None) -> str:
    """`c` for `a.b.c`, and for `a.b.c(d)`."""
    if isinstance(node, ast.Call):
        node = node.func
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""
