"""`bl_info` read after an extension was imported."""

import ast
import re
from collections.abc import Iterator

from ...analysis.index import FileIndex
from ...analysis.trace import Site, Trace, last_name, place_of
from ..addon import Extension, branches_around, extension_of
from ..rule import Rule, Violation

_OWN_MODULE = re.compile(r"(sys\.)?modules\[__package__\]")
_ASKS = re.compile(r"bl_info|bl_ext|extension|version|globals|__package__", re.IGNORECASE)
_ADVICE = "Read blender_manifest.toml with tomllib, or copy what you need out of bl_info while the module is imported."


def _is_read(trace: Trace, addon: Extension, node: ast.AST) -> bool:
    depth = len((trace.path or addon.root).relative_to(addon.root).parts)
    if isinstance(node, ast.ImportFrom):
        return node.level == depth and not node.module and any(each.name == "bl_info" for each in node.names)
    if last_name(node) != "bl_info" or not isinstance(getattr(node, "ctx", None), ast.Load):
        return False
    if isinstance(node, ast.Attribute):
        return depth == 1 and bool(_OWN_MODULE.fullmatch(ast.unparse(node.value)))
    return trace.path == addon.root / "__init__.py"


def _is_guarded(trace: Trace, site: Site) -> bool:
    around = branches_around(trace, site)
    around += [
        each
        for each in getattr(site.scope, "body", ())
        if isinstance(each, ast.If) and isinstance(each.body[-1], ast.Return) and place_of(each) < place_of(site.node)
    ]
    return any(not hasattr(each, "test") or _ASKS.search(ast.unparse(each.test)) for each in around)


def _functions(body: list[ast.stmt]) -> Iterator[ast.FunctionDef]:
    for node in body:
        if isinstance(node, ast.FunctionDef):
            yield node
        yield from _functions([*getattr(node, "body", ()), *getattr(node, "orelse", ())])


def check(trace: Trace) -> Iterator[Violation]:
    if not trace.index.has("bl_info") or (addon := extension_of(trace)) is None:
        return
    # What is called while the package is imported still finds it.
    early = {
        name for name, sites in trace.called.items() for site in sites if not isinstance(site.scope, ast.FunctionDef)
    }
    for function in _functions(trace.tree.body):
        if function.name in early - {"register"} or not FileIndex([function]).has("bl_info"):
            continue
        names = trace.reads(function, "bl_info")
        is_local = any(isinstance(each.ctx, ast.Store) for each in names) or "bl_info" in ast.unparse(function.args)
        for node in () if is_local else trace.parents(function):
            site = Site(node, function, (), trace.target, ())
            if _is_read(trace, addon, node) and not _is_guarded(trace, site):
                yield Violation(site, "bl_info is deleted from an extension once it has been imported", _ADVICE)


RULE = Rule(
    name="bl-info-read",
    severity="error",
    summary="In an extension, do not read `bl_info` at run time.",
    reason="""
        Blender deletes `bl_info` from an extension's module between importing it and calling `register`. A function
        that reads it then raises NameError, ImportError or AttributeError.
    """,
    bad="""
        bl_info = {"name": "Tally", "version": (1, 2, 0)}


        def register():
            print("Tally", bl_info["version"])
    """,
    good="""
        bl_info = {"name": "Tally", "version": (1, 2, 0)}
        VERSION = bl_info["version"]


        def register():
            print("Tally", VERSION)
    """,
    extension="tally",
    check=check,
    raises=("name 'bl_info' is not defined",),
)
