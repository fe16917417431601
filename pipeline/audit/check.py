"""What a check of the audit is: its words, its finder and its repair."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .asset import Asset
    from .subject import Hit, Hits, Subject


class LazyModule:
    """Imports a module when one of its functions is first called: they need Blender, and the reports have none."""

    def __init__(self, name: str) -> None:
        self._name = f".{name}"

    def __getattr__(self, function: str) -> Callable[..., Any]:
        return lambda *arguments: getattr(importlib.import_module(self._name, __package__), function)(*arguments)


@dataclass(frozen=True)
class MeshFix:
    """An edit of a BMesh, tried on a copy first. `possible` is whether the edit has anything to work on."""

    edit: Callable[[Any, Subject, Hit], None]
    possible: Callable[[Subject, Hit], bool] = lambda subject, hit: hit.count > 0
    merges_vertices: bool = False
    flips_faces: bool = False


@dataclass(frozen=True)
class ObjectFix:
    """A change to the object itself. `possible` is whether it is safe."""

    apply: Callable[[Asset, Subject], None]
    possible: Callable[[Asset, Subject], bool]


@dataclass(frozen=True)
class AuditCheck:
    """`one` and `many` follow a count. `repair` says what `fix` does, and is empty where no repair is safe.

    `in_mesh` is asked of each mesh, or with `mesh_kind` of each that has that role; `in_asset` once, of the whole.
    `unmeant` narrows a mesh's hit to what was hardly done on purpose, unless the profile names the check.
    """

    name: str
    one: str
    many: str
    advice: str
    repair: str = ""
    _: KW_ONLY
    in_mesh: Callable[[Subject], Hit] | None = None
    mesh_kind: str = ""
    in_asset: Callable[[Asset], Hits] | None = None
    unmeant: Callable[[Asset, Subject, Hit], Hit] | None = None
    fix: MeshFix | ObjectFix | None = None

    def counted(self, count: int) -> str:
        return f"{count:,} {self.one if count == 1 else self.many}"
