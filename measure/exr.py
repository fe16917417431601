"""Reading an OpenEXR file without Blender, whose loader may convert its colours."""

import struct
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.errors import UsageError

MAGIC = b"\x76\x2f\x31\x01"
_DEEP, _MULTIPART = 0x08, 0x10
_LINES_IN_A_BLOCK = {0: 1, 2: 1, 3: 16}  # By codec: none, ZIPS, ZIP.
_KINDS = {0: "<u4", 1: "<f2", 2: "<f4"}


def read_exr(path: Path, channels: str = "RGBA") -> NDArray[np.float32]:
    """The stored values, of shape (height, width, channels). Row 0 is the bottom, as in Blender."""
    try:
        lines = read_parts(path.read_bytes())[0].lines()
        return np.stack([lines[name][::-1] for name in channels], axis=-1).astype(np.float32)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, LookupError, struct.error, zlib.error) as error:
        raise UsageError(f"cannot read {path} as an EXR: {error}") from None


@dataclass(frozen=True)
class Part:
    """One picture of a file. `channels` has each one's numpy type, and `blocks` are as they are stored.

    Where `lines` cannot decode them, the one block is all that follows the file's headers and tables.
    """

    name: str
    codec: int
    size: tuple[int, int]
    channels: dict[str, str]
    is_supported: bool
    blocks: list[bytes]

    def lines(self) -> NDArray[Any]:
        """One record for each line of the picture, from the top, with a field for each channel."""
        if not self.is_supported:
            raise ValueError("only scan lines, uncompressed or ZIP, are supported")
        (width, height), step = self.size, _LINES_IN_A_BLOCK[self.codec]
        line = np.dtype([(name, kind, (width,)) for name, kind in self.channels.items()])
        # A block that would not shrink is stored as it is.
        blocks = [
            block if len(block) == min(step, height - start) * line.itemsize else _unzip(block)
            for start, block in zip(range(0, height, step), self.blocks, strict=True)
        ]
        return np.frombuffer(b"".join(blocks), line, height)


def read_parts(data: bytes) -> list[Part]:
    """With any codec."""
    if not data.startswith(MAGIC):
        raise ValueError("it does not begin as one")
    is_multipart, headers, at = bool(data[5] & _MULTIPART), list[dict[str, bytes]](), 8
    while not headers or (is_multipart and data[at]):
        headers.append({})
        while name := data[at : data.index(0, at)]:
            at = data.index(0, at + len(name) + 1) + 1  # Past the name of its type.
            (size,) = struct.unpack_from("<I", data, at)
            headers[-1][name.decode()] = data[at + 4 : at + 4 + size]
            at += 4 + size
        at += 1
    at += is_multipart
    parts = []
    for header in headers:
        left, top, right, bottom = struct.unpack("<4i", header["dataWindow"])
        channels, rest = {}, header["channels"]
        while len(rest) > 17:
            name, _, rest = rest.partition(b"\0")
            channels[name.decode()], rest = _KINDS[int.from_bytes(rest[:4], "little")], rest[16:]
        codec, count, blocks = int.from_bytes(header["compression"], "little"), 0, []
        if codec in _LINES_IN_A_BLOCK and "tiles" not in header and not data[5] & _DEEP:
            count = len(range(top, bottom + 1, _LINES_IN_A_BLOCK[codec]))
        for offset in struct.unpack_from(f"<{count}Q", data, at):
            start = offset + (12 if is_multipart else 8)  # Past the part's number, the line's and the size.
            blocks.append(data[start : start + struct.unpack_from("<I", data, start - 4)[0]])
        blocks = blocks or [data[struct.unpack_from("<Q", data, at)[0] :]]
        at += 8 * int.from_bytes(header.get("chunkCount", b""), "little")
        extent = (right - left + 1, bottom - top + 1)
        parts.append(Part(header.get("name", b"").decode(), codec, extent, channels, count > 0, blocks))
    return parts


def _unzip(block: bytes) -> bytes:
    """Before they were deflated, the even bytes were put ahead of the odd ones and turned into differences."""
    differences = np.frombuffer(zlib.decompress(block), np.uint8).copy()
    differences[1:] -= 128
    return np.cumsum(differences, dtype=np.uint8).reshape(2, -1).T.tobytes()
