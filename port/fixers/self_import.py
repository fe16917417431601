"""`from tally.tools import count` becomes `from .tools import count`, and `import tools` `from . import tools`."""

import ast
from pathlib import Path

from ...lint.addon import Extension, extension_of
from ...lint.rules.self_import import has_module, is_own_module
from ..context import FixContext, expect_node, require


def fix(ctx: FixContext) -> None:
    node, addon, path = ctx.node, require(extension_of(ctx.trace)), require(ctx.trace.path)
    if isinstance(node, ast.ImportFrom):
        text = ctx.layout.text(node)
        return ctx.replace(node, text.replace(node.module or "", _relative(addon, path, node.module or ""), 1))
    statements = []
    for alias in expect_node(ast.Import, node).names:
        if not is_own_module(ctx.trace, addon, alias.name.partition(".")[0]):
            statements.append(f"import {ast.unparse(alias)}")
            continue
        require(alias.asname or "." not in alias.name)  # `import a.b` binds the package.
        relative = _relative(addon, path, alias.name)
        package, _, name = relative.rpartition(".")
        require(name)
        package = package if package.strip(".") else f"{package}."
        imported = name if alias.asname in (None, name) else f"{name} as {alias.asname}"
        statements.append(f"from {package} import {imported}")
    joint = f"\n{ctx.layout.indent_of(node)}" if ctx.layout.starts_line(node) else "; "
    return ctx.replace(node, joint.join(statements))


def _relative(addon: Extension, importer: Path, module: str) -> str:
    """`tally.tools` is `..tools` to a file one folder down, and `tools` is `.tools` to the file beside it."""
    top, _, rest = module.partition(".")
    to_root = "." * len(importer.relative_to(addon.root).parts)
    if has_module(importer.parent, top) and not (top == addon.id and has_module(addon.root, rest.partition(".")[0])):
        return f".{module}"
    return to_root + (rest if top == addon.id and not (has_module(addon.root, top) and not rest) else module)
