"""What a person asked to have exercised: the command's options and the `[exercise]` table of the settings."""

import json
import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ...core.discovery import project_files
from ...core.errors import UsageError
from ...core.settings import LONGEST_TIMEOUT, load
from ...core.toml_file import check_keys

_KEYS = ("scenes", "skip", "arguments", "timeout", "effort")
DEFAULT_LIMIT = 20.0
_MOST_EFFORT = 1000
_SAMPLE_FOLDER = re.compile(r"(?i)test|example|sample|demo|fixture")
_LARGEST_SAMPLE = 10_000_000
_MOST_SAMPLES = 500


@dataclass(frozen=True)
class Plan:
    """`operators` are patterns of those to call. `scenes` are .blend files and set-up scripts, by name.

    `limit` is the seconds that one case may take. `effort` scales the search's budget, and `samples` are
    the files of the project's tests and examples. `scripts` are each a case, by name. `recorded` are the kinds of case
    whose results are kept, to be compared.
    """

    operators: list[str] = field(default_factory=list)
    skip: list[str] = field(default_factory=list)
    scenes: dict[str, str] = field(default_factory=dict)
    arguments: dict[str, dict[str, Any]] = field(default_factory=dict)
    limit: float = DEFAULT_LIMIT
    effort: float = 1.0
    samples: list[str] = field(default_factory=list)
    scripts: dict[str, str] = field(default_factory=dict)
    recorded: list[str] = field(default_factory=list)

    def calls(self, operator: str) -> bool:
        return any(fnmatchcase(operator, pattern) for pattern in self.operators)

    def skips(self, name: str) -> bool:
        """An operator that was asked for by name is run whatever the settings say."""
        return name not in self.operators and any(fnmatchcase(name, pattern) for pattern in self.skip)


def plan_for(folder: Path, operators: list[str], timeout: float | None, effort: float | None = None) -> Plan:
    """By the settings nearest to the add-on's folder or, if those have no such table, to the working folder."""
    settings = load(folder)
    settings = settings if settings.exercise else load(Path.cwd())
    table, where = settings.exercise, f"{settings.path}: exercise"
    check_keys(table, _KEYS, where)

    def texts(key: str, example: str) -> list[str]:
        values = table.get(key, [])
        if not (isinstance(values, list) and all(isinstance(each, str) and each.strip() for each in values)):
            raise UsageError(f"{where}.{key} must be a list of texts in quotes, such as {example}, not {values!r}")
        return values

    scenes = {}
    for name in texts("scenes", '["tests/rig.blend", "tests/set_up.py"]'):
        assert settings.path is not None
        path = settings.path.parent / name.replace("\\", "/")
        if path.suffix.lower() not in (".blend", ".py"):
            raise UsageError(f"{where}.scenes takes .blend files and .py scripts, not {name!r}")
        if "\0" in name or not path.is_file():
            raise UsageError(f"{where}.scenes names {name!r}, which does not exist")
        scenes[name] = str(Path(path).resolve())

    limit = table.get("timeout", DEFAULT_LIMIT)
    if not (type(limit) in (int, float) and 0 < limit <= LONGEST_TIMEOUT):
        raise UsageError(f"{where}.timeout must be a number of seconds above 0, not {limit!r}")
    skip = texts("skip", '["my_tool.upload", "my_tool.bake_*"]')
    effort = table.get("effort", 1.0) if effort is None else effort
    if not (type(effort) in (int, float) and 0 <= effort <= _MOST_EFFORT):
        raise UsageError(f"the effort must be a number from 0 to {_MOST_EFFORT}, not {effort!r}")
    arguments = _arguments(table.get("arguments", {}), f"{where}.arguments")
    return Plan(operators, skip, scenes, arguments, timeout or limit, effort, _samples(folder) if operators else [])


def _samples(folder: Path) -> list[str]:
    """In folders of tests and examples, in the add-on or at the root of its repository. The smallest come first."""
    root = next((each for each in (folder, *folder.parents[:3]) if (each / ".git").exists()), folder)
    folders = {
        each for top in (folder, root) for each in top.iterdir() if each.is_dir() and _SAMPLE_FOLDER.match(each.name)
    }
    files = [
        each for top in folders for each in project_files(top) if each.is_file() and each.suffix not in (".py", ".pyc")
    ]
    sized = sorted((each.stat().st_size, str(each.resolve())) for each in files)
    return [path for size, path in sized if 0 < size <= _LARGEST_SAMPLE][:_MOST_SAMPLES]


def _arguments(table: Any, where: str) -> dict[str, dict[str, Any]]:
    wanted = f'{where} must give a table for each operator, such as "my_tool.grow" = {{ size = 2 }}'
    if not (isinstance(table, dict) and all(isinstance(each, dict) for each in table.values())):
        raise UsageError(wanted)
    # Without quotes, TOML reads an operator's name as two keys.
    flat = {name: values for name, values in table.items() if "." in name}
    flat |= {f"{name}.{rest}": each for name, inner in table.items() if "." not in name for rest, each in inner.items()}
    if not all(isinstance(each, dict) for each in flat.values()):
        raise UsageError(wanted)
    try:
        return json.loads(json.dumps(flat))
    except TypeError:
        raise UsageError(f"{where} holds a date or a time, which no operator takes") from None
