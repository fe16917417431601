"""The properties that Python gave a class, as they were declared."""

import contextlib
import typing
from functools import cache
from typing import Any

import bpy

_Definition: Any = type(bpy.props.BoolProperty())


def definitions(cls: Any) -> dict[str, dict[str, Any]]:
    """The keywords of each property that Python gave a class."""
    return _keywords(cls)


def kind_of(cls: Any, name: str) -> str:
    """Such as BoolProperty."""
    return str(_declared(cls)[name].function.__name__) if name in _declared(cls) else ""


@cache
def _keywords(cls: Any) -> dict[str, dict[str, Any]]:
    return {name: each.keywords for name, each in _declared(cls).items()}


@cache
def _declared(cls: Any) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        found |= vars(base)
        found |= getattr(base, "__annotations__", {})
    if any(isinstance(each, str) and "Property(" in each for each in found.values()):
        with contextlib.suppress(Exception):  # Annotations that were put off; Blender reads them the same way.
            found |= typing.get_type_hints(cls)
    return {name: each for name, each in found.items() if isinstance(each, _Definition)}
