"""The Python names that a release's docs, guides and templates show. Only those are promised.

`module:name` is something to import, `module:Class.member` a member of it, and `module:function().member` a member of
what it returns, whatever that class is called.
"""

import importlib
import inspect
import pkgutil
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_PAGES = ("README.md", "docs/*.md", "guides/topics/*.md", "templates/**/*.md", "templates/**/*.py")
# A witness of the catalogue imports from three dots up, and a guide's example from `idioms`.
_IMPORT = re.compile(r"from (?:witness\b\.?|\.\.\.|(?=idioms\.))([\w.]*) import ([\w, ]+)")


def names(root: Path) -> list[str]:
    found: set[str] = set()
    for page in (page for pattern in _PAGES for page in root.glob(pattern)):
        text = page.read_text("utf-8")
        code = text if page.suffix == ".py" else "\n".join(each for _, each in re.findall(r"(?s)(`+)(.*?)\1", text))
        words = set(re.findall(r"\b[A-Za-z]\w*", code))
        for name in _importable(code, words, root):
            value = resolve(name)
            owner = name if isinstance(value, type) else f"{name}()"
            found |= {name, *(f"{owner}.{member}" for member in words & _members(_class_of(value)))}
    return sorted(found)


def _importable(code: str, words: set[str], root: Path) -> Iterator[str]:
    for path, imported in _IMPORT.findall(code):
        module = f"witness.{path}".rstrip(".")
        for name in re.findall(r"\w+", imported):
            if root.joinpath(*path.split("."), f"{name}.py").is_file():  # As `shapes`, and then `shapes.box(...)`.
                yield from (f"{module}.{name}:{used}" for used in re.findall(rf"\b{name}\.(\w+)", code))
            else:
                yield f"{module}:{name}"
    # A package that the page names, as `render_probe`, with those of its exports that the page names too.
    for module in ("witness", *(f"witness.{word}" for word in words if (root / word / "__init__.py").is_file())):
        if "__all__" in root.joinpath(*module.split(".")[1:], "__init__.py").read_text("utf-8"):
            yield from (f"{module}:{name}" for name in words & set(importlib.import_module(module).__all__))


def _class_of(value: Any) -> Any:
    return value.__annotations__.get("return") if inspect.isfunction(value) else value


def _members(kind: Any) -> set[str]:
    """Of one of our classes, with what its instances are given."""
    found: set[str] = set()
    for each in kind.__mro__ if isinstance(kind, type) else ():
        if each.__module__.startswith("witness"):
            found |= {*vars(each), *inspect.get_annotations(each)}
            found |= set(re.findall(r"\bself\.(\w+)(?=(?:: [^=\n]+|(?:, self\.\w+)*) = )", inspect.getsource(each)))
            # What a descriptor gives, as the `of` in `self.gate.of(...)`.
            for given in re.findall(r'def __get__\(.*\) -> "(\w+)"', inspect.getsource(each)):
                found |= _members(getattr(inspect.getmodule(each), given))
    return found


def resolve(name: str) -> Any:
    """What a name stands for today; None for a field. Raises ImportError or AttributeError if it is gone."""
    module, _, path = name.partition(":")
    outer, _, member = path.partition(".")
    value = pkgutil.resolve_name(f"{module}:{outer.removesuffix('()')}")
    if member and member not in _members(_class_of(value)):
        raise AttributeError(name)
    return getattr(_class_of(value), member, None) if member else value
