"""The files that a still is made from, and a digest that changes only when their code does."""

import ast
import functools
import hashlib
from collections.abc import Iterator
from pathlib import Path

from ...core.paths import PACKAGE_ROOT

_STUDIO = PACKAGE_ROOT / "worker" / "stills.py"
# The rest of the package checks and measures: it decides whether there is a picture, never how it looks.
_PICTORIAL = tuple(PACKAGE_ROOT / name for name in ("modeling", "idioms", "witnesses"))
_FRAMEWORK = tuple(path.parent for path in PACKAGE_ROOT.glob("*/__init__.py"))


def still_digest(witness_file: Path) -> str:
    """The same on every Python, system and checkout, whatever the comments, docstrings, type hints and formatting."""
    files: set[Path] = set()
    waiting = [witness_file, _STUDIO]
    while waiting:
        if (path := waiting.pop()) not in files:
            files.add(path)
            waiting += filter(_bears_on_the_picture, imported_by(path))
    scenes = [scene for scene in _blend_files(witness_file) if scene.is_file()]
    digests = [*(_code_digest(path.read_bytes()) for path in files), *(_digest(path.read_bytes()) for path in scenes)]
    return _digest(" ".join(sorted(digests)).encode())[:16]


def imported_by(path: Path) -> list[Path]:
    """The files of this package, or beside `path`, that it imports itself."""
    found = []
    for level, words in _imports(path.read_bytes()):
        if level:
            base = path.parents[level - 1].joinpath(*words)
        else:
            base = PACKAGE_ROOT.joinpath(*words[1:]) if words[0] == "witness" else path.parent.joinpath(*words)
        found += [file for file in (base.parent / f"{base.name}.py", base / "__init__.py") if file.is_file()]
    return list(dict.fromkeys(found))


def _bears_on_the_picture(path: Path) -> bool:
    if any(path.is_relative_to(folder) for folder in _FRAMEWORK):
        return any(path.is_relative_to(folder) for folder in _PICTORIAL)
    return path.parent != PACKAGE_ROOT


def _blend_files(path: Path) -> Iterator[Path]:
    for node in ast.walk(_parsed(path.read_bytes())):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value.endswith(".blend"):
            yield path.parent / node.value


@functools.cache
def _parsed(source: bytes) -> ast.Module:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError):  # The worker's Python may be newer than this one. Every byte counts then.
        return ast.Module([ast.Expr(ast.Constant(source))], [])


@functools.cache
def _imports(source: bytes) -> list[tuple[int, list[str]]]:
    """Each dotted name that may be a module, with its number of leading dots."""
    names: list[tuple[int, list[str]]] = []
    for node in ast.walk(_parsed(source)):
        if isinstance(node, ast.Import):
            names += [(0, alias.name.split(".")) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = node.module.split(".") if node.module else []
            names += [(node.level, module), *((node.level, [*module, alias.name]) for alias in node.names)]
    return names


@functools.cache
def _code_digest(source: bytes) -> str:
    return _digest(_spelled(_parsed(source)).encode())


def _spelled(node: object) -> str:
    """Like `ast.dump`, whose text differs between Pythons: each adds fields, which stay empty in portable code."""
    if isinstance(node, list):
        return f"[{','.join(_spelled(item) for item in node if not _is_inert(item))}]"
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):  # Some Pythons pad these with empty text.
        return "f" + _spelled([part for part in node.values if getattr(part, "value", None) != ""])
    if isinstance(node, ast.arg):
        return node.arg
    if isinstance(node, ast.AnnAssign) and node.value:
        return _spelled(ast.Assign([node.target], node.value))
    if isinstance(node, ast.AST):
        filled = {name: value for name, value in ast.iter_fields(node) if value not in (None, [])}
        fields = [f"{name}={_spelled(value)}" for name, value in filled.items() if name != "returns"]
        return f"{type(node).__name__}({','.join(sorted(fields))})"
    return ascii(node)


def _is_inert(node: object) -> bool:
    """An import for type hints, a docstring, or any other text that stands as a statement."""
    if isinstance(node, ast.ImportFrom):
        return node.module in ("typing", "collections.abc", "numpy.typing")
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
