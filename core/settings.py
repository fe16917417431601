"""A project's settings: `witness.toml`, or `[tool.witness]` in pyproject.toml."""

import contextlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .errors import UsageError
from .toml_file import check_keys, read_toml

_KEYS = ("paths", "addon", "blenders", "timeout", "lint", "exercise", "compare")
LONGEST_TIMEOUT = 1e6


@dataclass(frozen=True)
class Settings:
    """`path` is the file that they came from, if any. The paths in it are relative to that file."""

    path: Path | None = None
    paths: list[Path] = field(default_factory=list)
    addon: Path | None = None
    blenders: list[str] = field(default_factory=list)
    timeout: float | None = None
    lint: dict[str, Any] = field(default_factory=dict)
    exercise: dict[str, Any] = field(default_factory=dict)
    compare: dict[str, Any] = field(default_factory=dict)

    def existing_paths(self) -> list[Path]:
        for path in self.paths:
            if not path.exists():
                raise UsageError(f"{self.path}: paths names {path}, which does not exist")
        return self.paths


def load(start: Path) -> Settings:
    """The settings nearest to a folder, looking upwards as far as the root of its repository."""
    start = start.resolve()
    for folder in (start, *start.parents):
        for path in (folder / "witness.toml", folder / "pyproject.toml"):
            if (table := _table(path)) is not None:
                return _settings(table, path)
        if (folder / ".git").exists():
            break
    return Settings()


def _table(path: Path) -> dict[str, Any] | None:
    if not path.is_file():
        return None
    is_shared = path.name == "pyproject.toml"
    with contextlib.suppress(OSError):
        # Faults in a file that says nothing to Witness are not ours to report.
        if is_shared and b"witness" not in path.read_bytes().replace(b"\0", b""):
            return None
    document = read_toml(path)
    if not is_shared and list(document) != ["tool"]:
        return document
    tools = document.get("tool")
    table = tools.get("witness") if isinstance(tools, dict) else None
    if not isinstance(table, dict) and (table is not None or not is_shared):
        raise UsageError(f"{path}: tool.witness must be a table")
    return table


def _settings(table: dict[str, Any], path: Path) -> Settings:
    check_keys(table, _KEYS, path)

    def refuse(key: str, wanted: str) -> UsageError:
        return UsageError(f"{path}: {key} must be {wanted}, not {table[key]!r}")

    def texts(key: str, example: str) -> list[str]:
        values = table.get(key, [])
        values = [values] if isinstance(values, str) else values
        if not (isinstance(values, list) and all(isinstance(each, str) and each.strip() for each in values)):
            raise refuse(key, f"a list of texts in quotes, such as {example}")
        return [each.strip() for each in values]

    def located(text: str) -> Path:
        # A backslash is a separator here on every system, since the file is shared between them.
        try:
            found = path.parent / Path(text.replace("\\", "/")).expanduser()
            found.resolve()
        except (ValueError, RuntimeError, OSError) as error:  # A NUL, an unknown ~user, or a locale without accents.
            raise UsageError(f"{path}: {text!a} cannot be a path here: {error}") from None
        return found

    addon, timeout, lint = table.get("addon"), table.get("timeout"), table.get("lint", {})
    if addon is not None and not (isinstance(addon, str) and addon.strip()):
        raise refuse("addon", "a path in quotes")
    if timeout is not None and not (type(timeout) in (int, float) and 0 < timeout <= LONGEST_TIMEOUT):
        raise refuse("timeout", f"a number of seconds above 0 and up to {LONGEST_TIMEOUT:.0f}")
    for key in ("lint", "exercise", "compare"):
        if not isinstance(table.get(key, {}), dict):
            raise refuse(key, "a table")
    blenders = texts("blenders", '["4.5", "5.2"]')
    return Settings(
        path,
        paths=[located(each).resolve() for each in texts("paths", '["witnesses"]')],
        addon=located(addon.strip()).resolve() if addon else None,
        blenders=[str(located(each)) if set(each) & set("/\\") else each for each in blenders],
        timeout=timeout,
        lint=lint,
        exercise=table.get("exercise", {}),
        compare=table.get("compare", {}),
    )
