"""Stopping code that runs too long. A tracer or a signal would be defeated by a bare `except:`."""

import ast
import math
import time
from pathlib import Path
from types import CodeType

FILE_NAME = "<code>"
CHECK = "__check_deadline__"
_CANCEL_POLL_SECONDS = 0.05


class Stopped(BaseException):
    pass


class Deadline:
    def __init__(self, seconds: float, cancel_file: Path) -> None:
        self.reason = ""
        self._seconds, self._cancel_file = seconds, cancel_file
        self._end = time.monotonic() + seconds
        self._next_look = 0.0

    def check(self) -> bool:
        if time.monotonic() >= self._next_look:
            if time.monotonic() > self._end:
                self.reason = self.reason or f"The code was stopped at its timeout of {self._seconds:g} s."
            elif self._cancel_file.exists():
                self.reason = self.reason or "The code was cancelled."
            if self.reason:
                raise Stopped(self.reason)
            self._next_look = min(time.monotonic() + _CANCEL_POLL_SECONDS, self._end)
        return True

    def lift(self) -> None:
        """The handlers and operators that the code defined go on being called."""
        self._next_look = math.inf


def compiled(code: str) -> CodeType:
    """With a check in each loop, function and `except`."""
    tree = ast.parse(code, FILE_NAME)
    for node in list(ast.walk(tree)):
        call = ast.Call(ast.Name(CHECK, ast.Load()), [], [])
        if isinstance(node, ast.comprehension):
            node.ifs.insert(0, ast.copy_location(call, node.iter))
        elif isinstance(node, ast.For | ast.While | ast.ExceptHandler):
            node.body.insert(0, ast.copy_location(ast.Expr(call), node))
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            node.body.insert(ast.get_docstring(node) is not None, ast.copy_location(ast.Expr(call), node))
        elif isinstance(node, ast.Lambda):
            node.body = ast.copy_location(ast.BoolOp(ast.And(), [call, node.body]), node.body)
    return compile(ast.fix_missing_locations(tree), FILE_NAME, "exec", dont_inherit=True)
