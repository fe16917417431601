"""The add-ons that a person has installed, found by their files."""

import contextlib
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...core.errors import UsageError
from ..source import MANIFEST, AddonSource

_NO_ADDONS = ("startup", "modules", "addons/modules")  # In a folder of scripts: code that Blender runs or imports.


@dataclass(frozen=True)
class Installed:
    """An add-on; or, with `code` and no `path`, a script in the open file."""

    module: str
    name: str
    path: str = ""
    version: str = ""
    is_enabled: bool = True
    code: str = ""

    @property
    def is_extension(self) -> bool:
        return self.module.startswith("bl_ext.")


@dataclass
class Listing:
    """`left_out` has a line for each thing among the add-ons that will not be read; `gaps` has the failures."""

    addons: list[Installed] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)

    def entries_of(self, folder: Path) -> list[Path]:
        try:
            return sorted(each for each in folder.iterdir() if each.name[0] != "." and each.name != "__pycache__")
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            self.gaps.append(f"cannot read {folder}: {error.strerror}")
        return []


def of_this_blender(bpy: Any) -> Listing:
    """With the scripts of the open file."""
    found = addons_of(bpy, *profile_folders(bpy))
    found.addons += scripts_of(bpy.data.texts)
    return found


def profile_folders(bpy: Any) -> tuple[Path, Path, list[Path]]:
    """The person's folders of extensions and of scripts, and the folders of scripts that a studio adds."""
    system = [Path(each).absolute() for each in os.environ.get("BLENDER_SYSTEM_SCRIPTS", "").split(os.pathsep) if each]
    return Path(bpy.utils.user_resource("EXTENSIONS")), Path(bpy.utils.user_resource("SCRIPTS")), system


def addons_of(bpy: Any, extensions: Path, scripts: Path, system: list[Path]) -> Listing:
    """All that Blender lists, but for Witness, and for Blender's own, since the new Blender brings its own."""
    preferences, own, listing = bpy.context.preferences, Path(bpy.utils.script_paths()[0]), Listing()
    folders = [scripts, *(Path(each.directory) for each in preferences.filepaths.script_directories), *system]
    found = _legacy_addons([each for each in dict.fromkeys(folders) if each.is_absolute() and each != own], listing)
    for repository in preferences.extensions.repos:
        is_elsewhere = repository.use_custom_directory or getattr(repository, "source", "") == "SYSTEM"
        for path in listing.entries_of(Path(repository.directory) if is_elsewhere else extensions / repository.module):
            if not os.path.isfile(path / MANIFEST) and os.access(path, os.R_OK):
                continue
            if repository.enabled:
                found[f"bl_ext.{repository.module}.{path.name}"] = path
            else:
                listing.left_out.append(f"{path} is in the repository {repository.name}, which is switched off")
    known = {*found, *(each.name.removesuffix(".py") for each in listing.entries_of(own / "addons_core"))}
    listing.left_out += [
        f"{module} is enabled, but no add-on of that name is in Blender's folders"
        for module in sorted(set(preferences.addons.keys()) - known)
    ]
    described = (_described(module, path, module in preferences.addons) for module, path in found.items())
    listing.addons = sorted(filter(None, described), key=lambda each: (each.name.lower(), each.module))
    return listing


def scripts_of(texts: Any) -> list[Installed]:
    """The open file's texts that are Python for Blender."""
    scripts = []
    for text in (each for each in texts if "witness_source" not in each):
        code = text.as_string().removeprefix("\ufeff")
        if code.strip() and (text.use_module or text.name.endswith(".py") or "import bpy" in code):
            scripts.append(Installed(f"text:{text.name_full}", text.name_full, code=code))
    return scripts


def _legacy_addons(folders: list[Path], listing: Listing) -> dict[str, Path]:
    """By module. As in Blender, the first of a name is the one that counts."""
    found: dict[str, Path] = {}
    for folder in folders:
        for code in (folder / name for name in _NO_ADDONS if listing.entries_of(folder / name)):
            listing.left_out.append(f"{code} holds no add-ons; `witness lint` reads such code")
        for path in (
            each for each in listing.entries_of(folder / "addons") if each.name not in ("modules", "__init__.py")
        ):
            if not os.access(path, os.R_OK) and path.suffix != ".py":
                listing.left_out.append(f"{path} is a broken link, or cannot be opened")
            elif (
                _may_be_legacy_addon(path) and (first := found.setdefault(path.name.removesuffix(".py"), path)) != path
            ):
                listing.left_out.append(f"{path} has the same name as {first}")
    return found


def _may_be_legacy_addon(path: Path) -> bool:
    """Without `bl_info` it is a helper beside the add-ons, which Blender does not list either."""
    if path.suffix != ".py" and not os.path.isfile(path / "__init__.py"):
        return False
    try:
        return b"bl_info" in (path / "__init__.py" if path.is_dir() else path).read_bytes()
    except OSError:
        return True  # Whoever reads it says what is wrong.


def _described(module: str, path: Path, is_enabled: bool) -> Installed | None:
    declared: dict[str, Any] = {}
    with contextlib.suppress(UsageError, OSError):  # Whoever reads it says what is wrong.
        declared = AddonSource.find(path).declaration()
    if declared.get("type") == "theme" or declared.get("id") == "witness":
        return None
    version = declared.get("version", "")
    version = ".".join(map(str, version)) if isinstance(version, tuple | list) else str(version)
    return Installed(module, str(declared.get("name") or path.stem), str(path), version, is_enabled)
