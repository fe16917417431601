"""Standing between an add-on and the parts of Blender that need a window."""

import sys
from collections.abc import Callable, Mapping
from types import FrameType, FunctionType
from typing import Any

# Given the struct and a way to read what it really has under that name, what to answer.
Answer = Callable[[Any, Callable[[], Any]], Any]

_CALL = (lambda function, arguments, keywords: function(*arguments, **keywords)).__code__


def override(struct_type: Any, answers: Mapping[str, Answer]) -> None:
    """Setting an attribute on the class would not do: Blender looks among a struct's RNA members first."""
    real = struct_type.__getattribute__

    def __getattribute__(self: Any, name: str) -> Any:
        answer = answers.get(name)
        return answer(self, lambda: real(self, name)) if answer else real(self, name)

    struct_type.__getattribute__ = __getattribute__


def method(function: Callable[..., Any]) -> Answer:
    """Answer with a function that takes the struct first."""
    return lambda struct, _: lambda *arguments, **keywords: function(struct, *arguments, **keywords)


def call_as_caller(name: str, function: Any, arguments: tuple[Any, ...], keywords: Mapping[str, Any]) -> Any:
    """Pass a call on from a frame at the file and line of whoever called the caller.

    Blender prints the innermost line beside a complaint, which must be the add-on's. The frame takes `name`, so
    that the stack of a crash says which call it was.
    """
    caller: FrameType = sys._getframe(2)
    code = _CALL.replace(co_filename=caller.f_code.co_filename, co_firstlineno=caller.f_lineno, co_name=name)
    return FunctionType(code, caller.f_globals)(function, arguments, keywords)
