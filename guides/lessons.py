"""The code that a built-in witness recommends."""

import ast
import re

from ..core.description import dashed, underscored
from ..core.paths import CATALOGUE_FOLDER
from ..lint import replacements
from .guide import guide_for

_MOST_EXAMPLES = 2
_MOST_LINES = 6


def ways_to_write(witness: str) -> tuple[list[str], tuple[str, ...], str]:
    """Lines to write, the snippets that it calls, and its guide."""
    path = (
        next(CATALOGUE_FOLDER.glob(f"*/{underscored(witness)}.py"), None)
        if witness.replace("-", "").isalnum()
        else None
    )
    if path is None:
        return [], (), ""
    source = path.read_text("utf-8")
    examples = [each.new.strip() for each in replacements.entries() if each.witness == witness]
    snippets = tuple(map(dashed, re.findall(r"(?m)^from \.+idioms\.(\w+) import", source)))
    return examples[:_MOST_EXAMPLES] or _own_lines(ast.parse(source)), snippets, guide_for(witness)


def _own_lines(tree: ast.Module) -> list[str]:
    """Its statements that use a name which its docstring quotes, as they run when no falsifier is chosen."""
    classes = [each for each in tree.body if isinstance(each, ast.ClassDef)]
    quoted = re.findall(r"`([^`]+)`", " ".join(ast.get_docstring(each) or "" for each in classes))
    names = {name for each in quoted for name in re.findall(r"(\w+)(?=[(=\[]|$)", each)}
    statements = [each for each in ast.walk(_Sound(classes).visit(tree)) if isinstance(each, ast.Assign | ast.Expr)]
    lines = [
        text
        for each in sorted(statements, key=lambda each: each.lineno)
        if names & {getattr(node, "attr", getattr(node, "arg", "")) for node in ast.walk(each)}
        and not re.search(r"\byield\b|\bself\b|^_ =", text := ast.unparse(each))
    ]
    return ["\n".join(list(dict.fromkeys(lines))[:_MOST_LINES])] if lines else []


class _Sound(ast.NodeTransformer):
    """Takes out each falsifier's branch, and what is only run to see it raise."""

    def __init__(self, classes: list[ast.ClassDef]) -> None:
        declared = [each for cls in classes for each in cls.body if isinstance(each, ast.Assign)]
        calls = {f"self.{ast.unparse(each.targets[0])}": ast.unparse(each.value) for each in declared}
        self._mistakes = {name for name, call in calls.items() if call.startswith("Falsifier(")}
        self._raising = {f"{name}.watching()" for name, call in calls.items() if "raises=" in call}

    def _branch(self, node: ast.If | ast.IfExp) -> object:
        self.generic_visit(node)
        test = ast.unparse(node.test)
        if self._mistakes.isdisjoint(re.findall(r"self\.\w+", test)):
            return node if isinstance(node, ast.IfExp) or "self.on(" not in test else None
        if test.removeprefix("not ") in self._mistakes:
            return node.body if test.startswith("not ") else node.orelse
        return node if isinstance(node, ast.IfExp) else None

    visit_If = visit_IfExp = _branch

    def visit_With(self, node: ast.With) -> object:
        return None if ast.unparse(node.items[0]) in self._raising else self.generic_visit(node)
