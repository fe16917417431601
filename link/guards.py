"""The operators that undo cannot take back, kept from running code. This stops mistakes, and is no sandbox."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import bpy

from . import side_effects, undo_steps

_UNDO = "would defeat the rollback; use the undo tool"
_REPLACES = "would replace the person's file; delete objects instead, or ask them to open it"
_PUSH_ANYWAY = ("image.", "paint.", "sculpt.")  # Their undo steps must not push the person's oldest out.
_REFUSED = {
    "ed": dict.fromkeys(("undo", "redo", "undo_redo", "undo_history"), _UNDO),
    "wm": {"quit_blender": "would end Blender"},
}
_REFUSED_WHEN_LIVE = {
    **dict.fromkeys(("open_mainfile", "revert_mainfile", "read_homefile", "read_factory_settings"), _REPLACES),
    **dict.fromkeys(("recover_last_session", "recover_auto_save"), _REPLACES),
    **dict.fromkeys(
        ("read_userpref", "read_factory_userpref", "save_userpref", "save_homefile"),
        "would replace the person's settings",
    ),
    **dict.fromkeys(("save_mainfile", "save_as_mainfile"), "would save for the person; save a copy with copy=True"),
}


class _WithoutUndo:
    """An operator that pushes no undo step of its own, even if it is called with `True`."""

    def __init__(self, operator: Any, name: str) -> None:
        self._operator, self._name = operator, name

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        side_effects.note_operator(self._name, keywords)
        with undo_steps.unlimited() if self._name.startswith(_PUSH_ANYWAY) else nullcontext():
            return self._operator(*(each for each in arguments if each is not True), **keywords)

    def __getattribute__(self, name: str) -> Any:
        """Also `__doc__`, from which code reads an operator's keywords."""
        return object.__getattribute__(self, name) if name in ("_operator", "_name") else getattr(self._operator, name)

    def __repr__(self) -> str:
        return repr(self._operator)


class _Guarded:
    """Stands in for one family of `bpy.ops`."""

    def __init__(self, name: str, refused: dict[str, str]) -> None:
        self._name, self._family, self._refused = name, getattr(bpy.ops, name), refused

    def __dir__(self) -> list[str]:
        return dir(self._family)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        operator = _WithoutUndo(getattr(self._family, name), f"{self._name}.{name}")
        if name == "undo_push":
            return lambda *_, **__: {"FINISHED"}  # All of the code is one step.
        if name not in self._refused:
            return operator

        def call(*arguments: Any, **keywords: Any) -> Any:
            if keywords.get("copy") and keywords.get("filepath", bpy.data.filepath) != bpy.data.filepath:
                return operator(*arguments, **keywords)
            raise PermissionError(f"bpy.ops.{self._name}.{name} {self._refused[name]}")

        return call


@contextmanager
def guarded(is_live: bool) -> Iterator[None]:
    refused = {name: _REFUSED.get(name, {}) for name in dir(bpy.ops)}
    if is_live:
        refused["wm"] = _REFUSED["wm"] | _REFUSED_WHEN_LIVE
    vars(bpy.ops).update({name: _Guarded(name, names) for name, names in refused.items()})
    try:
        yield
    finally:
        for name in refused:
            vars(bpy.ops).pop(name, None)
