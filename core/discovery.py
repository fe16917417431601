"""Finding witnesses in files. This imports them, so it runs only where `bpy` is."""

import hashlib
import importlib
import importlib.machinery
import importlib.util
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from .description import WitnessInfo, dashed
from .folders import files_under, is_environment
from .paths import CATALOGUE_FOLDER, PACKAGE_ROOT, ROOT_PACKAGE
from .tracebacks import explain
from .witness import Witness, defined_in, describe
from .witness_sources import derives_from_witness, mentions_framework


def python_files(source: Path) -> list[Path]:
    """The file itself, or the Python files under a folder, leaving out hidden folders and environments."""
    return [path for path in project_files(source) if path.suffix == ".py" or path == source]


def project_files(source: Path) -> list[Path]:
    """As `python_files`, of every kind."""
    if not source.is_dir():
        return [source]
    return sorted(files_under(source, is_excluded=is_environment))


def witness_files(source: Path) -> list[Path]:
    """The files of a source that may hold a witness. Helpers and an add-on's own modules are not run."""
    if not source.is_dir():
        return [source]
    return [path for path in python_files(source) if not path.name.startswith("_") and mentions_witness(path)]


def mentions_witness(path: Path) -> bool:
    return path.is_relative_to(CATALOGUE_FOLDER) or mentions_framework(path) or derives_from_witness(path)


def load(path: Path) -> list[type[Witness]]:
    """The witnesses that a file defines, and those that it then hid by using a class's name again."""
    module = _import(path)
    names = vars(module)
    written = [each for each in defined_in(module) if each.__qualname__.partition(".")[0] in names]
    statements = [each for each in written if "<locals>" not in each.__qualname__]
    classes = dict.fromkeys([*statements, *(value for value in names.values() if isinstance(value, type))])
    return [
        each for each in classes if issubclass(each, Witness) and each.__module__ == module.__name__
        and not each._abstract
    ]  # fmt: skip


def _import(path: Path) -> ModuleType:
    if path.is_relative_to(CATALOGUE_FOLDER):
        return importlib.import_module(".".join((ROOT_PACKAGE, *path.relative_to(PACKAGE_ROOT).with_suffix("").parts)))

    # A person's file, so this is a worker. Its folder becomes a package and joins the path, so that
    # `from . import helpers` and `import helpers` both work.
    package = "_witnesses_" + hashlib.sha256(os.fsencode(path.parent)).hexdigest()[:12]
    if package not in sys.modules:
        folder_spec = importlib.machinery.ModuleSpec(package, None, is_package=True)
        folder_spec.submodule_search_locations = [str(path.parent)]
        sys.modules[package] = importlib.util.module_from_spec(folder_spec)
    _enter_folder(path.parent)
    # Bytecode is trusted by size and whole seconds, so it can outlive a quick edit; nor is their folder ours to fill.
    sys.dont_write_bytecode = True

    name = f"{package}.{path.stem.replace('.', '_')}"
    if name not in sys.modules:
        loader = importlib.machinery.SourceFileLoader(name, str(path))
        spec = importlib.util.spec_from_file_location(name, path, loader=loader)
        assert spec is not None
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


_entered: list[Path] = []


def _enter_folder(folder: Path) -> None:
    """Put one folder on the path at a time: two folders may each have a `helpers` of their own."""
    if _entered and _entered[-1] != folder:
        previous = _entered.pop()
        sys.path[:] = [entry for entry in sys.path if entry != str(previous)]
        for name, module in list(sys.modules.items()):
            top = previous / name.partition(".")[0]
            file = Path(getattr(module, "__dict__", {}).get("__file__") or "")
            if top.name != ROOT_PACKAGE and (file == top.with_name(top.name + ".py") or file.is_relative_to(top)):
                del sys.modules[name]
    _entered[:] = [folder]
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


def unloadable(path: Path, line: int, why: str) -> WitnessInfo:
    return WitnessInfo(dashed(path.stem), str(path), line, problem=f"{path}:{line}: {why}")


def describe_files(paths: Iterable[Path]) -> list[WitnessInfo]:
    """Describe every witness in the files. A file that does not load gives one entry, with its problem."""
    infos = []
    for path in paths:
        try:
            infos += [describe(witness, path) for witness in load(path)]
        except BaseException as error:
            message, _, line = explain(error, path)
            infos.append(unloadable(path, line or 1, message))
    return infos
