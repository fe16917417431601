"""The worker's output."""

import contextlib
import ctypes
import os
import sys
from pathlib import Path


def open_log(path: Path) -> int:
    """In binary, or Windows would add a second carriage return to each line that Python prints."""
    return os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0))


def flush() -> None:
    """Blender's C code buffers its output too, which would otherwise turn up in a later job's log."""
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(Exception):
            stream.flush()
    with contextlib.suppress(OSError, AttributeError):
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)


def unbuffer() -> None:
    """So that what Blender's C code prints, and the line of Python that it then names, come in that order."""
    with contextlib.suppress(OSError, AttributeError, ValueError):
        if sys.platform == "win32":
            runtime = ctypes.CDLL("ucrtbase")
            runtime.__acrt_iob_func.restype = ctypes.c_void_p
            output, no_buffer = ctypes.c_void_p(runtime.__acrt_iob_func(1)), 4
        else:
            runtime = ctypes.CDLL(None)
            name = "__stdoutp" if sys.platform == "darwin" else "stdout"
            output, no_buffer = ctypes.c_void_p.in_dll(runtime, name), 2
        runtime.setvbuf(output, None, no_buffer, 0)
