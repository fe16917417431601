"""The chunks of a binary glTF file. It needs no numpy, so that the command line can examine a file with it too."""

import os
import struct
from typing import BinaryIO

MAGIC, JSON, BINARY = b"glTF", b"JSON", b"BIN\0"
_HEADER, _CHUNK = struct.Struct("<4sII"), struct.Struct("<I4s")


class ContainerError(ValueError):
    """What is wrong with the file, worded to follow its name."""


def write_chunks(file: BinaryIO, text: bytes, binary: bytes | bytearray) -> None:
    chunks = (JSON, text + b" " * (-len(text) % 4)), (BINARY, binary + b"\0" * (-len(binary) % 4))
    file.write(_HEADER.pack(MAGIC, 2, _HEADER.size + sum(_CHUNK.size + len(data) for _, data in chunks)))
    for kind, data in chunks:
        file.writelines((_CHUNK.pack(len(data), kind), data))


def read_chunk(file: BinaryIO, kind: bytes) -> bytes:
    """The first chunk of this kind, or nothing. The others are not read."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    head = file.read(_HEADER.size)
    if not head.startswith(MAGIC):
        raise ContainerError("is not a binary glTF file")
    if size < _HEADER.size + _CHUNK.size:
        raise ContainerError("is truncated: its header is incomplete")
    _, version, length = _HEADER.unpack(head)
    if version != 2:
        raise ContainerError("is not glTF 2")
    if size < length:
        raise ContainerError(f"is truncated: it has {size:,} of {length:,} bytes")
    while file.tell() + _CHUNK.size <= size:
        chunk_length, chunk_kind = _CHUNK.unpack(file.read(_CHUNK.size))
        if chunk_kind == kind:
            return file.read(min(chunk_length, size))
        file.seek(chunk_length, os.SEEK_CUR)
    return b""
