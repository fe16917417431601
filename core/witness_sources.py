"""Telling from its text whether a file may hold a witness, since importing it would run it."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

_FRAMEWORK = (b"Witness", b"from witness")
_DERIVES = re.compile(rb"^\s*class \w+\(", re.MULTILINE)
# A subclass of a base that is installed somewhere else shows only by its shape.
_MEASURES = re.compile(rb"\bdef measure\(.*\bself\.\w+\.(of|watching)\(", re.DOTALL)


def mentions_framework(path: Path) -> bool:
    """A file that cannot be read counts, so that it is reported."""
    try:
        return any(word in _text(path) for word in _FRAMEWORK)
    except OSError:
        return True


def derives_from_witness(path: Path, seen: frozenset[Path] = frozenset()) -> bool:
    """Whether a class in it has its base from a file that may hold one, through any number of files."""
    try:
        if path in seen or not _DERIVES.search(text := _text(path)):
            return False
        if _MEASURES.search(text):
            return True
        sources = list(_files_of_bases(ast.parse(path.read_bytes()), path))
    except (OSError, SyntaxError, ValueError, RecursionError):
        # Its neighbours cannot be followed, so any that it names will do.
        return _names_a_witness_file(path)
    return any(mentions_framework(each) or derives_from_witness(each, seen | {path}) for each in sources)


def _text(path: Path) -> bytes:
    # Without the zeros a file saved as UTF-16 is found too, and then reported as unreadable.
    return path.read_bytes().replace(b"\0", b"")


def _names_a_witness_file(path: Path) -> bool:
    try:
        names = re.findall(rb"^(?:from|import) \.?(\w+)", _text(path), re.MULTILINE)
    except OSError:
        return False
    return any(
        file.is_file() and mentions_framework(file) for file in (path.with_name(f"{n.decode()}.py") for n in names)
    )


def _files_of_bases(tree: ast.Module, path: Path) -> Iterator[Path]:
    bases = {ast.unparse(base) for node in ast.walk(tree) if isinstance(node, ast.ClassDef) for base in node.bases}
    roots = {re.split(r"\W", base)[0] for base in bases} | {"*"}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, module = (node.level, node.module or "") if isinstance(node, ast.ImportFrom) else (0, "")
            package = path.parent.joinpath(*[".."] * max(level - 1, 0), *module.split(".")).resolve()
            for alias in (each for each in node.names if (each.asname or each.name.partition(".")[0]) in roots):
                places = [package.joinpath(*alias.name.split(".")), *([package] if module else [])]
                files = (file for each in places for file in (Path(f"{each}.py"), each / "__init__.py"))
                yield from filter(Path.is_file, files)
