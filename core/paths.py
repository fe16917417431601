"""Where things are, and how files are written."""

import os
import sys
import tomllib
from pathlib import Path

from .errors import UsageError

PACKAGE_ROOT = Path(__file__).resolve().parent.parent
CATALOGUE_FOLDER = PACKAGE_ROOT / "witnesses"
# Under Blender this is bl_ext.<repository>.witness, so it is never spelled out.
ROOT_PACKAGE = __name__.rsplit(".", 2)[0]


def product_version() -> str:
    return str(tomllib.loads((PACKAGE_ROOT / "blender_manifest.toml").read_text("utf-8"))["version"])


def cache_folder() -> Path:
    if chosen := os.environ.get("WITNESS_CACHE"):
        return Path(chosen).absolute()
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local") / "witness"
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Caches" / "witness"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "witness"


def user_folder() -> Path:
    """Where Witness keeps its own files: the extension's user folder in Blender, elsewhere the cache."""
    if ROOT_PACKAGE.startswith("bl_ext."):
        return Path(sys.modules["bpy"].utils.extension_path_user(ROOT_PACKAGE))
    return cache_folder()


def in_repository(name: str) -> Path | None:
    """A file as CI services name it: from the root of the checkout, or outside CI from the working folder."""
    root = Path(os.environ.get("GITHUB_WORKSPACE") or ".").resolve()
    spellings = (Path(name).resolve(), Path(os.path.abspath(name)))
    return next((path.relative_to(root) for path in spellings if path.is_relative_to(root)), None)


def write_whole(path: Path, content: str | bytes) -> None:
    """Write a file so that it appears whole or not at all."""
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # A device or a pipe must not be replaced.
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".witness-{os.getpid()}.partial")
    try:
        partial.write_bytes(data)
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def require_writable(path: Path) -> None:
    """Raise a UsageError now if `write_whole` would fail later. Leaves nothing behind."""
    try:
        if path.is_dir():
            raise UsageError(f"cannot write {path}: it is a folder")
        if path.exists() and not os.access(path, os.W_OK):
            raise UsageError(f"cannot write {path}: it is read-only")
        if path.exists() and not path.is_file():
            return
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        trial = folder / f".witness-{os.getpid()}.partial"
        trial.touch()
        trial.unlink()
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
