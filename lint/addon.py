"""The extension that a file belongs to, for the rules on packaging."""

import ast
from pathlib import Path
from typing import NamedTuple

from ..analysis.trace import Site, Trace

_BRANCHES = (ast.If, ast.IfExp, ast.BoolOp, ast.Try, ast.Match, ast.While, ast.Lambda)


class Extension(NamedTuple):
    root: Path
    id: str
    wheels: str


def extension_of(trace: Trace) -> Extension | None:
    """None too for a file that does not run as a part of it, such as a test or a build script."""
    root, manifest = trace.project.root, trace.project.manifest
    if root is None or trace.path is None or "id" not in manifest or not trace.path.is_relative_to(root):
        return None
    is_test = not {"test", "tests"}.isdisjoint(trace.path.relative_to(root).parts)
    # One with a relative import cannot run any other way.
    is_loaded = trace.is_imported or any(getattr(site.node, "level", 0) for site in trace.sites[ast.ImportFrom])
    return Extension(root, str(manifest["id"]), str(manifest.get("wheels", ""))) if is_loaded and not is_test else None


def branches_around(trace: Trace, site: Site, node: ast.AST | None = None) -> list[ast.AST]:
    """What decides, within its function, whether a piece of code runs or its failure is seen."""
    found: list[ast.AST] = []
    node = node or site.node
    while (holder := trace.parent(site, node)) is not None:
        is_first = node is getattr(holder, "test", None) or (
            isinstance(holder, ast.BoolOp) and node is holder.values[0]
        )
        if isinstance(holder, _BRANCHES) and not is_first:
            found.append(holder)
        node = holder
    return found
