"""The contents of a file that a case wrote, by its kind."""

import gzip
import json
import tempfile
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy

from ...core.text import byte_order_mark, plain
from ...measure import alembic, exr
from . import models
from .pixels import read_layers, read_picture
from .stamps import json_without_stamps, without_stamps
from .undecoded import Bytes
from .values import Text, Tree

_PICTURE_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"RIFF")


def read_written(path: Path) -> Any:
    """A tree or a leaf of a reading. What cannot be read as its kind is read as the next plainer one."""
    if path.suffix.lower().rstrip("0123456789") == ".blend":
        return {"kind": "Blender file"}
    try:
        data = path.read_bytes()
    except OSError as error:
        return {"kind": f"unreadable: {error.strerror}"}
    for reader in _readers(path, data):
        # An add-on may write anything under any name. numpy only warns of text that is not all numbers.
        with suppress(Exception), warnings.catch_warnings(action="error", category=DeprecationWarning):
            return reader()
    return Bytes.of(data)


def _readers(path: Path, data: bytes) -> Iterator[Callable[[], Any]]:
    suffix = path.suffix.lower()
    if data.startswith(exr.MAGIC):
        yield lambda: read_layers(path)
    elif data.startswith(_PICTURE_STARTS) or suffix in bpy.path.extensions_image:
        yield lambda: read_picture(path)
    elif data.startswith(b"glTF") or suffix == ".gltf":
        yield lambda: models.read_gltf_model(path, _read_embedded)
    elif data.startswith(b"Kaydara"):
        yield lambda: models.read_fbx(path, _read_embedded)
    elif data.startswith(b"PXR-USDC"):
        yield lambda: models.read_usdc(path)
    elif data.startswith(alembic.MAGIC):
        yield lambda: models.read_alembic(data)
    elif suffix == ".bin":
        yield lambda: _read_buffer(path)
    elif data.startswith(b"PK"):
        yield lambda: _read_zip(path)
    elif data.startswith(b"\x1f\x8b"):
        yield lambda: _read_embedded(gzip.decompress(data), Path(path.stem).suffix)
    elif data.startswith(b"ply"):
        yield lambda: models.read_ply(data)
    elif suffix == ".stl":
        yield lambda: models.read_stl(data)
    if b"\0" in data and not byte_order_mark(data)[0]:
        return
    try:
        text = without_stamps(plain(data).decode())
    except UnicodeError:
        return
    if suffix == ".obj":
        yield lambda: models.read_obj(text)
    elif text.startswith("#usda"):
        yield lambda: models.read_usda(text)
    elif text.lstrip().startswith(("{", "[")):
        yield lambda: {".json": models.structure(json_without_stamps(json.loads(plain(data))))}
    yield lambda: Text(text.splitlines())


def _read_buffer(path: Path) -> Tree:
    """A glTF file's data is in the reading of that file, where its layout makes no difference."""
    if path.name not in models.read_gltf_model(path.with_suffix(".gltf"), len)["list of buffers"]:
        raise ValueError("it is not that file's")
    return {"kind": "glTF buffer"}


def _read_embedded(data: bytes, suffix: str = "") -> Any:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, f"embedded{suffix}")).write_bytes(data)
        return read_written(path)


def _read_zip(path: Path) -> Tree:
    """Unpacked together, since one member may need another."""
    with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as folder:
        members = {each.filename: archive.extract(each, folder) for each in archive.infolist() if not each.is_dir()}
        return {f'member "{without_stamps(name)}"': read_written(Path(file)) for name, file in members.items()}
