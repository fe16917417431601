"""Which files hold tests, where their names do not say so."""

import re
from pathlib import Path

_DEFINES_CASES = re.compile(rb"^class \w+\(.*TestCase\b", re.MULTILINE)


def holds_cases(path: Path) -> bool:
    """A suite that is run as `python -m unittest test` may call its files anything."""
    is_among_tests = path.parent.name in ("test", "tests") and path.suffix == ".py" and not path.name.startswith("_")
    return is_among_tests and _DEFINES_CASES.search(path.read_bytes()) is not None
