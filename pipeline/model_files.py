"""Finding model files, and refusing bad ones before Blender sees them. Needs only the standard library."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import UsageError
from ..core.folders import files_under, require_open
from ..core.tally import Tally
from ..core.text import byte_order_mark, plain
from . import plain_copy
from .formats import gltf, obj, ply, stl, text, usd
from .limits import MAX_BYTES, Unreadable, require_count

_USD = (b"#usda", b"PXR-USDC")
# How each format starts. An .obj, an .stl and a text .fbx have no fixed start.
_SIGNATURES = {
    ".glb": (b"glTF",),
    ".gltf": (b"{",),
    ".fbx": (b"Kaydara FBX Binary",),
    ".obj": (),
    ".stl": (),
    ".ply": (b"ply\n", b"ply\r", b"ply "),
    ".usda": _USD[:1],
    ".usdc": _USD[1:],
    ".usd": _USD,
    ".usdz": (b"PK\x03\x04",),
    ".blend": (b"BLENDER", b"\x28\xb5\x2f\xfd", b"\x1f\x8b"),
}
SUFFIXES = tuple(_SIGNATURES)
_OTHER_CONTENTS = {
    b"PK\x03\x04": "a zip archive",
    b"\x1f\x8b": "a gzip archive",
    b"\x28\xb5\x2f\xfd": "a compressed .blend or Zstandard file",
    b"{": "JSON text",
    b"\x89PNG": "a PNG picture",
    b"\xff\xd8\xff": "a JPEG picture",
    b"<!DOCTYPE": "a web page",
    b"<!doctype": "a web page",
    b"<html": "a web page",
}
PICTURES = (".png", ".jpg", ".jpeg", ".tga", ".tif", ".tiff", ".bmp", ".webp")
_FBX_END = bytes.fromhex("f85a8c6adef5d97eece90ce3758f290b")


@dataclass(frozen=True)
class ModelFile:
    """What is known without importing. `companions` are the other files that it names, and `extensions` glTF's.

    `missing_libraries` are an .obj's material files. With `needs_copy`, the importer must be given a plain copy.
    """

    path: Path
    companions: tuple[Path, ...] = ()
    extensions: tuple[str, ...] = ()
    missing_textures: tuple[str, ...] = ()
    missing_libraries: tuple[str, ...] = ()
    needs_copy: bool = False
    undefined_materials: tuple[str, ...] = ()


def gather(paths: Iterable[Path], skip: Iterable[Path] = (), tally: Tally | None = None) -> list[Path]:
    """The files named, and the models under the folders named, each once. Hidden folders and `skip` are not entered.

    A named file is returned even if it is bad, so that it gets its own line and the rest go on. So is a folder that
    cannot be read, and a named one that holds no model.
    """
    skipped = {os.path.realpath(folder) for folder in skip}
    named = list(paths)
    found: dict[str, Path] = {}
    empty = 0
    for path in named:
        inside = [path]
        if os.path.isdir(path):
            inside = files_under(path, SUFFIXES, tally, lambda each: os.path.realpath(each) in skipped, closed=True)
        empty += not inside
        for model in inside or [path]:
            found.setdefault(os.path.realpath(model), model)
    if empty == len(named):
        raise UsageError(f"no model in {', '.join(map(str, named))}; the formats are {' '.join(SUFFIXES)}")
    return list(found.values())


def refusal(path: Path, cause: object) -> UsageError:
    """One line that names the file and the cause, whatever characters either holds."""
    return UsageError("".join(each if each.isprintable() else ascii(each)[1:-1] for each in f"{path}: {cause}"))


def examine(path: Path) -> ModelFile:
    """Raise a UsageError for a file that is plainly unreadable. It builds no geometry."""
    try:
        return _examine(path)
    except Unreadable as cause:
        raise refusal(path, cause) from None
    except OSError as error:
        raise refusal(path, f"cannot be read ({error.strerror})") from None


def _examine(path: Path) -> ModelFile:
    suffix = path.suffix.lower()
    if path.is_dir():
        require_open(path)
        raise Unreadable("is a folder that holds no model")
    if not path.is_file():
        raise Unreadable("is not a file" if path.exists() else "no such file")
    if suffix not in SUFFIXES:
        raise Unreadable(f"is not in a format that can be read ({' '.join(SUFFIXES)})")
    size = path.stat().st_size
    if size == 0:
        raise Unreadable("the file is empty")
    require_count(size, "bytes", MAX_BYTES)
    with path.open("rb") as file:
        head = raw_head = file.read(8192)
        file.seek(max(size - 1024, 0) & ~3)  # At a whole character, in any encoding.
        tail = file.read()
    if needs_copy := plain_copy.needs_copy(head, suffix):
        head, tail = plain(head), plain(byte_order_mark(head)[0] + tail)
    _require_label(head, suffix, size)
    if suffix in (".glb", ".gltf"):
        return ModelFile(path, *gltf.examine(path), needs_copy=needs_copy)
    if suffix == ".obj":
        libraries = obj.examine(path, raw_head, tail)
        return ModelFile(
            path,
            libraries.found,
            missing_libraries=libraries.missing,
            needs_copy=needs_copy or not libraries.are_plain,
            undefined_materials=libraries.undefined,
        )
    if plain_copy.is_text(head, suffix):
        text.require_points(head)
    if head.startswith(b"#usda"):
        return _with_usda_assets(path)
    if suffix == ".stl":
        stl.require_whole(head, tail, size)
    elif suffix == ".ply":
        ply.require_whole(path, head, size)
    elif (
        (head.startswith(_SIGNATURES[".fbx"]) and _FBX_END not in tail)
        or (head.startswith(b"BLENDER") and b"ENDB" not in tail)
        or (suffix == ".usdz" and b"PK\x05\x06" not in tail)
    ):
        raise Unreadable("is truncated: its end marker is missing")
    return ModelFile(path, needs_copy=needs_copy)


def _with_usda_assets(path: Path) -> ModelFile:
    """The importer leaves out what it cannot find, and reports success."""
    names = usd.assets(path)
    missing = [name for name in names if not os.path.isfile(path.parent / name)]
    if layers := [name for name in missing if name.lower().endswith(SUFFIXES)]:
        raise Unreadable(f"its layer {layers[0]} is missing")
    found = tuple(path.parent / name for name in names if name not in missing)
    return ModelFile(path, found, missing_textures=tuple(name for name in missing if name.lower().endswith(PICTURES)))


def _require_label(head: bytes, suffix: str, size: int) -> None:
    mark, encoding = byte_order_mark(head)
    start = head.removeprefix(mark).lstrip()
    if start.startswith(gltf.LFS_POINTER):
        raise Unreadable("is a Git LFS pointer, not the model; run `git lfs pull`")
    if start.startswith(b"#usda") and not head.startswith(b"#usda"):
        raise Unreadable("has a byte-order mark or a blank before #usda; save it as plain UTF-8")
    if start.startswith(_SIGNATURES[suffix]) or (suffix == ".stl" and stl.binary_size(head) == size):
        return
    if suffix == ".fbx" and b"FBXHeaderExtension" in head:
        return
    contents = {each: f"a {other} file" for other, starts in reversed(_SIGNATURES.items()) for each in starts}
    for signature, content in (contents | _OTHER_CONTENTS).items():
        if start.startswith(signature):
            raise Unreadable(f"is mislabelled: it is {content}, not {suffix}")
    if encoding != "utf-8":
        raise Unreadable(f"is {encoding[:6].upper()} text; save it as UTF-8")
    if _SIGNATURES[suffix] or (suffix == ".obj" and b"\0" in head):
        raise Unreadable(f"is mislabelled or damaged: it does not start as a {suffix} file does")
