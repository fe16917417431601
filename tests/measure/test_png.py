import struct
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from witness.core.errors import UsageError
from witness.measure.png import Png

COLOUR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}


def chunk(kind, body=b""):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png_file(raw, width, height, depth=8, colour_type=0, interlace=0):
    packed = zlib.compress(raw)
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, interlace))
    pixels = chunk(b"IDAT", packed[:5]) + chunk(b"IDAT", packed[5:])
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"tEXt", b"a\0b") + pixels + chunk(b"IEND")


def filtered(samples, depth, filters):
    """The filters byte by byte, as the specification words them."""
    step = samples.shape[2] * depth // 8
    rows = [bytes(step) + row.astype(f">u{depth // 8}").tobytes() for row in samples]
    raw = bytearray()
    for kind, row, prior in zip(filters, rows, [bytes(len(rows[0])), *rows], strict=False):
        raw.append(kind)
        for at in range(step, len(row)):
            a, b, c = row[at - step], prior[at], prior[at - step]
            paeth = min((abs(a + b - c - value), rank, value) for rank, value in enumerate((a, b, c)))[2]
            raw.append((row[at] - (0, a, b, (a + b) // 2, paeth)[kind]) % 256)
    return bytes(raw)


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(
    width=st.integers(1, 9),
    filters=st.lists(st.integers(0, 4), min_size=1, max_size=9),
    channels=st.integers(1, 4),
    depth=st.sampled_from([8, 16]),
    few_values=st.booleans(),  # Makes ties in the Paeth filter.
    seed=st.integers(0, 999),
)
def test_every_filter_depth_and_colour_type(tmp_path_factory, width, filters, channels, depth, few_values, seed):
    samples = np.random.default_rng(seed).integers(0, 5 if few_values else 2**depth, (len(filters), width, channels))
    path = tmp_path_factory.getbasetemp() / "any.png"
    path.write_bytes(png_file(filtered(samples, depth, filters), width, len(filters), depth, COLOUR_TYPES[channels]))
    png = Png.read(path)
    assert png.depth == depth
    assert png.samples.tolist() == samples[::-1].tolist()


@pytest.mark.parametrize(
    ("stored", "rgba"),
    [
        ([51], [0.2, 0.2, 0.2, 1]),
        ([51, 102], [0.2, 0.2, 0.2, 0.4]),
        ([51, 102, 153], [0.2, 0.4, 0.6, 1]),
        ([51, 102, 153, 204], [0.2, 0.4, 0.6, 0.8]),
    ],
)
@pytest.mark.parametrize(("depth", "scale"), [(8, 1), (16, 257)])
def test_rgba_has_four_fractions(stored, rgba, depth, scale):
    assert Png(depth, np.array([[stored]]) * scale).rgba[0, 0] == pytest.approx(rgba)


GOOD = png_file(b"\0\7", 1, 1)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "No such file"),
        (b"GIF89a", "does not begin"),
        (GOOD[:-14], "cut short"),
        (GOOD.replace(b"a\0b", b"a\0c"), "checksum"),
        (GOOD[:8] + chunk(b"IEND"), "no header"),
        (png_file(b"\0\7", 2, 1), "does not fill 2 x 1"),
        (png_file(b"\5\7", 1, 1), "no filter 5"),
        (png_file(b"\0\7", 1, 1, colour_type=3), "not supported"),
        (png_file(b"\0\7", 1, 1, depth=4), "not supported"),
        (png_file(b"\0\7", 1, 1, interlace=1), "not supported"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, data, cause):
    path = tmp_path / "bad.png"
    if data is not None:
        path.write_bytes(data)
    with pytest.raises(UsageError, match=rf"bad\.png.*{cause}"):
        Png.read(path)
