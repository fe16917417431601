"""The Extensions Platform's review rules that can be read off an extension's manifest and source."""

import ast
import contextlib
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ..analysis.sources import parse_newest
from ..core.diagnostics import Diagnostic
from .source import MANIFEST

LICENCE = "SPDX:GPL-3.0-or-later"
_NETWORK = re.compile(
    r"(requests|urllib3|httpx|aiohttp|websockets?|ftplib|smtplib|http\.(client|server)|xmlrpc\.\w+)(\..*)?"
    r"|urllib\.request\.(urlopen|urlretrieve|build_opener)|socket\.(socket|create_connection|create_server)"
)
_FILES = re.compile(r"bpy_extras\.io_utils\.(Import|Export)Helper|.*\.fileselect_add|bpy\.ops\.(im|ex)port_\w+\.\w+")
_THREADS = re.compile(r"threading\.(Thread|Timer)|concurrent\.futures\.ThreadPoolExecutor")
_SEARCH_PATH = re.compile(r"sys\.path\.(append|insert|extend)|site\.addsitedir")


def breaches(manifest: Mapping[str, Any], root: Path, loaded: set[Path]) -> Iterator[Diagnostic]:
    """`loaded` are the files that enabling it ran. What they import counts too; its tests and scripts do not.

    What is not certain is a warning, and left to a reviewer.
    """
    if "blender" in str(manifest.get("name", "")).lower():
        yield Diagnostic(f'the name {manifest["name"]!r} may not have "Blender" in it', MANIFEST)
    if LICENCE not in manifest.get("license", ()):
        yield Diagnostic(f'license must hold "{LICENCE}"', MANIFEST)
    first_of: dict[str, tuple[str, str, int]] = {}
    asks_online = False
    for path, tree in _reachable(loaded):
        for line, name, node in _uses(tree):
            place = (path.relative_to(root).as_posix(), line)
            asks_online |= name.endswith(".online_access")
            if permission := _permission_for(name, node):
                first_of.setdefault(permission, (name, *place))
            elif name in ("pip", "ensurepip") or (name.startswith("subprocess.") and "'pip'" in ast.unparse(node)):
                yield Diagnostic("it may not run pip; bundle wheels", *place)
            elif name in ("exec", "eval") or _THREADS.fullmatch(name) or _SEARCH_PATH.fullmatch(name):
                yield Diagnostic(f"the platform's reviewers may refuse {name}", *place, is_error=False)
    for permission, (name, file, line) in first_of.items():
        if permission not in manifest.get("permissions", {}):
            yield Diagnostic(f"{name} needs `{permission}` under [permissions] in {MANIFEST}", file, line)
    if "network" in first_of and not asks_online:
        name, file, line = first_of["network"]
        yield Diagnostic(f"{name} uses the network, and nothing asks bpy.app.online_access", file, line)


def violations(listed: list[str], root: Path, loaded: set[Path]) -> list[Diagnostic]:
    """Blender's own "Policy violation" lines, each at the import or the change of `sys.path` that it is about."""
    changes: list[tuple[str, int, str]] = []
    imports: list[tuple[str, int, str]] = []
    for path, tree in _reachable(loaded):
        file = path.relative_to(root).as_posix()
        changes += [(file, line, ast.unparse(node)) for line, name, node in _uses(tree) if _SEARCH_PATH.fullmatch(name)]
        imports += [(file, line, name) for line, name in sorted(_absolute_imports(tree))]
    found = []
    for text in listed:
        kind, _, subject = text.partition(": ")
        if kind.endswith("sys.path"):
            folder = Path(subject).name
            places = [each for each in changes if len(changes) == 1 or (folder and f"{folder}'" in each[2])]
        elif f"{kind}: {subject.rpartition('.')[0]}" in listed:
            continue  # A bundled package may have hundreds of modules.
        else:
            places = [each for each in imports if each[2].partition(".")[0] == subject]
        found.append(Diagnostic(text, *places[0][:2]) if places else Diagnostic(text))
    return found


def _absolute_imports(tree: ast.Module) -> Iterator[tuple[int, str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, each.name) for each in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.lineno, node.module or ""


def _permission_for(name: str, node: ast.AST) -> str:
    if _NETWORK.fullmatch(name):
        return "network"
    if name.endswith("window_manager.clipboard") or name in ("wm.clipboard", "pyperclip.copy", "pyperclip.paste"):
        return "clipboard"
    subtypes = [getattr(each.value, "value", "") for each in getattr(node, "keywords", ()) if each.arg == "subtype"]
    return "files" if _FILES.fullmatch(name) or subtypes in (["FILE_PATH"], ["DIR_PATH"]) else ""


def _uses(tree: ast.Module) -> list[tuple[int, str, ast.AST]]:
    """Each dotted name that is used, spelled as it was imported, with its call if it is called."""
    imported: dict[str, str] = {}
    inner: set[ast.AST] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imported |= {each.asname: each.name for each in node.names if each.asname}
        elif isinstance(node, ast.ImportFrom):
            start = "." * node.level + (node.module or "")
            imported |= {each.asname or each.name: f"{start}.{each.name}" for each in node.names}
        elif isinstance(node, ast.Attribute | ast.Call):
            inner.add(node.value if isinstance(node, ast.Attribute) else node.func)
    modules = {
        each.name.partition(".")[0] for node in ast.walk(tree) if isinstance(node, ast.Import) for each in node.names
    }
    uses: list[tuple[int, str, ast.AST]] = []
    for node in ast.walk(tree):
        named = node.func if isinstance(node, ast.Call) else node
        if isinstance(named, ast.Attribute | ast.Name) and (node is not named or node not in inner):
            first, dot, rest = ast.unparse(named).partition(".")
            name = imported.get(first, first) + dot + rest
            # A variable may be called `requests` or `socket` too.
            if first in imported or first in modules or not (_NETWORK.fullmatch(name) or name in ("pip", "ensurepip")):
                uses.append((named.lineno, name, node))
    return sorted(uses, key=lambda each: each[0])


def _reachable(loaded: set[Path]) -> Iterator[tuple[Path, ast.Module]]:
    waiting, seen = sorted(loaded, reverse=True), set(loaded)
    while waiting:
        path = waiting.pop()
        with contextlib.suppress(SyntaxError, ValueError):  # The linter reports it.
            tree = parse_newest(path.read_bytes())
            yield path, tree
            for node in ast.walk(tree):
                if isinstance(node, ast.ImportFrom) and 0 < node.level <= len(path.parents):
                    stem = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
                    stems = [stem, *(stem / each.name for each in node.names)]
                    files = {file for each in stems for file in (Path(f"{each}.py"), each / "__init__.py")}
                    found = sorted(file for file in files - seen if file.is_file())
                    seen.update(found)
                    waiting += found
