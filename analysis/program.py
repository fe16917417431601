"""What the analysis has learned of a project as a whole. These tables only grow, and are its result."""

import ast
from pathlib import Path

from .definitions import Function, OwnModule
from .index import ProjectIndex
from .project import Project
from .registry import Registry
from .trace import Trace


class Program:
    """A project's modules, functions and calls, on the releases of `target`."""

    def __init__(self, project: Project, target: int) -> None:
        self.project, self.target = project, target
        self.registry = Registry(project.known)
        self.index = ProjectIndex()
        self.modules: dict[Path | None, OwnModule] = {}
        self.module_of: dict[Trace, OwnModule] = {}
        self.functions: dict[ast.AST, Function] = {}  # By their `def`.
        self.functions_by_name: dict[str, list[Function]] = {}
        self.lambdas: dict[ast.AST, ast.FunctionDef] = {}  # The `def` that each stands for.
        self.callees: dict[ast.AST, dict[Function, int]] = {}  # What each call reaches, and on which releases.
        self.unfollowed_members: set[str] = set()  # Each `x.name` of an unknown `x` that may mean a function.

    def declares(self, name: str) -> bool:
        """Whether a class or a command line of the project's own has a member of this name."""
        return name in self.registry.members or name in self.index.fields
