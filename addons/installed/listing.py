"""The add-ons that a person has installed, found by their files."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...core.errors import UsageError
from ..source import MANIFEST, AddonSource


@dataclass(frozen=True)
class Installed:
    """An add-on; or, with `code` and no `path`, a script in the open file."""

    module: str
    name: str
    path: str = ""
    version: str = ""
    is_enabled: bool = True
    code: str = ""


def user_folders(bpy: Any) -> tuple[Path, Path]:
    """The person's folders of extensions and of scripts."""
    return Path(bpy.utils.user_resource("EXTENSIONS")), Path(bpy.utils.user_resource("SCRIPTS"))


def addons_of(preferences: Any, extensions: Path, scripts: Path) -> list[Installed]:
    """Those that come with Blender are left out, since the new Blender brings its own; and so is Witness."""
    found: dict[str, Path] = {}
    for folder in (scripts, *(Path(each.directory) for each in preferences.filepaths.script_directories)):
        for path in _entries(folder / "addons") if folder.is_absolute() else ():
            if path.suffix == ".py" or os.path.isfile(path / "__init__.py"):
                found.setdefault(path.name.removesuffix(".py"), path)
    for repository in (each for each in preferences.extensions.repos if each.enabled):
        is_elsewhere = repository.use_custom_directory or getattr(repository, "source", "") == "SYSTEM"
        for path in _entries(Path(repository.directory) if is_elsewhere else extensions / repository.module):
            if os.path.isfile(path / MANIFEST) or not os.access(path, os.R_OK):
                found[f"bl_ext.{repository.module}.{path.name}"] = path
    described = (_described(module, path, module in preferences.addons) for module, path in found.items())
    return sorted(filter(None, described), key=lambda each: (each.name.lower(), each.module))


def scripts_of(texts: Any) -> list[Installed]:
    """The open file's texts that are Python for Blender."""
    scripts = []
    for text in (each for each in texts if "witness_source" not in each):
        code = text.as_string().removeprefix("\ufeff")
        if code.strip() and (text.use_module or text.name.endswith(".py") or "import bpy" in code):
            scripts.append(Installed(f"text:{text.name_full}", text.name_full, code=code))
    return scripts


def _entries(folder: Path) -> Iterator[Path]:
    try:
        yield from sorted(each for each in folder.iterdir() if each.name[0] not in "._")
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        raise UsageError(f"cannot read {folder}: {error.strerror}") from None


def _described(module: str, path: Path, is_enabled: bool) -> Installed | None:
    declared: dict[str, Any] = {}
    with contextlib.suppress(UsageError, OSError):  # Whoever reads it says what is wrong.
        entry = path / "__init__.py" if path.is_dir() else path
        if not module.startswith("bl_ext.") and b"bl_info" not in entry.read_bytes():
            return None  # A helper beside the add-ons, which Blender does not list either.
        declared = AddonSource.find(path).declaration()
    if declared.get("type") == "theme" or declared.get("id") == "witness":
        return None
    version = declared.get("version", "")
    version = ".".join(map(str, version)) if isinstance(version, tuple | list) else str(version)
    return Installed(module, str(declared.get("name") or path.stem), str(path), version, is_enabled)
