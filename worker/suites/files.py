"""Which files hold tests, where their names do not say so, and where the code lies that they import."""

import re
from pathlib import Path

_DEFINES_CASES = re.compile(rb"^class \w+\(.*TestCase\b", re.MULTILINE)
_MARKS_A_PROJECT = ("pyproject.toml", "setup.py", "setup.cfg", ".git")


def holds_cases(path: Path) -> bool:
    """A suite that is run as `python -m unittest test` may call its files anything."""
    is_among_tests = path.parent.name in ("test", "tests") and path.suffix == ".py" and not path.name.startswith("_")
    return is_among_tests and _DEFINES_CASES.search(path.read_bytes()) is not None


def source_folders(tests: list[str]) -> list[Path]:
    """The `src` of each project that the tests belong to, which its authors have installed or on their PYTHONPATH."""
    found = []
    for given in tests or ["."]:
        path = Path(given.partition("::")[0]).resolve()
        above = [path, *path.parents]
        tops = (each for each in above if any((each / name).exists() for name in _MARKS_A_PROJECT))
        top = next(tops, Path.cwd().resolve())
        inside = [each for each in above if each.is_relative_to(top)]
        found += [each / "src" for each in inside if (each / "src").is_dir()][:1]
    return list(dict.fromkeys(found))
