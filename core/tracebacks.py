"""An exception as its author needs it: the line in their file, without the framework's frames."""

import os
import traceback
from pathlib import Path

from .errors import one_line, shortened
from .paths import PACKAGE_ROOT

_UNITTEST = os.path.join(os.path.dirname(traceback.__file__), "unittest", "")
_FRAMEWORK = ("<frozen ", _UNITTEST, *(str(PACKAGE_ROOT / layer) for layer in ("core", "worker")))
_LONGEST_TRACEBACK = 20_000


def explain(error: BaseException, source: Path) -> tuple[str, str, int]:
    """Return one line, the traceback, and the innermost line of `source` in it (0 if there is none)."""
    details = traceback.TracebackException.from_exception(error)
    theirs = [frame for frame in details.stack if not frame.filename.startswith(_FRAMEWORK)]
    details.stack[:] = theirs
    lines = [frame.lineno or 0 for frame in theirs if Path(frame.filename) == source]
    message = one_line(error)
    if isinstance(error, SyntaxError) and error.filename and Path(error.filename) == source:
        lines.append(error.lineno or 1)
        message = f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, SystemExit):
        message = f"called sys.exit({shortened(repr(error.code))})"
    return message, shortened("".join(details.format()), _LONGEST_TRACEBACK), lines[-1] if lines else 0
