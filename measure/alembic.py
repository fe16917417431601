"""Reading the objects and properties of an Alembic file (Ogawa) without Blender or the Alembic library."""

import struct
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import numpy as np

MAGIC = b"Ogawa"
_IS_DATA = 1 << 63
_KINDS = ("?", "u1", "i1", "<u2", "<i2", "<u4", "<i4", "<u8", "<i8", "<f2", "<f4", "<f8")  # Then strings.
_HASH = 16
_INLINE_METADATA = 0xFF


def read_samples(data: bytes) -> Iterator[tuple[str, str, list[Any]]]:
    """Each property's object, its path there, and its samples, as arrays or strings. A repeated one is stored once."""
    _, _, top, _, times, *_ = _group(data, int.from_bytes(data[8:16], "little"))
    yield "/", "time sampling", [np.frombuffer(times, np.uint8)]
    yield from _object(top, "")


def _group(data: bytes, at: int) -> list[Any]:
    """A group's children are groups and blocks of data. The offset 0 stands for an empty one."""
    children: list[Any] = []
    for child in struct.unpack_from(f"<{_size(data, at)}Q", data, at + 8):
        start = child & ~_IS_DATA
        children.append(data[start + 8 : start + 8 + _size(data, start)] if child & _IS_DATA else _group(data, start))
    return children


def _size(data: bytes, at: int) -> int:
    return int(struct.unpack_from("<Q", data, at)[0]) if at else 0


def _object(group: list[Any], path: str) -> Iterator[tuple[str, str, list[Any]]]:
    properties, *children, stored = group
    yield from ((path or "/", name, samples) for name, samples in _properties(properties, ""))
    headers = BytesIO(stored)
    for child in children:
        name = headers.read(_integer(headers, 4)).decode()
        if _integer(headers, 1) == _INLINE_METADATA:
            headers.read(_integer(headers, 4))
        yield from _object(child, f"{path}/{name}")


def _properties(group: list[Any], path: str) -> Iterator[tuple[str, list[Any]]]:
    headers = BytesIO(group[-1] if group else b"")
    for child in group[:-1]:
        bits = _integer(headers, 4)
        shape, width, kind, extent = bits & 3, 1 << (bits >> 2 & 3), bits >> 4 & 15, bits >> 12 & 255
        if shape:  # The number of samples, then the first and last that change, and which times they have.
            headers.read(width * (1 + (2 if bits & 0x200 else 0) + (1 if bits & 0x100 else 0)))
        name = path + headers.read(_integer(headers, width)).decode().lstrip(".")
        if bits >> 20 & 255 == _INLINE_METADATA:
            headers.read(_integer(headers, width))
        if not shape:
            yield from _properties(child, f"{name}/")
            continue
        blocks = [block[_HASH:] for block in (child if shape == 1 else child[::2])]  # An array's dimensions follow it.
        if kind < len(_KINDS):
            yield name, [np.frombuffer(block, _KINDS[kind]).reshape(-1, extent) for block in blocks]
        else:
            yield name, [block.decode(errors="replace").rstrip("\0") for block in blocks]


def _integer(file: BytesIO, width: int) -> int:
    return int.from_bytes(file.read(width), "little")
